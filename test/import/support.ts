import { crc32, deflateRawSync } from 'node:zlib';
import { systemCaller } from '../../src/auth/permissions.js';
import { checkFile, importFile, type FileOptions } from '../../src/import/import.js';
import { Dates } from '../../src/import/read/dates.js';
import { entryOf } from '../../src/import/read/entries.js';
import { formatOf, itemsOf } from '../../src/import/read/items.js';
import { openSource } from '../../src/platform/text-source.js';
import { fileWith } from '../support/files.js';

export const jsonLines = (lines: unknown[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

/** What each item of a file is read as, with no service: an entry, a problem, or the kind of what is left out. */
export function entriesIn(content: string | Buffer, { user, encoding }: FileOptions = {}) {
  const source = openSource(fileWith(content), { encoding, consequence: '' });
  const dates = new Dates('UTC', undefined);
  return Array.from(itemsOf(source, formatOf(source), () => {})(), (item) =>
    'leftOut' in item ? item : entryOf(item, { user }, dates),
  );
}

/** Imports this content into a service of the test's. */
export async function importInto(
  { services },
  content: string | Buffer,
  { dryRun = false, ...options }: FileOptions & { dryRun?: boolean } = {},
) {
  const notes: string[] = [];
  const file = await checkFile(fileWith(content), options, (note) => notes.push(note));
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

/** The role and the revealed text of each of a user's memories, in the order of their times. */
export async function saidTo(service, userId = 'anna') {
  const memories = await service.list('/memories', { userId, reveal: true });
  return memories.map(({ role, text }) => `${role}: ${text}`);
}

/** Little-endian numbers, each given as its size in bytes and its value. */
const numbers = (...fields: [number, number][]) =>
  Buffer.concat(
    fields.map(([size, value]) => Buffer.from(new BigUint64Array([BigInt(value)]).buffer, 0, size)),
  );

/** Writes a zip as a server streams one: each file's checksum and sizes follow its data. */
export function zipOf(
  files: Record<string, string | Buffer>,
  { zip64 = false, flags = 0, method = 8, declaredSize = undefined as number | undefined } = {},
) {
  const [body, directory] = [new Array<Buffer>(), new Array<Buffer>()];
  const lengthOf = (buffers: Buffer[]) => buffers.reduce((sum, { length }) => sum + length, 0);
  const short = (value: number): [number, number] => [4, zip64 ? 0xffffffff : value];
  for (const [path, content] of Object.entries(files)) {
    const [name, bytes, offset] = [Buffer.from(path), Buffer.from(content), lengthOf(body)];
    const packed = method === 8 ? deflateRawSync(bytes) : bytes;
    const size = declaredSize ?? bytes.length;
    const head = numbers([2, 45], [2, flags | 8], [2, method], [4, 0]);
    const extra = zip64 ? numbers([2, 1], [2, 24], [8, size], [8, packed.length], [8, offset]) : numbers();
    const sums = numbers([4, crc32(bytes)], short(packed.length), short(size));
    body.push(numbers([4, 0x04034b50]), head, Buffer.alloc(12), numbers([2, name.length], [2, 0]), name);
    body.push(packed, numbers([4, 0x08074b50]), sums);
    directory.push(
      numbers([4, 0x02014b50], [2, 45]),
      head,
      sums,
      numbers([2, name.length], [2, extra.length]),
    );
    directory.push(Buffer.alloc(10), numbers(short(offset)), name, extra);
  }
  const [count, start, size] = [Object.keys(files).length, lengthOf(body), lengthOf(directory)];
  const end64 = [
    numbers(
      [4, 0x06064b50],
      [8, 44],
      [2, 45],
      [2, 45],
      [8, 0],
      [8, count],
      [8, count],
      [8, size],
      [8, start],
    ),
    numbers([4, 0x07064b50], [4, 0], [8, start + size], [4, 1]),
  ];
  const end = numbers([4, 0x06054b50], [4, 0], [2, count], [2, count], short(size), short(start), [2, 0]);
  return Buffer.concat([...body, ...directory, ...(zip64 ? end64 : []), end]);
}
