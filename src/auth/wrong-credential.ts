import { MemveilError } from '../platform/errors.js';

/**
 * Thrown for a credential that may be a guess. Not thrown for an expired key, or for a correctly signed JWT with a
 * wrong claim.
 */
export class WrongCredential extends MemveilError {
  constructor(message: string) {
    super('unauthenticated', message);
  }
}
