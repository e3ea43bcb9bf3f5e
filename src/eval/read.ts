import { Dates, type DateOrder } from '../import/read/dates.js';
import { openSource, type Source } from '../platform/text-source.js';
import { reasonOf } from '../import/report.js';
import { MemveilError } from '../platform/errors.js';
import type { Dialogue } from './data-set.js';
import { readDialogue } from './read/dialogue.js';
import { isLocomo, readLocomo } from './read/locomo.js';
import { rowsOf, type Row } from './read/rows.js';

export interface ReadOptions {
  encoding?: string | undefined;
  dateOrder?: DateOrder | undefined;
  timeZone?: string | undefined;
}

/** Reads dialogues as JSON lines or as one JSON value. `note` gets each choice that the reader makes. */
export function readDialogues(
  path: string,
  { encoding, dateOrder, timeZone }: ReadOptions = {},
  note: (text: string) => void = () => {},
): Dialogue[] {
  const source = openSource(path, { encoding, note, isSmall: true, consequence: 'Nothing was scored.' });
  const rows = rowsOf(source);
  const dates = new Dates(timeZone ?? 'UTC', dateOrder);
  const firstPass = readRows(source, rows, dates);
  const { dialogues, emptyTurns } = dates.settle(source) ? readRows(source, rows, dates) : firstPass;
  if (dialogues.every(({ questions }) => questions.length === 0))
    throw source.refusal(1, 'the file holds no questions');
  if (emptyTurns > 0) note(`Turns with no text are left out: ${emptyTurns}.`);
  return dialogues;
}

function readRows(
  source: Source,
  rows: readonly Row[],
  dates: Dates,
): { dialogues: Dialogue[]; emptyTurns: number } {
  const users = new Set<string>();
  let emptyTurns = 0;
  const dialogues = rows.map(({ line, item, value }) => {
    const refusal = (reason: string): Error =>
      source.refusal(line, item === undefined ? reason : `dialogue ${item}: ${reason}`);
    try {
      const dialogue = isLocomo(value)
        ? readLocomo(value)
        : readDialogue(value, { line, dates, onEmptyTurn: () => emptyTurns++ });
      if (users.has(dialogue.userId)) throw refusal('userId: is that of an earlier dialogue');
      users.add(dialogue.userId);
      return dialogue;
    } catch (error) {
      throw error instanceof MemveilError ? refusal(reasonOf(error)) : error;
    }
  });
  return { dialogues, emptyTurns };
}
