import { systemCaller } from '../../src/auth/permissions.js';
import { checkFile, importFile, type FileOptions } from '../../src/import/import.js';
import { fileWith } from '../support/files.js';

export const jsonLines = (lines: unknown[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

/** Imports this content into a service of the test's. */
export async function importInto(
  { services },
  content: string | Buffer,
  { dryRun = false, ...options }: FileOptions & { dryRun?: boolean } = {},
) {
  const notes: string[] = [];
  const file = checkFile(fileWith(content), options, (note) => notes.push(note));
  let rows = 0;
  const summary = await importFile(file, { dryRun, services }, systemCaller('cli', 'default'), {
    onProblem() {},
    onProgress: (done) => (rows = done),
  });
  if (summary.stopped === null && rows !== file.rows)
    throw new Error(`${rows} of ${file.rows} rows were accounted for`);
  return { ...summary, notes };
}

export const windows1251 = (text: string) =>
  Buffer.from(Array.from(text, (letter) => letter.charCodeAt(0) - (letter >= 'А' ? 0x350 : 0)));
