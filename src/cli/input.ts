import { InvalidArgumentError, Option } from 'commander';
import { isEncoding } from '../platform/encoding.js';
import { readText, unreadable } from '../platform/text-file.js';

/** Reads a small text file that the operator names. "-" is standard input. */
export function readInput(path: string): string {
  try {
    return readText(path === '-' ? 0 : path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** Each compact JWS in a text, whole or damaged. */
export function jwsIn(text: string): string[] {
  return text.match(/(?<![\w.-])eyJ[\w.-]+/g) ?? [];
}

/** The --encoding option of the commands that read a user's file. */
export function encodingOption(): Option {
  return new Option(
    '--encoding <name>',
    "the file's encoding, such as windows-1252, if it is not UTF-8 or UTF-16",
  ).argParser((label) => {
    if (!isEncoding(label)) throw new InvalidArgumentError('It must be an encoding, such as windows-1251.');
    return label;
  });
}
