/** Streams files out of a zip. Nothing is written to disk. */
import { crc32 } from 'node:zlib';
import { openPromise, type Entry, type ZipFile } from 'yauzl';
import type { SetupError } from '../../platform/errors.js';

/** Chat history packs to about a tenth. A zip whose files are over `bytes`, and `ratio` times its own size, is a bomb. */
const BOMB = { bytes: 64 * 1024 * 1024, ratio: 500 };
const MOST_FILES = 10_000;
const DAMAGED = 'the zip is damaged or incomplete. Download it again';
const ENCRYPTED = 'the zip is encrypted. Unpack it with its password, and import the conversations';

export interface ZippedFile {
  /** The name without its folders, which may be named after a person. */
  name: string;
  /** Throws at the end if the bytes do not match their checksum. */
  bytes(): AsyncIterable<Uint8Array>;
}

type Refuse = (reason: string) => SetupError;

/** A zip begins with the header of its first file. An empty one begins with its end record. */
export function isZip(start: Uint8Array): boolean {
  return ['504b0304', '504b0506'].includes(Buffer.from(start.subarray(0, 4)).toString('hex'));
}

/** The files whose names match, from any folder, in the order of their names. */
export async function* filesInZip(path: string, names: RegExp, refuse: Refuse): AsyncIterable<ZippedFile> {
  // No name is ever used as a path, so names need no decoding and no check.
  const zip = await openPromise(path, { autoClose: false, decodeStrings: false }).catch(() => {
    throw refuse(DAMAGED);
  });
  try {
    for (const entry of await entriesOf(zip, names, refuse))
      yield { name: nameOf(entry), bytes: () => bytesOf(zip, entry, refuse) };
  } finally {
    zip.close();
  }
}

async function entriesOf(zip: ZipFile, names: RegExp, refuse: Refuse): Promise<Entry[]> {
  const entries: Entry[] = [];
  try {
    for await (const entry of zip.eachEntry()) {
      if (names.test(nameOf(entry))) entries.push(entry);
      if (entries.length > MOST_FILES) break;
    }
  } catch (error) {
    throw refuse(error instanceof Error && error.message.includes('encryption') ? ENCRYPTED : DAMAGED);
  }
  if (entries.length > MOST_FILES) throw refuse(`the zip holds over ${MOST_FILES} files of conversations`);
  if (entries.some((entry) => entry.isEncrypted())) throw refuse(ENCRYPTED);
  if (!entries.every((entry) => entry.canDecodeFileData()))
    throw refuse('the zip is packed by a method other than Deflate. Unpack it, and import the conversations');
  // yauzl stops a file that grows past the size that it declares.
  const size = entries.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, 0);
  if (size > Math.max(BOMB.bytes, BOMB.ratio * zip.fileSize))
    throw refuse(`the zip unpacks to over ${BOMB.ratio} times its size, which no export does`);
  return entries.toSorted((a, b) => nameOf(a).localeCompare(nameOf(b), 'en', { numeric: true }));
}

function nameOf({ fileNameRaw }: Entry): string {
  return fileNameRaw.toString().split(/[/\\]/).at(-1) ?? '';
}

async function* bytesOf(zip: ZipFile, entry: Entry, refuse: Refuse): AsyncIterable<Uint8Array> {
  let checksum = 0;
  try {
    const chunks: AsyncIterable<Buffer> = await zip.openReadStreamPromise(entry);
    for await (const chunk of chunks) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
  } catch {
    throw refuse(DAMAGED);
  }
  if (checksum !== entry.crc32) throw refuse(DAMAGED);
}
