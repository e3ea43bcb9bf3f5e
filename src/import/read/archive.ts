/** Reads the zip that ChatGPT's or Claude's data export comes in. */
import { SetupError } from '../../platform/errors.js';
import { LineCutter, type Line } from '../../platform/text-source.js';
import { numbering, type History, type Item, type OnUnread } from './item.js';
import { messagesIn } from './items.js';
import { jsonReader } from './json.js';
import { filesInZip, type ZippedFile } from './zip.js';

/** A large export is split into conversations-000.json and so on. macOS's `._conversations.json` does not match. */
const CONVERSATIONS = /^conversations(?:[-_]\d{1,6})?\.json$/i;

/** Checks the zip's bytes first, so that damage is not reported as a mistake in the JSON. */
export async function openArchive(path: string, consequence: string): Promise<History> {
  const refuse = (reason: string, place = ''): SetupError =>
    new SetupError(`${path}${place}: ${reason}. ${consequence}`);
  const refusal: History['refusal'] = (line, reason, file) =>
    refuse(reason, file === undefined ? '' : `, ${file}, line ${line}`);
  const files = (): AsyncIterable<ZippedFile> => filesInZip(path, CONVERSATIONS, refuse);

  let count = 0;
  for await (const file of files()) {
    count++;
    if (!(await isUtf8(file)))
      throw refuse('it is not text in UTF-8. Unpack it, and import that file', `, ${file.name}`);
  }
  if (count === 0)
    throw refuse(
      'the zip holds no conversations.json. Unpack a zip of other files or zips, and save a workbook as CSV',
    );

  async function* itemsIn(file: ZippedFile, onUnread: OnUnread): AsyncIterable<Item> {
    const reader = jsonReader({ refusal: (line, reason) => refusal(line, reason, file.name) });
    const number = numbering();
    for await (const pieces of piecesOf(file)) {
      for (const { line, value } of pieces.flatMap((piece) => reader.write(piece)))
        for (const item of messagesIn(line, value, {}, onUnread)) yield { ...number(item), file: file.name };
    }
    // An object's own fields, such as its user, would be missed by reading it only once.
    const { line, value } = reader.end();
    if (!Array.isArray(value))
      throw refusal(line, 'it is not a list of conversations. Unpack it, and import that file', file.name);
  }

  return {
    refusal,
    open: (onUnread) =>
      async function* () {
        for await (const file of files()) yield* itemsIn(file, onUnread);
      },
  };
}

/** Reads the file to its end either way, because the checksum is compared there. */
async function isUtf8(file: ZippedFile): Promise<boolean> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let isValid = true;
  for await (const chunk of file.bytes()) {
    try {
      if (isValid) decoder.decode(chunk, { stream: true });
    } catch {
      isValid = false;
    }
  }
  return isValid;
}

async function* piecesOf(file: ZippedFile): AsyncIterable<Line[]> {
  const cutter = new LineCutter('utf-8');
  for await (const chunk of file.bytes()) yield [...cutter.write(chunk)];
  yield [cutter.end()];
}
