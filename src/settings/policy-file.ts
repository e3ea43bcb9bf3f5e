import { z } from 'zod';
import { Name } from '../contract/common.js';
import { compilePolicy, PolicyEntry } from '../policy/compile.js';
import { DEFAULT_POLICY, type Policies } from '../policy/policy.js';
import { readYamlFile } from './yaml-file.js';

const PolicyFile = z.strictObject({
  all: PolicyEntry.optional(),
  tenants: z.record(Name, PolicyEntry).optional(),
});

/** Reads each tenant's policy from YAML or JSON. The `all` entry applies to every tenant, and a tenant's own entry adds to it. */
export function readPolicies(path: string | undefined): Policies {
  if (path === undefined) return () => DEFAULT_POLICY;
  return readYamlFile(path, 'MEMVEIL_POLICY_FILE', PolicyFile, ({ all = {}, tenants = {} }): Policies => {
    const shared = { path: 'all', rules: all };
    const common = compilePolicy([shared]);
    const own = new Map(
      Object.entries(tenants).map(([name, rules]) => [
        name,
        compilePolicy([shared, { path: `tenants.${name}`, rules }]),
      ]),
    );
    return (tenant) => own.get(tenant) ?? common;
  });
}
