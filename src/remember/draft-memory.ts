import type { OpenMemory } from '../domain/records.js';
import type { MessageClaims } from '../facts/claims/claims-in-context.js';

/** A sealed memory that is not committed yet, with what it says of its speaker. */
export interface DraftMemory extends OpenMemory, MessageClaims {
  /** Which of the request's messages it is. */
  index: number;
}
