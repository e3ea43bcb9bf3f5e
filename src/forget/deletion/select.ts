import type { DeletionRequest } from '../../contract/compliance/deletions.js';
import type { TokenEntry } from '../../detect/known-values/entry.js';
import type { Blind } from '../../domain/brands.js';
import { isFact, matches, type LedgerRecord, type RecordFilter } from '../../domain/records.js';
import { MemveilError } from '../../platform/errors.js';
import { pause } from '../../platform/pause.js';
import type { Instant } from '../../platform/time.js';
import { textsOf } from '../../records/kinds.js';
import type { Ledger } from '../../stores/ledger/port.js';
import { openFact } from '../../vault/bodies.js';
import { categoryLabel } from '../../vault/categories.js';
import { blindFilter } from '../../vault/labels.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { maskKnown, valueIdsIn } from '../../vault/tokens/masking.js';
import { asStructure } from '../../vault/tokens/structure.js';

/** A record must match all that is given. */
export interface Selector extends Pick<DeletionRequest, 'after' | 'before' | 'agent' | 'tag' | 'category'> {
  /** The blind label of a session. */
  session?: Blind | null;
  /** The owner's vault entries for every spelling of one value. */
  valueIds?: readonly string[] | undefined;
  /** In a team, spares the records that are about a user. */
  ownOnly?: boolean;
  /** Spares the records that were written after this time. */
  writtenBy?: Instant;
}

export interface Selection {
  /** The ids of records, and of sources that have aged out. */
  ids: string[];
  /** The ids of matching records that were deleted earlier, and may not be purged yet. */
  hidden: string[];
}

const PAGE = 200;
/** A caller who asks to delete a value is sure that it is personal, even if detection was not. */
const ANY_VALUE = { evenUnsure: true };

export async function selectForDeletion(
  ledger: Ledger,
  space: OpenSpace,
  selector: Selector,
): Promise<Selection> {
  const { after, before, agent, tag, category, session = null, writtenBy = Infinity } = selector;
  const common = blindFilter(space, { after, before, agent, tags: tag === undefined ? [] : [tag] }, session);
  // A team's record about a user can contain a value only as plain text, written before the user's vault knew
  // it.
  const known = { ...space, values: space.owner.values };
  const valueIds = selector.valueIds && new Set(selector.valueIds);

  const [ids, hidden] = [new Set<string>(), new Set<string>()];
  const owner = space.owner.id === space.id && !selector.ownOnly ? undefined : space.owner.id;
  for await (const page of ledger.records.pages(space.id, PAGE, owner)) {
    for (const record of await space.records.admit(page)) {
      await pause();
      if (isWrittenAfter(record, writtenBy) || (valueIds && !containsAny(known, record, valueIds))) continue;
      const filter = category
        ? withLabel(common, categoryLabel(space.records.ownerOf(record).cipher, category))
        : common;
      const found = record.deletedAt === null ? ids : hidden;
      const sources = record.sources.filter((stub) => matches(stub, filter));
      if (!valueIds) for (const { id } of sources) found.add(id);
      const isMeant = valueIds
        ? matches(record, filter) || (sources.length > 0 && sources.length === record.sources.length)
        : matches(record, filter) && isOwnWrite(space, record, filter);
      if (isMeant) found.add(record.id);
    }
  }
  return { ids: [...ids], hidden: [...hidden] };
}

/** memveil's own prose quotes earlier messages, however new it is. */
function isWrittenAfter({ kind, createdAt }: LedgerRecord, time: Instant): boolean {
  return createdAt > time && !['summary', 'insight', 'digest'].includes(kind);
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
export function spellingsOf({ owner: { values }, policy }: OpenSpace, text: string): TokenEntry[] {
  const known = values.entries.filter(({ spelling }) => spelling !== null);
  const named =
    known.find(({ spelling }) => spelling === text) ??
    values.entryOf(maskKnown(text.trim(), { values, policy }, ANY_VALUE));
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
