import { SetupError } from '../platform/errors.js';

export const STORE_NAMES = ['ledger', 'keys', 'graph', 'vector', 'cache'] as const;
export type StoreName = (typeof STORE_NAMES)[number];

/** What every store has, whatever it holds. */
export interface Store {
  /** The adapter's name, for receipts and health reports. */
  readonly adapter: string;
  /** Where the store is, for the operator. Contains no credential. */
  readonly location: string;
  /** Rejects when the store does not answer, or is full. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

/** A store that belongs to one installation. It carries a stamp, so that a missing or foreign store is detected. */
export interface DurableStore extends Store {
  /**
   * The store's stamp, or null if it is missing or empty. Changes nothing.
   * Throws a `SetupError` for data from a newer version.
   */
  inspect(): Promise<string | null>;
  /** Creates or migrates the store, and stamps it unless it has a stamp. */
  prepare(stamp: string): Promise<void>;
}

/** Thrown by `clear` if the credentials may not empty the store. The store is unchanged. */
export class ClearingRefused extends SetupError {}

/** Refuses a store whose layout is newer than this version knows. */
export function checkVersion(location: string, found: number, known: number): void {
  if (found <= known) return;
  throw new SetupError(
    `${location} was written by a newer memveil (schema ${found}; this one reads up to ${known}). Upgrade memveil.`,
  );
}
