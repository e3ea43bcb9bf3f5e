import type { Blind, SpaceId } from '../../domain/brands.js';
import { soleReaderOf, type MemoryRecord } from '../../domain/records.js';
import { mentionsTime, periodsTold } from '../../language/time/period.js';
import { termsOf } from '../../language/terms.js';
import type { Interned } from '../../platform/interned.js';
import { idsOf } from '../../platform/lists.js';
import { mapWithPauses } from '../../platform/pause.js';
import type { Instant } from '../../platform/time.js';
import { openMemory } from '../../vault/bodies.js';
import type { OpenSpace } from '../../vault/spaces.js';

/** What ranking needs to know about a memory. It does not include the text. */
export interface IndexEntry {
  id: string;
  at: Instant;
  expiresAt: Instant | null;
  mergedInto: string | null;
  labels: readonly Blind[];
  /** The only agent that may read the memory, or null if all may. */
  privateTo: Blind | null;
  owner: SpaceId;
  session: Blind | null;
  /** The terms of the speaker's name. */
  speaker: readonly string[];
  byAssistant: boolean;
  characters: number;
  hasNumber: boolean;
  hasName: boolean;
  /** The memory asks a question, so the next turn is the answer. */
  asks: boolean;
  /** The memory mentions a date or a time. */
  dated: boolean;
  /** The periods that the text mentions. Finding them is slow, so this is null until they are needed. */
  told: readonly { from: Instant; until: Instant }[] | null;
  /** The heads' scores. */
  lasting: number;
  change: number;
  salience: number;
  corrections: number;
}

export interface IndexedMemory {
  entry: IndexEntry;
  terms: readonly string[];
}

/** The default for a memory that has no head scores. */
const DEFAULT_SALIENCE = 0.25;
/** Only this many leading characters of a text are searched for periods. */
const PERIOD_SEARCH_LENGTH = 10_000;
/** Splits a long text into pieces, so that other work can run between them. */
const PIECE = /[^]{1,4000}\S{0,100}/g;

export function isSearchable({ deletedAt, status }: MemoryRecord): boolean {
  return deletedAt === null && status === 'active';
}

/** Opens a memory and finds its terms. Entries that are read with one `shared` keep one copy of their labels. */
export async function readForIndex(
  space: OpenSpace,
  record: MemoryRecord,
  { shared, withPeriods = false }: { shared: Interned; withPeriods?: boolean },
): Promise<IndexedMemory> {
  const { id, at, expiresAt, mergedInto } = record;
  const { text, name, role, title, reading, corrections = 0 } = openMemory(space, record);
  const [byAssistant, dated] = [role === 'assistant', mentionsTime(text)];
  const pieces =
    space.values.withUnlearnt(title === undefined ? text : `${title}\n${text}`).match(PIECE) ?? [];
  const terms = await mapWithPauses(pieces, (piece) => termsIn(space, record, piece));
  const entry: IndexEntry = {
    id,
    at,
    expiresAt,
    mergedInto,
    labels: shared.of(record.labels),
    privateTo: shared.of(soleReaderOf(record)),
    owner: shared.of(record.owner),
    session: shared.of(record.session),
    speaker: shared.of(byAssistant ? [] : termsOf(name ?? '')),
    byAssistant,
    characters: text.length,
    hasNumber: /(?<![_.\d])\d/.test(text),
    hasName: /[\p{Ll},] \p{Lu}\p{L}/u.test(text),
    asks: text.includes('?'),
    dated,
    told: dated && withPeriods ? periodsIn(text, at) : null,
    lasting: reading?.lasting ?? 0,
    change: reading?.change ?? 0,
    salience: reading?.salience ?? DEFAULT_SALIENCE,
    corrections,
  };
  return { entry, terms: terms.flat() };
}

export function periodsIn(text: string, at: Instant): NonNullable<IndexEntry['told']> {
  return periodsTold(text.slice(0, PERIOD_SEARCH_LENGTH), at);
}

/**
 * A name is indexed under both its token and its words, so any form of it matches. So does an ordinary word that
 * was mistaken for a name. Only the values that the record uses count, since any other may be purged before the
 * record is. A team's record about a user has no tokens to restore.
 */
function termsIn({ id, values }: OpenSpace, { owner, valueIds }: MemoryRecord, text: string): string[] {
  const tokens = owner === id ? (text.match(/\[(?:TEAM_)?PERSON_[\d.]+\]/g) ?? []) : [];
  const names = tokens
    .flatMap((token) => values.entryOf(token) ?? [])
    .filter((entry) => valueIds.includes(entry.id));
  if (names.length === 0) return termsOf(text);
  return [...termsOf(text), ...termsOf(names.map(({ spelling }) => spelling ?? '').join(' '), text)];
}

/** Unlearning a value changes the text that records show, but not their versions. This stamp changes with it. */
export function unlearningStamp({ values }: OpenSpace): string {
  return idsOf(values.unlearnt).join();
}
