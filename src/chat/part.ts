import type { TextFile } from './files.js';

export type Path = readonly (string | number)[];

/** `speech` is what the message's author says, `call` a tool's arguments, and `result` what a tool returned. */
export type Use = 'name' | 'speech' | 'call' | 'result' | 'thinking' | 'other';

/** Something in a message that may hold personal data. */
export interface Part {
  use: Use;
  path: Path;
  /** A string, or a tool's data as any JSON value. */
  value: unknown;
  /** The value is the last key of the path. */
  isKey?: true;
  /** The value is one of a schema's choices. */
  isChoice?: true;
  /** Set if the value is a text file. */
  file?: TextFile;
  /** The tool's name, for a call. */
  tool?: string;
}
