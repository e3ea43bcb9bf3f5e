import type { OpenMemory } from '../domain/records.js';
import type { MessageClaims } from '../facts/claims/claims-in-context.js';

/** A sealed memory that is not committed yet, with its claims about its speaker. */
export interface DraftMemory extends OpenMemory, MessageClaims {
  /** The message's position in the request. */
  index: number;
}
