import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Sealed } from '../domain/brands.js';
import { MemveilError } from '../platform/errors.js';
import { SECOND, type Clock, type Instant } from '../platform/time.js';
import { allowing } from '../policy/compile.js';
import type { Policies, Policy } from '../policy/policy.js';
import type { Ledger } from '../stores/ledger/port.js';
import type { Tenants } from './tenants.js';

/** How long a replica may keep using a list that another replica has changed. */
const FRESH_FOR = 2 * SECOND;
const CHANGE_LEASE = 30 * SECOND;

/**
 * The values that each tenant has unlearnt for all of its users. They extend the policy's `allow` list, and are
 * stored sealed in the ledger.
 */
export class AllowLists {
  readonly #read = new LRUCache<string, { base: Policy; stored: string | null; policy: Policy; at: Instant }>(
    {
      max: 10_000,
    },
  );

  constructor(
    private readonly ledger: Ledger,
    private readonly tenants: Tenants,
    private readonly policies: Policies,
    private readonly clock: Clock,
  ) {}

  /** The tenant's policy, with its unlearnt values added to `allowed`. */
  async policyOf(tenant: string): Promise<Policy> {
    const [base, last, at] = [this.policies(tenant), this.#read.get(tenant), this.clock()];
    // A reload of the policy file invalidates the cached entry.
    const known = last?.base === base ? last : undefined;
    if (known && Math.abs(at - known.at) < FRESH_FOR) return known.policy;
    const stored = await this.ledger.state.get(allowListOf(tenant));
    const policy = known?.stored === stored ? known.policy : await this.#compile(tenant, base, stored);
    this.#read.set(tenant, { base, stored, policy, at });
    return policy;
  }

  async change(tenant: string, change: (values: string[]) => string[]): Promise<void> {
    const { state, leases } = this.ledger;
    const [name, holder, now] = [allowListOf(tenant), randomUUID(), this.clock()];
    if (!(await leases.take(name, holder, now, now + CHANGE_LEASE)))
      throw new MemveilError('unavailable', 'Another value is being unlearnt for this tenant. Try again.');
    try {
      const values = change(await this.#open(tenant, await state.get(name)));
      const sealed = (await this.tenants.cipher(tenant)).seal(name, values);
      await state.set(name, values.length > 0 ? Buffer.from(sealed).toString('base64') : null);
      this.#read.delete(tenant);
    } finally {
      await leases.release(name, holder);
    }
  }

  async #compile(tenant: string, policy: Policy, stored: string | null): Promise<Policy> {
    if (stored === null) return policy;
    const own = allowing(await this.#open(tenant, stored), { asCut: true });
    return { ...policy, allowed: { find: (scan) => [...policy.allowed.find(scan), ...own.find(scan)] } };
  }

  async #open(tenant: string, stored: string | null): Promise<string[]> {
    if (stored === null) return [];
    const sealed = Buffer.from(stored, 'base64') as Uint8Array as Sealed;
    return (await this.tenants.cipher(tenant)).open(allowListOf(tenant), sealed) as string[];
  }
}

/** The name of a tenant's list in the ledger's state. */
function allowListOf(tenant: string): string {
  return `allowed ${tenant}`;
}
