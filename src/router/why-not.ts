/** Follows one record through a recall, and names the first step that dropped it. */
import type { RecallRequest, WhyNot } from '../contract/recall.js';
import type { Caller } from '../domain/access.js';
import type { AuditAction } from '../domain/audit-actions.js';
import { holdsAt } from '../domain/facts.js';
import {
  factMatches,
  isFact,
  isFor,
  isLive,
  isMemory,
  matches,
  PUBLISHED,
  type Stored,
} from '../domain/records.js';
import type { Instant } from '../platform/time.js';
import type { Services } from '../services.js';
import { readerOf } from '../vault/labels.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { Presented } from './present-recall.js';
import type { Scope } from './scope.js';
import type { Place } from './search/history.js';
import type { SearchResults } from './search/search-spaces.js';

interface Recalled {
  scope: Scope;
  found: SearchResults;
  presented: Presented;
  now: Instant;
}

type Verdict = [reason: WhyNot['reason'], detail: string];

const DELETIONS: readonly AuditAction[] = ['memory.delete', 'fact.delete', 'deletion', 'proposal.reject'];

const EXPIRED: Verdict = ['expired', 'It has expired. Nothing is recalled after its expiry.'];
const DELETED: Verdict = ['deleted', 'It was deleted, or what it came from was.'];
const NOT_FOUND: Verdict = [
  'not_found',
  'This user and team have no such memory or fact, or it is private to another agent.',
];

export async function whyNot(
  services: Services,
  caller: Caller,
  request: RecallRequest,
  recalled: Recalled,
): Promise<WhyNot | undefined> {
  const id = request.whyNot?.toLowerCase();
  if (id === undefined) return undefined;
  const place = recalled.found.placeOf(id);
  const [reason, detail] = await verdictOn(services, caller, { ...request, id, place }, recalled);
  const ranking = reason === 'not_found' ? undefined : place;
  return { id, reason, detail, rank: ranking?.rank, score: ranking?.score };
}

type Asked = RecallRequest & { id: string; place: Place | undefined };

async function verdictOn(
  services: Services,
  caller: Caller,
  asked: Asked,
  recalled: Recalled,
): Promise<Verdict> {
  const [{ id }, { scope, presented, now }] = [asked, recalled];
  if (presented.used.includes(id)) return ['recalled', 'It is in the context.'];
  const spaces = [scope.own, scope.team].filter((space) => space !== null);
  for (const space of spaces) {
    const [record] = await space.records.get([id]);
    if (!record) continue;
    if (!isFor(record, readerOf(space, caller, now)) || !(isMemory(record) || isFact(record)))
      return NOT_FOUND;
    if (!isLive(record, now)) return record.deletedAt === null ? EXPIRED : DELETED;
    return (await beforeRanking(services, space, record, asked, recalled)) ?? afterRanking(asked, presented);
  }
  if (scope.restricted)
    return ['restricted', "The user's processing is restricted, so their memory was not read."];
  return fateOfPurged(services, spaces, id);
}

/** A purged record leaves only its id in the audit trail. It expired unless somebody deleted it first. */
async function fateOfPurged(
  { stores }: Services,
  spaces: readonly OpenSpace[],
  id: string,
): Promise<Verdict> {
  for (const { tenant, id: space } of spaces) {
    const query = { space, record: id, actions: [...DELETIONS, 'purge' as const], limit: 1 };
    const [first] = await stores.ledger.audit.list(tenant, query);
    if (first) return first.action === 'purge' ? EXPIRED : DELETED;
  }
  return NOT_FOUND;
}

/** Undefined if the record reached the ranking. */
async function beforeRanking(
  { stores }: Services,
  space: OpenSpace,
  record: Stored,
  { place }: Asked,
  { found }: Recalled,
): Promise<Verdict | undefined> {
  if (record.status === 'proposed') return ['not_current', 'It is a proposal that nobody has accepted yet.'];
  if (record.status === 'retracted') return ['not_current', 'It was retracted.'];
  if (!PUBLISHED.includes(record.status)) return ['not_current', 'A later version has replaced it.'];
  if (place) return undefined;

  const search = found.searches.find((other) => other.space.id === space.id);
  if (!search)
    return [
      'routed_past',
      'The query seemed to need no memory, so nothing was searched. Choose a route with `intent`.',
    ];
  if (isFact(record) && !holdsAt(record.edge, search.validAt))
    return [
      'not_current',
      'The fact was not true at the time that was asked about. Ask for another time with `asOf`.',
    ];
  if (isFact(record) && !search.asksFacts)
    return [
      'routed_past',
      'The query was routed to history, so facts were not searched. Choose the route with `intent`.',
    ];
  if (!(isFact(record) ? factMatches(record, search.filter) : matches(record, search.filter)))
    return ['filtered', 'The filter excludes it.'];
  if (search.query.earlier.has(record.id))
    return ['redundant', 'It is one of the last turns of the session, and was read as a part of the query.'];

  const index = isFact(record) ? 'graph' : 'vector';
  const waiting = await stores.ledger.outbox.waiting(space.id, [record.id]);
  if (found.degraded.has(index) && (waiting.includes(index) || !found.searched.has(index)))
    return ['not_indexed', `The ${index} store is down or does not have it yet, and nothing else found it.`];
  if (isFact(record)) return ['not_relevant', 'The fact did not seem to answer the question.'];
  return [
    'not_relevant',
    record.vectorIds.length === 0
      ? 'It shares too few words with the query. It has no vector, as with small talk, so only its words can match.'
      : `It was not among the closest to the query, ${found.searched.has('vector') ? 'by meaning or ' : ''}by its words.`,
  ];
}

function afterRanking({ id, place, topK, minScore = 0, maxTokens }: Asked, presented: Presented): Verdict {
  const { rank, score = 1, isWorthPacking } = place ?? {};
  if (rank === undefined) return ['redundant', 'It was merged with a near-duplicate, which ranked higher.'];
  const ranked = `It ranked ${ordinal(rank)}`;
  if (score < minScore) return ['below_min_score', `${ranked}, with a score below \`minScore\`.`];
  if (presented.isRedundant(id))
    return ['redundant', `${ranked}, but another line of the context says the same or overrules it.`];
  const isListed = [...presented.facts, ...presented.memories].some((item) => item.id === id);
  if (topK !== undefined && !isListed) return ['ranked_low', `${ranked}, and \`topK\` is ${topK}.`];
  if (topK === undefined && !isWorthPacking)
    return ['ranked_low', `${ranked}, too far behind the best to be packed.`];
  return [
    'over_budget',
    `${ranked}, but the ${maxTokens} tokens of \`maxTokens\` were spent on other lines.`,
  ];
}

const SUFFIXES: Partial<Record<Intl.LDMLPluralRule, string>> = { one: 'st', two: 'nd', few: 'rd' };

function ordinal(number: number): string {
  return `${number}${SUFFIXES[new Intl.PluralRules('en', { type: 'ordinal' }).select(number)] ?? 'th'}`;
}
