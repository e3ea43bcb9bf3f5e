import type { Instant } from '../../../platform/time.js';

/** Leases on named work that one process at a time should do. A lease only saves effort: overlapping is safe. */
export interface LeaseTable {
  /** Takes a lease that is free, has run out, or is the holder's own. */
  take(name: string, holder: string, now: Instant, until: Instant): Promise<boolean>;
  release(name: string, holder: string): Promise<void>;
  removeExpired(now: Instant): Promise<void>;
}

/** Small facts about the installation, such as which embedder filled the vector store. */
export interface StateTable {
  get(name: string): Promise<string | null>;
  set(name: string, value: string | null): Promise<void>;
  /** Sets a value unless one exists, and returns the stored value. */
  claim(name: string, value: string): Promise<string>;
}
