import type { Memory } from '../contract/memories.js';
import type { Blind } from '../domain/brands.js';
import { isLive, isMemory, SESSION_KINDS } from '../domain/records.js';
import { ifDown } from '../platform/errors.js';
import { idsOf } from '../platform/lists.js';
import { fromIso, MINUTE, type Instant } from '../platform/time.js';
import { presentDigest } from '../records/kinds/digest.js';
import { presentMemories } from '../records/kinds/memory.js';
import type { Services } from '../services.js';
import { openWork } from '../vault/bodies.js';
import { readableBy, readerOf } from '../vault/labels.js';
import type { OpenSpace } from '../vault/spaces.js';
import { digestOf, maySummarise } from './digest.js';

export const WINDOW_SIZE = 10;

const CACHE_LIFETIME = 10 * MINUTE;

export interface InSession {
  space: OpenSpace;
  session: Blind;
  /** The agent that reads. */
  agent: string;
}

/** A session's working memory, as one agent sees it. */
interface Contents {
  /** The last messages, oldest first. */
  messages: Memory[];
  summary: { id: string; text: string; expiresAt: Instant | null } | null;
  /** The ids of the messages that the digest does not cover yet. */
  unsummarised: string[];
  endedAt: Instant | null;
}

export interface Window extends Contents, InSession {
  cacheFailed: boolean;
}

/** Valid for one version of the space and until its first expiry, so replicas need no invalidation. */
interface Cached {
  version: number;
  until: Instant;
  contents: Contents;
}

/** Reads from the cache, or else from the ledger. A revealed window is never cached. */
export async function readWindow(
  services: Services,
  where: InSession,
  { reveal = false } = {},
): Promise<Window> {
  if (reveal) return { ...where, ...(await fromLedger(services, where, reveal)), cacheFailed: false };
  const cached = await fromCache(services, where).catch(ifDown(undefined));
  if (cached) return { ...where, ...cached, cacheFailed: false };
  const contents = await fromLedger(services, where, reveal);
  const isEmpty = contents.messages.length === 0;
  const cacheFailed = cached === undefined || !(isEmpty || (await cacheWindow(services, where, contents)));
  return { ...where, ...contents, cacheFailed };
}

/** Returns false if the cache is down. */
export async function cacheWindow(
  { stores, clock }: Services,
  where: InSession,
  contents: Contents,
): Promise<boolean> {
  const { space } = where;
  const now = clock();
  const ends = [
    ...contents.messages.map(({ expiresAt }) => fromIso(expiresAt ?? undefined)),
    contents.summary?.expiresAt,
  ];
  const until = Math.min(now + CACHE_LIFETIME, ...ends.map((end) => end ?? Infinity));
  if (until <= now) return true;
  const key = keyOf(where);
  const sealed = space.cipher.seal(`window:${key}`, {
    version: space.version,
    until,
    contents,
  } satisfies Cached);
  return stores.cache.set(space, key, sealed, until - now).then(() => true, ifDown(false));
}

/** The records that a window shows, for the audit trail. */
export function shownIn({ messages, summary }: Window): { id: string }[] {
  return summary ? [...messages, summary] : messages;
}

const keyOf = ({ space, session, agent }: InSession): Blind => space.cipher.blind('window', session, agent);

async function fromCache({ stores, clock }: Services, where: InSession): Promise<Contents | null> {
  const { space } = where;
  const key = keyOf(where);
  const sealed = await stores.cache.get(space.id, key);
  const cached = sealed && (space.cipher.open(`window:${key}`, sealed) as Cached);
  return cached && cached.version === space.version && cached.until > clock() ? cached.contents : null;
}

async function fromLedger(
  { stores, clock }: Services,
  { space, session, agent }: InSession,
  reveal: boolean,
): Promise<Contents> {
  const now = clock();
  const view = { ...space, reveal, now };
  const readable = readableBy(readerOf(space, { agent, user: null }, now));
  const found = await space.records.list({
    ...readable,
    kinds: SESSION_KINDS,
    session,
    newestFirst: true,
    limit: WINDOW_SIZE,
  });
  const records = found.filter(isMemory).toReversed();
  if (records.length === 0) return { messages: [], summary: null, unsummarised: [], endedAt: null };

  const stored = await digestOf(space, session);
  const digest = stored && isLive(stored, now) ? stored : undefined;
  const through = digest ? openWork(space, digest).through : 0;
  return {
    messages: await presentMemories(view, records),
    summary: digest
      ? { id: digest.id, text: presentDigest(view, digest), expiresAt: digest.expiresAt }
      : null,
    unsummarised: idsOf(records.filter((record) => record.seq > through && maySummarise(record))),
    endedAt: await stores.ledger.sessions.endedAt(space.id, session),
  };
}
