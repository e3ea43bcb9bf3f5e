import type { DeletionRequest } from '../../contract/compliance/deletions.js';
import type { TokenEntry } from '../../detect/known-values/entry.js';
import type { Blind } from '../../domain/brands.js';
import { isFact, matches, type LedgerRecord, type RecordFilter } from '../../domain/records.js';
import { MemveilError } from '../../platform/errors.js';
import { pause } from '../../platform/pause.js';
import { textsOf } from '../../records/kinds.js';
import type { Ledger } from '../../stores/ledger/port.js';
import { openFact } from '../../vault/bodies.js';
import { categoryLabel } from '../../vault/categories.js';
import { blindFilter } from '../../vault/labels.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { maskKnown, valueIdsIn } from '../../vault/tokens/masking.js';
import { asStructure } from '../../vault/tokens/structure.js';

export interface Selection {
  /** The ids of records, and of sources that have aged out. */
  ids: string[];
  /** Some matching records were deleted earlier, and are not purged yet. */
  awaitsPurge: boolean;
  /** Every spelling of the value that was named. */
  values: TokenEntry[];
}

const PAGE = 200;
/** A caller who asks to delete a value is sure that it is personal, even if detection was not. */
const ANY_VALUE = { evenUnsure: true };

/**
 * Finds the records that match all of a request's selectors. `session` is the blind label of its `sessionId`.
 */
export async function selectForDeletion(
  ledger: Ledger,
  space: OpenSpace,
  request: DeletionRequest,
  session: Blind | null,
): Promise<Selection> {
  const { tag, value, category } = request;
  const common = blindFilter(space, { ...request, tags: tag === undefined ? [] : [tag] }, session);
  // A team's record about a user can contain a value only as plain text, written before the user's vault knew
  // it.
  const known = { ...space, values: space.owner.values };
  const values = value === undefined ? [] : spellingsOf(known, value);
  const valueIds = new Set(values.map(({ id }) => id));

  const [ids, hidden] = [new Set<string>(), new Set<string>()];
  const aboutOne = space.owner.id === space.id ? undefined : space.owner.id;
  for await (const page of ledger.records.pages(space.id, PAGE, aboutOne)) {
    for (const record of await space.records.admit(page)) {
      await pause();
      if (value !== undefined && !containsAny(known, record, valueIds)) continue;
      const filter = category
        ? withLabel(common, categoryLabel(space.records.ownerOf(record).cipher, category))
        : common;
      const found = record.deletedAt === null ? ids : hidden;
      const sources = record.sources.filter((stub) => matches(stub, filter));
      if (value === undefined) for (const { id } of sources) found.add(id);
      const isMeant =
        value === undefined
          ? matches(record, filter) && isOwnWrite(space, record, filter)
          : matches(record, filter) || (sources.length > 0 && sources.length === record.sources.length);
      if (isMeant) found.add(record.id);
    }
  }
  return { ids: [...ids], awaitsPurge: hidden.size > 0, values: aboutOne === undefined ? values : [] };
}

function withLabel(filter: RecordFilter, label: Blind): RecordFilter {
  return { ...filter, labels: [...filter.labels, label] };
}

/**
 * Whether a record is selected directly. A fact that a caller stated is. A fact that was read from messages
 * is left to the cascade, which deletes it with its last source.
 */
function isOwnWrite(space: OpenSpace, record: LedgerRecord, filter: RecordFilter): boolean {
  if (!isFact(record) || openFact(space, record).body.standalone) return true;
  return filter.labels.length > 0 && !record.sources.some(({ labels }) => labels.includes(record.agent));
}

/** Every spelling of the value that `text` names. `text` is one of the spellings, or the token. */
function spellingsOf(space: OpenSpace, text: string): TokenEntry[] {
  const { values } = space;
  const known = values.entries.filter(({ spelling }) => spelling !== null);
  const named =
    known.find(({ spelling }) => spelling === text) ??
    values.entryOf(maskKnown(text.trim(), space, ANY_VALUE));
  const spellings = known.filter(
    ({ token }) => token.type === named?.token.type && token.number === named.token.number,
  );
  if (spellings.length > 0) return spellings;
  const reason =
    'The vault has no such value. Give one of its spellings or its token, as the export lists them.';
  throw new MemveilError('not_found', reason, { field: 'value' });
}

/** Also finds a value as plain text, in records that were written before the vault knew it. */
function containsAny(space: OpenSpace, record: LedgerRecord, valueIds: ReadonlySet<string>): boolean {
  if (record.valueIds.some((id) => valueIds.has(id))) return true;
  const masked = textsOf(space, record).map(
    (text) =>
      (isFact(record) ? asStructure(space.policy, text) : undefined) ?? maskKnown(text, space, ANY_VALUE),
  );
  return valueIdsIn(masked, space.values).some((id) => valueIds.has(id));
}
