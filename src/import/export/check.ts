import { CallerId } from '../../contract/common.js';
import { isObject } from '../../platform/json.js';
import { jsonLinesOf, type Source } from '../../platform/text-source.js';
import type { Checked } from '../run.js';
import { storeFacts } from './facts.js';
import { readLine, type Export, type LineOf } from './lines.js';
import { restoreLinks } from './links.js';
import { storeMemories, storeValues } from './memories.js';

const VERSION = 1;

/** Refuses an export that is incomplete, or that this version might misread. `user` replaces the export's own user. */
export function checkExport(source: Source, user: string | undefined): Checked {
  const values: LineOf<'value'>[] = [];
  let header: LineOf<'header'> | undefined;
  let end: LineOf<'end'> | undefined;
  let [count, last] = [0, 1];
  for (const { line, value } of jsonLinesOf(source)) {
    if (end)
      throw source.refusal(line, 'more follows the end of the export. Give each export a file of its own');
    header ??= headerOf(source, line, value);
    const read = readLine(line, value);
    if ('type' in read && read.type === 'value') values.push(read);
    if ('type' in read && read.type === 'end') end = read;
    else count++;
    last = line;
  }
  if (!header || !end)
    throw source.refusal(last, 'the export has no end line, so it was broken off. Export it again');
  if (end.lines !== count)
    throw source.refusal(
      last,
      `the export was written with ${end.lines} lines before its end, and has ${count}`,
    );
  if (header.beingErased)
    throw source.refusal(
      header.line,
      'the export is of a user who was being erased, and importing it would undo that',
    );
  const userId = CallerId.safeParse(user ?? header.userId).data;
  if (userId === undefined)
    throw source.refusal(header.line, 'the export does not name its user. Give --user');
  if (header.holds.length > 0)
    source.note('The user was under a legal hold, which is not imported. Place it again.');

  const file: Export = { source, userId, values };
  return {
    rows: count - 1,
    async store(run) {
      // The values go first, so that the text is masked as it was.
      await storeValues(run, file);
      await storeMemories(run, file);
      await storeFacts(run, file);
      await restoreLinks(run, file);
    },
  };
}

function headerOf(source: Source, line: number, value: unknown): LineOf<'header'> {
  if (isObject(value) && typeof value['version'] === 'number' && value['version'] > VERSION)
    throw source.refusal(
      line,
      `the export has version ${value['version']}, and this memveil reads ${VERSION}. Upgrade it`,
    );
  const read = readLine(line, value);
  if (!('type' in read) || read.type !== 'header')
    throw source.refusal(line, "it is not the header of memveil's export");
  return read;
}
