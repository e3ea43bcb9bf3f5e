import type { Blind, MaskedText, Sealed, SpaceId } from './brands.js';
import type { JsonObject } from './json.js';
import type { MemoryRetention, Retention } from './retention.js';
import { hasPassed, type Instant } from './time.js';

export const WRITTEN_KINDS = ['message', 'event', 'note', 'procedure'] as const;
/** Only memveil itself writes a summary. */
export const MEMORY_KINDS = [...WRITTEN_KINDS, 'summary'] as const;
export type MemoryKind = (typeof MEMORY_KINDS)[number];

export const ROLES = ['user', 'assistant', 'system', 'developer', 'tool', 'function'] as const;
export type Role = (typeof ROLES)[number];

export type RecordStatus = 'active' | 'proposed' | 'disputed' | 'retracted';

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
  /** Set when the source was given an explicit expiry: then its support ends with it. */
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

interface Common {
  id: string;
  /** The space whose key seals the record. */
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
  body: Sealed;
}

export type MemoryRecord = Common & { kind: MemoryKind; retention: MemoryRetention; edge: null };
export type FactRecord = Common & { kind: 'fact'; edge: Edge };
export type LedgerRecord = MemoryRecord | FactRecord;

/** A record with its place in the space: `seq` is the version that created it, `version` its last change. */
export type Stored<R extends LedgerRecord = LedgerRecord> = R & { seq: number; version: number };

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
}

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
  /** The caller's own ids of the sources, by memory id. */
  sourceIds: Record<string, string | null>;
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
  return record.kind !== 'fact';
}

/** Neither deleted nor expired, whether or not the sweeper has run. */
export function isLive(record: LedgerRecord, now: Instant): boolean {
  return record.deletedAt === null && !hasPassed(record.expiresAt, now);
}

/** Who reads, and when. */
export interface Reader {
  agent: Blind;
  now: Instant;
}

/** The ledger's last word: every record passes here before it is returned to an agent. */
export function isVisible(record: LedgerRecord, { agent, now }: Reader): boolean {
  const published = record.status === 'active' || record.status === 'disputed';
  return isLive(record, now) && published && (!record.private || record.agent === agent);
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
