import { MemveilError } from '../platform/errors.js';

/** A credential that may be a guess. One that has expired, or that has a wrong claim under a right signature, is not. */
export class WrongCredential extends MemveilError {
  constructor(message: string) {
    super('unauthenticated', message);
  }
}
