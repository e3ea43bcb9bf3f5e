/**
 * An index's stamp is the installation's id plus a random id, and the ledger records which stamp is in use. So a
 * lost or outdated index is never mistaken for the current one.
 */
import { randomUUID } from 'node:crypto';
import type { IndexName } from '../domain/records.js';
import { isOutage, MemveilError } from '../platform/errors.js';
import { SECOND } from '../platform/time.js';
import type { Ledger } from './ledger/port.js';
import type { DurableStore } from './store.js';
import type { Stores } from './stores.js';

/** Recorded in place of a stamp while a rebuild empties the index. */
const EMPTYING = 'emptying';

/** How long a stamp that was read is trusted, unless a call fails meanwhile. */
const TRUSTED_FOR = 5 * SECOND;

export const newStamp = (installation: string): string => `${installation}/${randomUUID()}`;

export const stampInUse = (ledger: Ledger, index: IndexName): Promise<string | null> =>
  ledger.state.get(`${index}-stamp`);

/** Null takes the index out of use, on every replica. */
export const useStamp = (ledger: Ledger, index: IndexName, stamp: string | null): Promise<void> =>
  ledger.state.set(`${index}-stamp`, stamp ?? EMPTYING);

/** Records a new stamp at the first start. If two replicas race, both get the same stamp. */
export const claimStamp = (ledger: Ledger, index: IndexName, installation: string): Promise<string> =>
  ledger.state.claim(`${index}-stamp`, newStamp(installation));

/** Why an index with this stamp cannot be used, or null if it can. */
export function faultOf(index: IndexName, stamp: string | null, inUse: string | null): string | null {
  if (stamp === null) return `The ${index} store is missing. Run "memveil reindex" to rebuild it.`;
  if (stamp === inUse) return null;
  return inUse === EMPTYING
    ? `The ${index} store is being emptied for a rebuild. If that was interrupted, run "memveil reindex" again.`
    : `The ${index} store is not the one that was last in use. Correct its URL, or run "memveil reindex" to change to it.`;
}

const UNCHECKED: ReadonlySet<string | symbol> = new Set(['inspect', 'prepare', 'clear', 'close']);

export type Checked<Store> = Store & {
  /** The same index for one call, which also waits for `conditions`. The ledger then answers all checks at once. */
  after(...conditions: Promise<void>[]): Store;
};

export type CheckedStores = Stores & { [Name in IndexName]: Checked<Stores[Name]> };

/**
 * Wraps an index so that calls fail unless its stamp is in use. An index may return from an outage empty or
 * replaced.
 */
export function checkedIndex<Name extends IndexName>(stores: Stores, index: Name): Checked<Stores[Name]> {
  const store: DurableStore = stores[index];
  let trusted: { stamp: string | null; until: number } | null = null;
  let inUse: string | null = null;
  let migrated = false;

  async function check({ needsLedger }: { needsLedger: boolean }): Promise<void> {
    inUse = await stampInUse(stores.ledger, index).catch((error: unknown) => {
      if (needsLedger || !isOutage(error)) throw error;
      return inUse;
    });
    if (trusted && trusted.stamp === inUse && performance.now() < trusted.until) return;
    const stamp = await store.inspect();
    const fault = faultOf(index, stamp, inUse ?? stamp);
    if (fault !== null) throw new MemveilError('unavailable', fault);
    // The index may have been down at startup, and so missed its migration.
    if (stamp !== null && !migrated) await store.prepare(stamp);
    migrated = true;
    trusted = { stamp, until: performance.now() + TRUSTED_FOR };
  }

  function after(...conditions: Promise<void>[]): Checked<Stores[Name]> {
    return new Proxy(stores[index], {
      get(target, name) {
        if (name === 'after') return after;
        const member: unknown = Reflect.get(target, name);
        if (typeof member !== 'function' || UNCHECKED.has(name)) return member;
        return async (...input: unknown[]): Promise<unknown> => {
          try {
            await Promise.all([check({ needsLedger: name !== 'ping' }), ...conditions]);
            return await member.apply(target, input);
          } catch (error) {
            trusted = null;
            throw error;
          }
        };
      },
    }) as Checked<Stores[Name]>;
  }
  return after();
}
