import { parse as parseYaml, YAMLParseError } from 'yaml';
import { z } from 'zod';
import { Name } from '../contract/common.js';
import { parse } from '../contract/parse.js';
import { codeOf, invalidField, MemveilError, SetupError } from '../platform/errors.js';
import { readText, whyUnreadable } from '../platform/text-file.js';
import { compilePolicy, PolicyEntry } from '../policy/compile.js';
import { DEFAULT_POLICY, type Policies } from '../policy/policy.js';

const PolicyFile = z.strictObject({
  all: PolicyEntry.optional(),
  tenants: z.record(Name, PolicyEntry).optional(),
});

/** Reads each tenant's policy from YAML or JSON. The `all` entry applies to every tenant, and a tenant's own entry adds to it. */
export function readPolicies(path: string | undefined): Policies {
  if (path === undefined) return () => DEFAULT_POLICY;
  try {
    const { all = {}, tenants = {} } = parse(PolicyFile, readTree(path), 'the file');
    const shared = { path: 'all', rules: all };
    const common = compilePolicy([shared]);
    const own = new Map(
      Object.entries(tenants).map(([name, rules]) => [
        name,
        compilePolicy([shared, { path: `tenants.${name}`, rules }]),
      ]),
    );
    return (tenant) => own.get(tenant) ?? common;
  } catch (error) {
    throw new SetupError(`The policy file ${path} cannot be used: ${reasonOf(error)}.`);
  }
}

/** Every scalar is read as text, so that a phone number keeps its plus sign and its leading zero. An empty entry is left out. */
function readTree(path: string): unknown {
  const text = readText(path).replaceAll('\u00a0', ' ');
  if (text.trim() === '')
    throw invalidField('the file', 'is empty. Unset MEMVEIL_POLICY_FILE to use the default policy');
  return parseYaml(text, (_key, value: unknown) => (value === '' || value === null ? undefined : value), {
    schema: 'failsafe',
    logLevel: 'error',
  });
}

function reasonOf(error: unknown): string {
  if (error instanceof YAMLParseError) return error.message.replace(/:?\n[^]*/, '');
  if (error instanceof MemveilError) return error.message;
  return whyUnreadable(error) ?? codeOf(error) ?? String(error);
}
