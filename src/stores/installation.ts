import { INDEXES, type IndexName } from '../domain/records.js';
import { MemveilError, SetupError } from '../platform/errors.js';
import { claimStamp, faultOf, stampInUse } from './index-stamps.js';
import { Outage } from './remote.js';
import { moveFault } from './sql/move.js';
import type { DurableStore } from './store.js';
import type { Stores } from './stores.js';

type DurableName = 'keys' | 'ledger' | IndexName;

export interface Fault {
  /** `down`: it does not answer. `stale`: an index that a rebuild would mend. `unusable`: anything else. */
  kind: 'down' | 'stale' | 'unusable';
  /** The cause and the fix. */
  message: string;
}

export interface Installation {
  /** Null when nothing has been set up yet, or the key store cannot be read. */
  id: string | null;
  /** False until a first start has run to its end. */
  established: boolean;
  faults: Map<DurableName, Fault>;
}

/** Checks, without changing anything, that all stores are there and belong together. */
export async function inspectInstallation(stores: Stores): Promise<Installation> {
  const faults = new Map<DurableName, Fault>();
  const blame = (name: DurableName, kind: Fault['kind'], message: string): void => {
    if (!faults.has(name)) faults.set(name, { kind, message });
  };
  async function stampOf(name: DurableName): Promise<string | null> {
    const stamp = faults.has(name) ? null : await readStamp(name, stores[name]);
    if (stamp === null || typeof stamp === 'string') return stamp;
    blame(name, stamp.kind, stamp.message);
    return null;
  }

  // Another replica may be in its first start, which stamps the key store first and creates the signing key last.
  // Reading in the opposite order gives a consistent picture.
  const established = (await stampOf('keys')) !== null && (await stores.keys.list('signing')).length > 0;
  const [vector, graph] = await Promise.all([stampOf('vector'), stampOf('graph')]);
  const stamps = { vector, graph, ledger: await stampOf('ledger') };
  const id = await stampOf('keys');

  if (id === null) {
    if (Object.values(stamps).some((stamp) => stamp !== null))
      blame(
        'keys',
        'unusable',
        'The key store is missing, and the data cannot be read without it. Restore it from its backup, or copy the embedded one with "memveil move".',
      );
    return { id, established, faults };
  }
  for (const name of ['ledger', ...INDEXES] as const) {
    if (stamps[name]?.startsWith(id) === false)
      blame(
        name,
        'unusable',
        `The ${name} store and the key store belong to different installations. Use the stores that were set up together.`,
      );
  }
  if (established && stamps.ledger === null)
    blame(
      'ledger',
      'unusable',
      'The ledger is missing. Restore it from its backup, or copy the embedded one with "memveil move".',
    );
  for (const name of established && !faults.has('ledger') ? INDEXES : []) {
    const fault = faultOf(name, stamps[name], await stampInUse(stores.ledger, name));
    if (fault !== null) blame(name, 'stale', fault);
  }
  return { id, established, faults };
}

/**
 * Throws for any fault, with two exceptions. A server may start while an index is down, and is degraded until the
 * index is back. A rebuild may start with a stale index.
 */
export function checkFaults(
  { established, faults }: Installation,
  { rebuilding }: { rebuilding: boolean },
): void {
  for (const name of ['keys', 'ledger', ...INDEXES] as const) {
    const fault = faults.get(name);
    if (!fault || (fault.kind === 'stale' && rebuilding)) continue;
    if (fault.kind === 'down' && established && name !== 'keys' && name !== 'ledger') continue;
    throw new SetupError(fault.message);
  }
}

/** Creates or migrates the stores, and returns the installation's id. Racing first starts get the same id. */
export async function prepareStores(
  stores: Stores,
  { faults }: Installation,
  proposedId: string,
): Promise<string> {
  await stores.keys.prepare(proposedId);
  const id = (await stores.keys.inspect()) ?? proposedId;
  await stores.ledger.prepare(id);
  for (const name of INDEXES.filter((index) => !faults.has(index)))
    await stores[name].prepare(await claimStamp(stores.ledger, name, id));
  return id;
}

async function readStamp(name: DurableName, store: DurableStore): Promise<string | null | Fault> {
  try {
    const stamp = await store.inspect();
    const message = moveFault(name, stamp);
    return message === null ? stamp : { kind: 'unusable', message };
  } catch (error) {
    if (error instanceof SetupError) return { kind: 'unusable', message: error.message };
    if (!(error instanceof MemveilError)) throw error;
    const message = `The ${name} store cannot be opened: ${error.message}`;
    return { kind: error instanceof Outage ? 'down' : 'unusable', message };
  }
}
