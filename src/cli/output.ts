import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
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
