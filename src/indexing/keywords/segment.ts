/** A segment is a stored part of a user's keyword index. Reading one takes a small share of the time to build it. */
import type { SeqRange, StoredSegment } from '../../stores/ledger/port.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { unlearningStamp, type IndexedMemory, type IndexEntry } from './entry.js';

/**
 * Raise this when an entry or its terms would come out differently, as with a new stemmer or stop word. Older
 * segments are then passed over, and written anew when their space next falls due.
 */
export const SEGMENT_FORMAT = 1;

export interface Segment extends SeqRange {
  memories: IndexedMemory[];
}

/** Each distinct value once, and for each row the position of its value. */
interface Column<T> {
  values: T[];
  rows: number[];
}

interface Body {
  format: number;
  unlearnt: string;
  fields: [name: string, Column<unknown>][];
  /** The terms of all memories, one memory after another. */
  terms: Column<string>;
  lengths: number[];
}

const bindingOf = ({ id }: OpenSpace, { after, last }: SeqRange): string => `segment:${id}:${after}:${last}`;

export function sealSegment(space: OpenSpace, { memories, ...range }: Segment): StoredSegment {
  const names = Object.keys(memories[0]?.entry ?? {}) as (keyof IndexEntry)[];
  const body: Body = {
    format: SEGMENT_FORMAT,
    unlearnt: unlearningStamp(space),
    fields: names.map((name) => [name, columnOf(memories.map(({ entry }) => entry[name]))]),
    terms: columnOf(memories.flatMap(({ terms }) => terms)),
    lengths: memories.map(({ terms }) => terms.length),
  };
  return { after: range.after, last: range.last, body: space.cipher.seal(bindingOf(space, range), body) };
}

/** Null if the memories would be indexed differently today. */
export function openSegment(space: OpenSpace, stored: StoredSegment): Segment | null {
  const body = space.cipher.open(bindingOf(space, stored), stored.body) as Body;
  if (body.format !== SEGMENT_FORMAT || body.unlearnt !== unlearningStamp(space)) return null;

  // Copying one object is quicker than adding each field to an empty one.
  const blank = Object.fromEntries(body.fields.map(([name]) => [name, null]));
  const allTerms = body.terms.rows.map((position) => body.terms.values[position]!);
  let end = 0;
  const memories = body.lengths.map((length, row): IndexedMemory => {
    const entry: Partial<Record<string, unknown>> = { ...blank };
    for (const [name, { values, rows }] of body.fields) entry[name] = values[rows[row]!];
    return { entry: entry as unknown as IndexEntry, terms: allTerms.slice(end, (end += length)) };
  });
  return { after: stored.after, last: stored.last, memories };
}

function columnOf<T>(cells: readonly T[]): Column<T> {
  const [positions, values] = [new Map<unknown, number>(), new Array<T>()];
  const rows = cells.map((cell) => {
    const key = Array.isArray(cell) ? JSON.stringify(cell) : cell;
    if (!positions.has(key)) positions.set(key, values.push(cell) - 1);
    return positions.get(key)!;
  });
  return { values, rows };
}
