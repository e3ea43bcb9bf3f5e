import { safeMessage, SetupError } from '../domain/errors.js';
import { readText, whyUnreadable } from '../domain/text-file.js';

/** A small text file that the operator names, or with "-" standard input. */
export function readInput(path: string): string {
  try {
    return readText(path === '-' ? 0 : path);
  } catch (error) {
    throw new SetupError(`${path} cannot be read: ${whyUnreadable(error) ?? safeMessage(error)}.`);
  }
}

/** Each compact JWS in a text, whole or damaged. */
export function jwsIn(text: string): string[] {
  return text.match(/(?<![\w.-])eyJ[\w.-]+/g) ?? [];
}
