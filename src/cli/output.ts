import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { Listing } from '../client/listing.js';
import type { Page } from '../contract/common.js';
import { codeOf } from '../platform/errors.js';
import type { Progress } from '../platform/progress.js';
import { writeTextWhole } from '../platform/whole-file.js';

export const EXIT = { failed: 1, usage: 2, unfinished: 3 } as const;

export interface OutputOptions {
  json?: boolean;
}

/** Declares a command with an example in its help, and `--json`. */
export function subcommand(
  parent: Command,
  signature: string,
  description: string,
  example: string,
): Command {
  return parent
    .command(signature)
    .description(description)
    .option('--json', 'print the result as JSON')
    .addHelpText('after', `\nExample:\n  ${example}`);
}

export function print({ json }: OutputOptions, result: unknown, forPeople: string): void {
  console.log(json ? JSON.stringify(result) : forPeople);
}

/** Streams a command's result to a file, or else to standard output. */
export async function writeOut(file: string | undefined, text: AsyncIterable<string>): Promise<void> {
  if (file !== undefined) return writeTextWhole(file, text);
  await pipeline(text, process.stdout, { end: false }).catch((error: unknown) => {
    // The reader closed the pipe early, as `head` does.
    if (codeOf(error) !== 'EPIPE') throw error;
  });
}

const BAR_WIDTH = 24;

/** Redraws one line on a terminal. Elsewhere it prints a line for each quarter. */
export function progressBar(): Progress {
  const { stderr } = process;
  let shown = '';
  return (label, done, total) => {
    if (total === undefined) return;
    const share = total === 0 ? 1 : done / total;
    const steps = stderr.isTTY ? 100 : 4;
    const percent = (Math.floor(share * steps) * 100) / steps;
    const bar = '#'.repeat(Math.round((percent / 100) * BAR_WIDTH)).padEnd(BAR_WIDTH, '-');
    const line = `[${bar}] ${String(percent).padStart(3)}% ${label}`;
    if (line !== shown) stderr.write(stderr.isTTY ? `\r${line}${percent === 100 ? '\n' : ''}` : `${line}\n`);
    shown = line;
  };
}

/** Warnings go to standard error, so that they are seen even if the result goes to a file. */
export function warn({ warnings = [] }: { warnings?: readonly { message: string }[] | undefined }): void {
  for (const { message } of warnings) console.error(`WARNING: ${message}`);
}

/** A caller's text in quotes, with nothing in it that a terminal would obey. */
export function quoted(text: string): string {
  return JSON.stringify(text).replace(
    /[\p{Cc}\p{Cf}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

/** Lines up rows under their headings. */
export function columns(
  headings: readonly string[],
  rows: readonly (readonly (string | number)[])[],
): string {
  const cells = [headings, ...rows].map((row) => row.map(String));
  const widths = headings.map((_, i) =>
    cells.reduce((widest, row) => Math.max(widest, row[i]?.length ?? 0), 0),
  );
  return cells
    .map((row) =>
      row
        .map((cell, i) => cell.padEnd(widths[i] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** Reads every page of a list. */
export function allPages<Item>(read: (cursor: string | undefined) => Promise<Page<Item>>): Promise<Item[]> {
  return new Listing(read).all();
}
