import type { OpenMemory } from '../domain/records.js';
import type { Claimed } from '../facts/claims/claims-in-context.js';

/** A sealed memory that is not committed yet, with what it says of its speaker. */
export interface DraftMemory extends OpenMemory, Claimed {
  /** Which of the request's messages it is. */
  index: number;
}
