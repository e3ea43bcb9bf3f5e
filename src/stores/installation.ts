import { MemveilError, SetupError } from '../domain/errors.js';
import { INDEXES } from '../domain/records.js';
import type { Stores } from './stores.js';

/** In the order in which a first start stamps them. */
const DURABLE = ['keys', 'ledger', 'graph', 'vector'] as const;
type DurableName = (typeof DURABLE)[number];

export interface Installation {
  /** Null when nothing has been set up yet. */
  id: string | null;
  /** False until a first start has run to its end. */
  established: boolean;
}

/**
 * Checks, without changing anything, that all stores are there and belong together. A lost store must never be
 * taken for an empty one. Only a rebuild may start without an index.
 */
export async function inspectInstallation(
  stores: Stores,
  options: { rebuilding: boolean },
): Promise<Installation> {
  const stamps = new Map<DurableName, string | null>();
  for (const name of DURABLE) stamps.set(name, await stampOf(stores, name));

  const id = stamps.get('keys') ?? null;
  if (id === null) {
    if ([...stamps.values()].every((stamp) => stamp === null)) return { id, established: false };
    throw new SetupError(
      'The key store is missing, and the data cannot be read without it. Restore it from its backup.',
    );
  }

  // The signing key is made last, so without it the first start was cut short and can go on.
  const established = (await stores.keys.list('signing')).length > 0;
  for (const [name, stamp] of stamps) {
    if (stamp !== null && stamp !== id) {
      throw new SetupError(
        `The ${name} store and the key store belong to different installations. Use the stores that were set up together.`,
      );
    }
    if (stamp !== null || !established) continue;
    if (name === 'ledger') throw new SetupError('The ledger is missing. Restore it from its backup.');
    if (!options.rebuilding) {
      throw new SetupError(
        `The ${name} store is missing. Restore it, or run "memveil reindex" to rebuild it.`,
      );
    }
  }
  return { id, established };
}

/** Creates or migrates every store, and returns the installation's id. Of two first starts, the key store picks one id. */
export async function prepareStores(stores: Stores, proposedId: string): Promise<string> {
  await stores.keys.prepare(proposedId);
  const id = (await stores.keys.inspect()) ?? proposedId;
  await stores.ledger.prepare(id);
  for (const name of INDEXES) {
    // The work is on the record before a lost index gets its stamp, so that at no moment does it pass for whole.
    if ((await stores[name].inspect()) === null) await stores.ledger.outbox.refill();
    await stores[name].prepare(id);
  }
  return id;
}

async function stampOf(stores: Stores, name: DurableName): Promise<string | null> {
  try {
    return await stores[name].inspect();
  } catch (error) {
    if (!(error instanceof MemveilError)) throw error;
    throw new SetupError(
      `The ${name} store cannot be opened: ${error.message} Check its permissions, or restore it.`,
    );
  }
}
