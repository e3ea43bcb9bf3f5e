import { readFileSync } from 'node:fs';
import { codeOf, safeMessage, SetupError } from '../domain/errors.js';
import { decodeText } from '../domain/text-file.js';

/** A small text file that the operator names, or with "-" standard input. */
export function readInput(path: string): string {
  try {
    return decodeText(readFileSync(path === '-' ? 0 : path)).replace(/\r\n?/g, '\n');
  } catch (error) {
    const reason = {
      ENOENT: 'there is no such file',
      ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not in UTF-8 or UTF-16. Save it as UTF-8',
    }[codeOf(error) ?? ''];
    throw new SetupError(`${path} cannot be read: ${reason ?? safeMessage(error)}.`);
  }
}

/** Undefined for text that is not JSON. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Each compact JWS in a text, whole or damaged. */
export function jwsIn(text: string): string[] {
  return text.match(/(?<![\w.-])eyJ[\w.-]+/g) ?? [];
}
