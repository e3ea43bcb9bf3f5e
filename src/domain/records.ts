import type { JsonObject } from '../platform/json.js';
import { hasPassed, type Instant } from '../platform/time.js';
import type { Blind, MaskedText, Sealed, SpaceId } from './brands.js';
import type { MemoryRetention, Retention } from './retention.js';
import type { Role } from './roles.js';
import type { WorkBodies } from './work.js';

export const WRITTEN_KINDS = ['message', 'event', 'note', 'procedure'] as const;
/** Only memveil itself writes a summary or an insight. */
export const MEMORY_KINDS = [...WRITTEN_KINDS, 'summary', 'insight'] as const;
export type MemoryKind = (typeof MEMORY_KINDS)[number];

/** The kinds that make up a session. After its messages age out, the session's summary stands for them. */
export const SESSION_KINDS = [...WRITTEN_KINDS, 'summary'] as const;

/** Records that serve agents' work, and are never searched. A digest is a session's rolling summary. */
export type WorkKind = keyof WorkBodies;

/** Only a memory is stored as `superseded`, by a later version. For a fact, `statusOf` derives that status. */
export const RECORD_STATUSES = ['active', 'proposed', 'disputed', 'retracted', 'superseded'] as const;
export type RecordStatus = (typeof RECORD_STATUSES)[number];

/** The statuses of the records that recall may return. */
export const PUBLISHED: readonly RecordStatus[] = ['active', 'disputed'];
export const WITH_EARLIER_VERSIONS: readonly RecordStatus[] = [...PUBLISHED, 'superseded'];

/** The indexes that are derived from the ledger. */
export const INDEXES = ['graph', 'vector'] as const;
export type IndexName = (typeof INDEXES)[number];

/**
 * What a derived record keeps of a source. The stub outlives a source that ages out, so deletion can still follow
 * the link.
 */
export interface SourceStub {
  id: string;
  at: Instant;
  labels: Blind[];
  /** A keyed hash of the source's text, to recognise the same words under another id. */
  digest: Blind;
  /**
   * When the source stops supporting the record. Set only by an explicit expiry, or a policy limit on its
   * category.
   */
  expiresAt: Instant | null;
}

/** A fact as the graph sees it. */
export interface Edge {
  subject: Blind;
  predicate: Blind;
  object: Blind;
  validFrom: Instant;
  validUntil: Instant | null;
}

export interface RecordFields {
  id: string;
  /** The space whose key seals the record. For a team's record about a user, this is the user's space. */
  owner: SpaceId;
  status: RecordStatus;
  retention: Retention;
  /** When the memory was said, or the fact was last confirmed. */
  at: Instant;
  createdAt: Instant;
  expiresAt: Instant | null;
  /** The caller asked for the expiry, which makes it a request to forget. */
  explicitExpiry: boolean;
  /** A deleted record is hidden at once, and stays only until it is purged. */
  deletedAt: Instant | null;
  /** Only the agent that wrote it may read it. */
  private: boolean;
  session: Blind | null;
  agent: Blind;
  /** Keyed hashes of everything that a filter can match: session, agent, kind, tags and metadata. */
  labels: Blind[];
  /** A keyed hash of the caller's session and source id. Unique in the space. */
  sourceKey: Blind | null;
  /** The vault entries whose tokens the record uses. */
  valueIds: string[];
  /** One id for each passage. The ids are not sealed, so vectors can be deleted after the key is destroyed. */
  vectorIds: string[];
  sources: SourceStub[];
  /** The id of the memory that this duplicate was merged into. */
  mergedInto: string | null;
  body: Sealed;
}

export type MemoryRecord = RecordFields & { kind: MemoryKind; retention: MemoryRetention; edge: null };
export type FactRecord = RecordFields & { kind: 'fact'; edge: Edge };
export type WorkRecord<Kind extends WorkKind = WorkKind> = RecordFields & { kind: Kind; edge: null };
export type LedgerRecord = MemoryRecord | FactRecord | WorkRecord;

/** A committed record. `seq` is the space's version at its creation, and `version` at its last change. */
export type Stored<R extends LedgerRecord = LedgerRecord> = R & { seq: number; version: number };

/** Whether the record was read from the ledger, so that putting it changes an earlier one. */
export function isStored(record: LedgerRecord): record is Stored {
  return 'seq' in record;
}

/** The heads' scores for a message. */
export interface HeadScores {
  /** The probability that a later query needs the message. */
  salience: number;
  /** The probability that the message says something lasting about its speaker. */
  lasting: number;
  /** The probability that the message corrects or replaces something said earlier. */
  change: number;
  /** Set if the message may state a standing need, such as an allergy. `passage` is the index of the passage. */
  standing?: { predicate: string; passage: number } | undefined;
}

/** What is sealed in a memory. */
export interface MemoryBody {
  text: MaskedText;
  role: Role;
  name: MaskedText | null;
  sessionId: string | null;
  sourceId: string | null;
  agent: string;
  tags: MaskedText[];
  metadata: JsonObject;
  /** Memories with the same kind and title are versions of one document. */
  title?: MaskedText;
  series?: Blind;
  version?: number;
  document?: { version: string; checkedAt: Instant };
  /** For an event, the ids of the records that led to it. */
  causes?: string[];
  /** The writer had no right to write facts, so no facts are ever extracted from this memory. */
  statesNoFacts?: true;
  /** How many times the text has been corrected. Slow work on a text checks this before it commits. */
  corrections?: number;
  /** Derived from the text, and absent where no encoder ran. */
  reading?: HeadScores;
}

