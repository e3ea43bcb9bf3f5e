import { earlier, hasPassed, later, type Instant } from '../platform/time.js';
import { audienceOf, isLive, PUBLISHED, type Edge, type FactBody, type FactRecord } from './records.js';
import type { Lifetimes } from './retention.js';

/** The subject of a fact about the person whose memory it is. */
export const THE_USER = 'user';

/** The default subject of a team's fact that is not about a user. */
export const THE_TEAM = 'team';

/** A fact with its sealed part opened. */
export interface OpenFact {
  record: Omit<FactRecord, 'body' | 'expiresAt' | 'explicitExpiry'>;
  body: FactBody;
}

type Validity = Pick<Edge, 'validFrom' | 'validUntil'>;

export function holdsAt({ validFrom, validUntil }: Validity, instant: Instant): boolean {
  return validFrom <= instant && !hasPassed(validUntil, instant);
}

/** Whether two facts give different values for one predicate at some time from `now` on. */
export function contradict(a: Edge, b: Edge, now: Instant): boolean {
  const from = Math.max(a.validFrom, b.validFrom, now);
  return a.predicate === b.predicate && a.object !== b.object && holdsAt(a, from) && holdsAt(b, from);
}

/** A fact's status follows the clock, so nothing has to run when a scheduled one begins. */
export function statusOf(
  { status, edge }: Pick<FactRecord, 'status' | 'edge'>,
  now: Instant,
): 'scheduled' | 'current' | 'superseded' | 'retracted' | 'proposed' {
  if (status === 'retracted' || status === 'proposed') return status;
  if (hasPassed(edge.validUntil, Math.max(now, edge.validFrom))) return 'superseded';
  return edge.validFrom > now ? 'scheduled' : 'current';
}

/** Ends a fact at `validUntil`. Null leaves the fact open-ended. */
export function endFact(
  { record, body }: OpenFact,
  validUntil: Instant | null,
  now: Instant,
  lifetimes: Lifetimes,
): OpenFact {
  // Counted from the write at the earliest, so that imported history does not vanish on arrival.
  const historyUntil = validUntil === null ? null : Math.max(validUntil, now) + lifetimes.fact;
  return { record: { ...record, edge: { ...record.edge, validUntil } }, body: { ...body, historyUntil } };
}

/** Finds, among a subject's `others`, the fact that ended when this fact began. */
export function predecessorOf<R extends FactRecord>(
  { record, body: { supersedes } }: OpenFact,
  others: readonly R[],
  now: Instant,
): R | undefined {
  const ended = others.filter(
    (other) =>
      other.id !== record.id &&
      other.edge.predicate === record.edge.predicate &&
      audienceOf(other) === audienceOf(record) &&
      PUBLISHED.includes(other.status) &&
      isLive(other, now) &&
      other.edge.validUntil === record.edge.validFrom,
  );
  // If the replaced fact has been retracted, an earlier fact has taken its place.
  return ended.find(({ id }) => id === supersedes) ?? (supersedes === null ? undefined : ended.at(-1));
}

/**
 * A fact expires at the earliest of three times: when its last source is forgotten, at the expiry that callers
 * asked for, and at the end of its retention as history.
 */
export function expiryOf({ record, body }: OpenFact): Pick<FactRecord, 'expiresAt' | 'explicitExpiry'> {
  const supported = body.standalone
    ? null
    : record.sources.map((source) => source.expiresAt).reduce(later, 0);
  const requested = earlier(supported, body.keepUntil);
  const expiresAt = earlier(requested, body.historyUntil);
  return { expiresAt, explicitExpiry: requested !== null && expiresAt === requested };
}
