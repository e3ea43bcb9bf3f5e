/** What every store has, whatever it holds. */
export interface Store {
  /** The adapter's name, for receipts and health reports. */
  readonly adapter: string;
  /** Rejects when the store does not answer. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

/** A store whose loss matters, and which therefore belongs to one installation. */
export interface DurableStore extends Store {
  /**
   * The installation that the store is stamped with, or null if it is missing or empty. Changes nothing.
   * Throws a `SetupError` for data from a newer version.
   */
  inspect(): Promise<string | null>;
  /** Creates or migrates the store, and stamps it unless it has a stamp. */
  prepare(installation: string): Promise<void>;
}