/** How a dispute ended. */
export interface Resolution {
  /** The id of the fact that won. */
  winner: string;
  rule: ConflictRule;
  /** The agent that decided, or null if a rule did. */
  agent: string | null;
  reason: MaskedText | null;
  at: Instant;
}

export const CONFLICT_RULES = ['manual', 'newest', 'most_confident', 'trusted_agent'] as const;
export type ConflictRule = (typeof CONFLICT_RULES)[number];

/** What is sealed in a fact. */
export interface FactBody {
  subject: MaskedText;
  predicate: MaskedText;
  value: MaskedText;
  /** When the value is a relative or a pet: the subject of their own facts, such as "dog 2". */
  entity: string | null;
  /** The sort of device or vehicle that the value is. */
  topic: string | null;
  /** For a fact about "the user" from a named speaker, the entity key of that name. */
  speaker: Blind | null;
  authoritative: boolean;
  /** The latest time at which the fact was stated to be true. */
  assertedAt: Instant;
  retraction: { reason: MaskedText; at: Instant } | null;
  confidence: number;
  supersedes: string | null;
  agent: string;
  /** In a team, the agents that have stated the fact and not contradicted it since. */
  backers?: string[];
  resolution?: Resolution;
  /** The caller's own ids of the sources, by memory id. */
  sourceIds: Record<string, string | null>;
  /** The fact was extracted from messages, and never stated through the API. Absent in format version 1. */
  onlyRead?: boolean;
  /** Set once the fact has been stated with no source, so that it stands without one. */
  standalone: boolean;
  /** The expiry that callers asked for when they stated the fact. */
  keepUntil: Instant | null;
  /** When a superseded fact's retention as history ends. */
  historyUntil: Instant | null;
}

export function isFact<R extends LedgerRecord>(record: R): record is R & FactRecord {
  return record.kind === 'fact';
}

export function isMemory<R extends LedgerRecord>(record: R): record is R & MemoryRecord {
  return MEMORY_KINDS.some((kind) => kind === record.kind);
}

export function ofKind<Kind extends WorkKind>(kind: Kind) {
  return <R extends LedgerRecord>(record: R): record is R & WorkRecord<Kind> => record.kind === kind;
}

/** Neither deleted nor expired, whether or not the sweeper has run. */
export function isLive(record: LedgerRecord, now: Instant): boolean {
  return record.deletedAt === null && !hasPassed(record.expiresAt, now);
}

/** Who reads, and when. */
export interface Reader {
  agent: Blind;
  now: Instant;
  /** Set when a user-bound credential reads a team. Records of any other owner are hidden. */
  owners?: readonly SpaceId[] | undefined;
}

/** Whether the reader has access to a record, regardless of its status and expiry. */
export function isFor(record: LedgerRecord, { agent, owners }: Reader): boolean {
  return (!record.private || record.agent === agent) && (owners?.includes(record.owner) ?? true);
}

/** The final check. Every record must pass it before it is returned to an agent. */
export function isVisible(record: LedgerRecord, reader: Reader, statuses = PUBLISHED): boolean {
  return isLive(record, reader.now) && statuses.includes(record.status) && isFor(record, reader);
}

/** The agent that alone may read a record, or null if all may. */
export function soleReaderOf(record: Pick<RecordFields, 'private' | 'agent'>): Blind | null {
  return record.private ? record.agent : null;
}

/**
 * Only records with the same audience may replace each other. Otherwise a private record would reveal itself by
 * ending a shared one.
 */
export function audienceOf(record: Pick<RecordFields, 'owner' | 'private' | 'agent'>): string {
  return record.private ? `${record.owner} ${record.agent}` : record.owner;
}

/** Narrows a search or a list. A record must carry every label; `after` is inclusive and `before` is not. */
export interface RecordFilter {
  labels: readonly Blind[];
  after?: Instant | undefined;
  before?: Instant | undefined;
}

export function matches(item: { at: Instant; labels: readonly Blind[] }, filter: RecordFilter): boolean {
  if (filter.after !== undefined && item.at < filter.after) return false;
  if (filter.before !== undefined && item.at >= filter.before) return false;
  return filter.labels.length === 0 || filter.labels.every((label) => item.labels.includes(label));
}

/** A fact passes a filter if the fact itself or any of its sources does. */
export function factMatches(fact: FactRecord, filter: RecordFilter): boolean {
  return [fact, ...fact.sources].some((item) => matches(item, filter));
}

/** Facts are extracted only from a user's own messages and notes, and not from documents. */
export function statesFacts({
  record,
  body,
}: {
  record: Pick<MemoryRecord, 'kind'>;
  body: MemoryBody;
}): boolean {
  if (body.statesNoFacts || body.title !== undefined || body.document !== undefined) return false;
  return body.role === 'user' && (record.kind === 'message' || record.kind === 'note');
}

export interface OpenMemory {
  record: MemoryRecord;
  body: MemoryBody;
}
