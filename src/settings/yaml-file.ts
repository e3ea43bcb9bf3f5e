import { parse as parseYaml, YAMLParseError } from 'yaml';
import type { z } from 'zod';
import { parse } from '../contract/parse.js';
import { codeOf, invalidField, MemveilError, SetupError } from '../platform/errors.js';
import { readText, whyUnreadable } from '../platform/text-file.js';

/** Each variable that names a file of settings, with the file's name in errors. */
const FILES = { MEMVEIL_POLICY_FILE: 'policy', MEMVEIL_WEBHOOKS_FILE: 'webhooks' };

/** Reads a file of settings in YAML or JSON. An error from `use` is reported as a fault of the file too. */
export function readYamlFile<Contents, Result>(
  path: string,
  variable: keyof typeof FILES,
  schema: z.ZodType<Contents>,
  use: (contents: Contents) => Result,
): Result {
  try {
    return use(parse(schema, readTree(path, variable), 'the file'));
  } catch (error) {
    throw new SetupError(`The ${FILES[variable]} file ${path} cannot be used: ${reasonOf(error)}.`);
  }
}

/** Every scalar is read as text, so that a phone number keeps its plus sign and its leading zero. */
function readTree(path: string, variable: string): unknown {
  const text = readText(path).replaceAll('\u00a0', ' ');
  if (text.trim() === '') throw invalidField('the file', `is empty. Unset ${variable} to use the defaults`);
  // A policy's empty entry is left out. A webhook's is an error, since an empty `tenant` would mean every tenant.
  const isLeftOut = (value: unknown): boolean =>
    variable === 'MEMVEIL_POLICY_FILE' && (value === '' || value === null);
  return parseYaml(text, (_key, value: unknown) => (isLeftOut(value) ? undefined : value), {
    schema: 'failsafe',
    logLevel: 'error',
  });
}

function reasonOf(error: unknown): string {
  if (error instanceof YAMLParseError) return error.message.replace(/:?\n[^]*/, '');
  if (error instanceof MemveilError) return error.message;
  return whyUnreadable(error) ?? codeOf(error) ?? String(error);
}
