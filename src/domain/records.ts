import type { JsonObject } from '../platform/json.js';
import { hasPassed, type Instant } from '../platform/time.js';
import type { Blind, MaskedText, Sealed, SpaceId } from './brands.js';
import type { MemoryRetention, Retention } from './retention.js';

export const WRITTEN_KINDS = ['message', 'event', 'note', 'procedure'] as const;
/** Only memveil itself writes a summary or an insight. */
export const MEMORY_KINDS = [...WRITTEN_KINDS, 'summary', 'insight'] as const;
export type MemoryKind = (typeof MEMORY_KINDS)[number];

/** What a session is made of. Once that has aged out, its summary stands for it. */
export const SESSION_KINDS = [...WRITTEN_KINDS, 'summary'] as const;

/** Records that serve agents' work, and are never searched. A digest is a session's rolling summary. */
export type WorkKind = 'digest' | 'task' | 'relay' | 'decision';

export const ROLES = ['user', 'assistant', 'system', 'developer', 'tool', 'function'] as const;
export type Role = (typeof ROLES)[number];

/** Only a memory is stored as `superseded`, by a later version. A fact's timeline says that of it. */
export const RECORD_STATUSES = ['active', 'proposed', 'disputed', 'retracted', 'superseded'] as const;
export type RecordStatus = (typeof RECORD_STATUSES)[number];

/** What recall may return. */
export const PUBLISHED: readonly RecordStatus[] = ['active', 'disputed'];
export const WITH_EARLIER_VERSIONS: readonly RecordStatus[] = [...PUBLISHED, 'superseded'];

/** The indexes that are derived from the ledger. */
export const INDEXES = ['graph', 'vector'] as const;
export type IndexName = (typeof INDEXES)[number];

/** What a derived record remembers of a source. It outlives a source that ages out, so deletion can still follow it. */
export interface SourceStub {
  id: string;
  at: Instant;
  labels: Blind[];
  /** A keyed hash of its text, by which the same words are known again under another id. */
  digest: Blind;
  /** Set when the source was given an explicit expiry, or the policy limits its category: then its support ends. */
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
  /** The space whose key seals the record: its own, or for a team's record about a user that user's. */
  owner: SpaceId;
  status: RecordStatus;
  retention: Retention;
  /** When it was said, or for a fact last confirmed. */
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
  /** All that a filter can ask for: session, agent, kind, tags and metadata. */
  labels: Blind[];
  /** Unique in the space: the caller's session and source id. */
  sourceKey: Blind | null;
  /** The vault entries whose tokens the record uses. */
  valueIds: string[];
  /** One for each passage. Unsealed, so that vectors can be deleted after the key is gone. */
  vectorIds: string[];
  sources: SourceStub[];
  /** The memory that stands for this one, which says the same. */
  mergedInto: string | null;
  body: Sealed;
}

export type MemoryRecord = RecordFields & { kind: MemoryKind; retention: MemoryRetention; edge: null };
export type FactRecord = RecordFields & { kind: 'fact'; edge: Edge };
export type WorkRecord<Kind extends WorkKind = WorkKind> = RecordFields & { kind: Kind; edge: null };
export type LedgerRecord = MemoryRecord | FactRecord | WorkRecord;

/** A record with its place in the space: `seq` is the version that created it, `version` its last change. */
export type Stored<R extends LedgerRecord = LedgerRecord> = R & { seq: number; version: number };

/** What the heads read in a message. */
export interface HeadScores {
  /** How probable it is that it will be asked for. */
  salience: number;
  /** How probable it is that the message says something lasting of its speaker. */
  lasting: number;
  /** How probable it is that it corrects or replaces something said earlier. */
  change: number;
  /** What it says that an agent may have to respect always, and in which of its passages. */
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
  /** Memories of one kind and title are versions of one thing. */
  title?: MaskedText;
  series?: Blind;
  version?: number;
  document?: { version: string; checkedAt: Instant };
  /** For an event, the ids of what led to it. */
  causes?: string[];
  /** Its writer had no right to write facts, so none are ever read from it. */
  statesNoFacts?: true;
  /** Derived from the text, and absent where no encoder ran. */
  reading?: HeadScores;
}

/** How a dispute ended. */
export interface Resolution {
  /** The id of the fact that won. */
  winner: string;
  rule: ConflictRule;
  /** Who decided, where no rule did. */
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
  /** What sort of device or vehicle the value is. */
  topic: string | null;
  /** For a fact about "the user" from a named speaker, the entity key of that name. */
  speaker: Blind | null;
  authoritative: boolean;
  /** The latest time for which it was stated to hold. */
  assertedAt: Instant;
  retraction: { reason: MaskedText; at: Instant } | null;
  confidence: number;
  supersedes: string | null;
  agent: string;
  /** In a team, the agents that have stated it and not contradicted it since. */
  backers?: string[];
  resolution?: Resolution;
  /** The caller's own ids of the sources, by memory id. */
  sourceIds: Record<string, string | null>;
  /** It was read from messages, and never stated through the API. Facts of format version 1 do not say. */
  onlyRead?: boolean;
  /** Set once the fact has been stated with no source, so that it stands without one. */
  standalone: boolean;
  /** The end that its statements asked for. */
  keepUntil: Instant | null;
  /** How long it is kept once superseded. */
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
  /** In a team, for a credential that is bound to a user: the team and that user. Other owners' records are hidden. */
  owners?: readonly SpaceId[] | undefined;
}

/** Whether a record is for this reader, whatever its status and age. */
export function isFor(record: LedgerRecord, { agent, owners }: Reader): boolean {
  return (!record.private || record.agent === agent) && (owners?.includes(record.owner) ?? true);
}

/** The ledger's last word: every record passes here before it is returned to an agent. */
export function isVisible(record: LedgerRecord, reader: Reader, statuses = PUBLISHED): boolean {
  return isLive(record, reader.now) && statuses.includes(record.status) && isFor(record, reader);
}

/** The agent that alone may read a record, or null if all may. */
export function soleReaderOf(record: Pick<RecordFields, 'private' | 'agent'>): Blind | null {
  return record.private ? record.agent : null;
}

/** Only records with the same readers may replace one another, or a private one would show by what it ends. */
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

/** A fact passes a filter by itself, or by any memory that it came from. */
export function factMatches(fact: FactRecord, filter: RecordFilter): boolean {
  return [fact, ...fact.sources].some((item) => matches(item, filter));
}

/** Only a user's own words state facts: not the assistant's, not a tool's, not an event, and not a document. */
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
