import { placeFor } from '../auth/permissions.js';
import type { Page, WhereQuery } from '../contract/common.js';
import { partyOf, type Caller, type Place, type TeamRight } from '../domain/access.js';
import type { AuditAction } from '../domain/audit-actions.js';
import { eventsOfRead } from '../domain/audit.js';
import type { Blind, SpaceId } from '../domain/brands.js';
import { EMPTY_PAGE, readCursor, takePage } from '../domain/paging.js';
import {
  isVisible,
  ofKind,
  type LedgerRecord,
  type Reader,
  type RecordStatus,
  type Stored,
  type WorkKind,
  type WorkRecord,
} from '../domain/records.js';
import type { WorkBodies } from '../domain/work.js';
import { MemveilError } from '../platform/errors.js';
import type { Services } from '../services.js';
import type { RecordQuery } from '../stores/ledger/port.js';
import { openWork } from '../vault/bodies.js';
import { readableBy, readerOf } from '../vault/labels.js';
import type { OpenSpace } from '../vault/spaces.js';
import { mayReveal, type View } from './view.js';

type ReadRequest = WhereQuery & { reveal?: boolean | undefined };

/** One caller's read of one space. */
export interface SpaceRead {
  place: Place;
  view: View;
  reader: Reader;
  /**
   * Excludes the records that the caller may not read. In a team, a request that names a user gets only the
   * records about that user.
   */
  query: ReturnType<typeof readableBy>;
  /** Records the read in the audit trail. Call it before replying. */
  audit(action: AuditAction, shown: readonly { id: string; owner?: SpaceId }[]): Promise<void>;
}

/** Null when there is nothing to read: the user or the team is unknown, or is being erased. */
export async function beginRead(
  services: Services,
  caller: Caller,
  request: ReadRequest,
  right: TeamRight = 'read',
): Promise<SpaceRead | null> {
  const reveal = mayReveal(caller, request.reveal);
  const place = await placeFor(services.tenants, caller, request, right);
  const space = await services.spaces.at(place);
  if (!space) return null;
  const reader = readerOf(space, caller, services.clock());
  const aboutOne = place.team !== null && request.userId !== undefined;
  const owners = aboutOne ? [space.owner.id].filter((id) => id !== space.id) : reader.owners;
  return {
    place,
    reader,
    view: { ...space, reveal, now: reader.now },
    query: { ...readableBy(reader), owners },
    audit: (action, shown) =>
      services.audit.recordRead(eventsOfRead(caller, action, space.id, shown, reader.now), { reveal }),
  };
}

interface Listing<Row, Item> {
  action: AuditAction;
  right?: TeamRight;
  /** `page` already has the request's cursor and limit, and excludes the records that the caller may not read. */
  find(
    read: SpaceRead,
    page: Omit<RecordQuery, 'kinds'>,
  ): Promise<{ rows: Row[]; nextCursor: string | null }>;
  present(view: View, rows: Row[]): Item[] | Promise<Item[]>;
}

/** Finds one page of records, audits the read, and presents the records. An unknown user or team has an empty page. */
export async function listPage<Row extends Stored, Item>(
  services: Services,
  caller: Caller,
  request: ReadRequest & { cursor?: string | undefined; limit: number },
  listing: Listing<Row, Item>,
): Promise<Page<Item>> {
  const read = await beginRead(services, caller, request, listing.right);
  if (!read) return EMPTY_PAGE;
  const page = { ...read.query, cursor: readCursor(request.cursor), limit: request.limit };
  const { rows, nextCursor } = await listing.find(read, page);
  await read.audit(listing.action, rows);
  return { items: await listing.present(read.view, rows), nextCursor };
}

/** Names the one record that a request reads or changes. */
export interface RecordTarget<R extends LedgerRecord> {
  id: string;
  /** The record's name in a "not found" error. */
  what: string;
  is: (record: LedgerRecord) => record is R;
  statuses?: readonly RecordStatus[];
}

/** Throws "not found" unless the caller may see the record. The use case still has to audit the read. */
export async function findRecord<R extends LedgerRecord>(
  services: Services,
  caller: Caller,
  request: ReadRequest,
  { id, what, is, statuses }: RecordTarget<R>,
): Promise<{ read: SpaceRead; record: R }> {
  const read = await beginRead(services, caller, request);
  const [record] = (await read?.view.records.get([id])) ?? [];
  if (!read || !record || !isVisible(record, read.reader, statuses) || !is(record)) throw notFound(what);
  return { read, record };
}

/** A record that does not exist and somebody else's record get the same error. */
export function notFound(what: string): MemveilError {
  return new MemveilError('not_found', `This user or team has no such ${what}.`);
}

/**
 * The blind label of a request's session. A team's record about a user carries the user's label, so that
 * deleting the user's session deletes the record too.
 */
export function sessionIn(
  { tenants }: Services,
  place: Place,
  sessionId: string | undefined,
): Promise<Blind | null> {
  return tenants.session(partyOf(place), sessionId);
}

/** A full page of one kind of record, newest first, filtered by a test on the opened body. */
export async function pageWhere<Kind extends WorkKind>(
  space: OpenSpace,
  query: Omit<RecordQuery, 'kinds'>,
  kind: Kind,
  passes: (body: WorkBodies[Kind]) => boolean,
): Promise<{ rows: Stored<WorkRecord<Kind>>[]; nextCursor: string | null }> {
  const found: Stored<WorkRecord<Kind>>[] = [];
  for await (const page of space.records.pages({
    ...query,
    kinds: [kind],
    newestFirst: true,
    limit: Math.max(query.limit + 1, 100),
  })) {
    found.push(...page.filter(ofKind(kind)).filter((record) => passes(openWork<Kind>(space, record))));
    if (found.length > query.limit) break;
  }
  return takePage(found, query.limit);
}
