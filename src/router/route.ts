import type { RecallRequest } from '../contract/recall.js';
import type { Caller } from '../domain/access.js';
import { numberedTokensIn } from '../domain/tokens.js';
import { tellingTerms } from '../language/extract.js';
import { isSmallTalk } from '../language/small-talk.js';
import { termsOf } from '../language/terms.js';
import { wordsIn } from '../language/words.js';
import type { Odds, QueryKind } from '../models/heads.js';
import { step } from '../platform/steps.js';
import type { Services } from '../services.js';
import { maskKnown } from '../vault/tokens/masking.js';
import type { Classification } from './intent.js';
import { readQuery, type Query } from './query.js';
import { windowOf, type Scope } from './scope.js';

/**
 * The odds from which a query counts as a follow-up. They are low, because reading a complete question with
 * the earlier turns does little harm.
 */
const LIKELY_FOLLOW_UP = 0.3;
const LONGEST_FOLLOW_UP = 4;
/** How many earlier turns a follow-up is read with, and how many characters of each. */
const EARLIER = { turns: 2, length: 300 };

export interface Route extends Classification {
  /** What to search for. Absent when nothing is searched. */
  query?: Query;
}

/** Decides where to search. A follow-up is read together with the last turns of its session. */
export function chooseRoute(
  services: Services,
  caller: Caller,
  scope: Scope,
  request: RecallRequest,
): Promise<Route> {
  return step('route', () => routeOf(services, caller, scope, request), {
    describe: ({ intent }) => ({ 'memveil.intent': intent }),
  });
}

async function routeOf(
  services: Services,
  caller: Caller,
  scope: Scope,
  request: RecallRequest,
): Promise<Route> {
  const { intent, query: text, sessionId } = request;
  if (intent === 'auto' && isSmallTalk(text)) {
    const odds = [{ intent: 'none' as const, confidence: 1 }];
    return { intent: 'none', confidence: 1, evidence: { odds, features: ['<general>'] } };
  }

  const alone = await readQuery(services, scope, request);
  const earlier = isFollowUp(services, text, await alone.odds())
    ? ((await windowOf(services, caller, scope, { sessionId }))?.messages ?? [])
        .filter((turn) => !repeats(turn.text, alone.masked))
        .slice(-EARLIER.turns)
        .map(({ id, text: turnText }) => ({ id, text: turnText.slice(0, EARLIER.length).toWellFormed() }))
    : [];
  const query = earlier.length > 0 ? await readQuery(services, scope, { ...request, earlier }) : alone;
  if (intent !== 'auto') return { intent, confidence: 1, query };

  const whole = [...earlier.map((turn) => turn.text), text].join('\n');
  const route = await classify(services, scope, whole, await query.odds());
  if (earlier.length > 0) route.evidence?.features.push('<follow-up>');
  return route.intent === 'none' ? route : { ...route, query };
}

/**
 * A turn with all of the query's words is either the query itself, stored before the recall, or its answer.
 */
function repeats(turn: string, query: string): boolean {
  const [turnTerms, queryTerms] = [new Set(termsOf(turn)), termsOf(query)];
  return turn === query || (queryTerms.length > 0 && queryTerms.every((term) => turnTerms.has(term)));
}

/** Without the head, a very short query that is about nobody counts as a follow-up. */
function isFollowUp(
  { classify: byRules }: Services,
  query: string,
  odds: Odds<QueryKind> | undefined,
): boolean {
  if (odds) return odds.followup >= LIKELY_FOLLOW_UP;
  return (
    wordsIn(query).length <= LONGEST_FOLLOW_UP &&
    byRules(query)().evidence?.features.includes('<about nobody>') === true
  );
}

/** Classifies a query. The intent `none` is overruled if the query names something that the memory knows. */
async function classify(
  services: Services,
  { own, team }: Scope,
  query: string,
  odds: Odds<QueryKind> | undefined,
): Promise<Classification> {
  const given = services.classify(query, odds);
  const guess = given();
  if (guess.intent !== 'none') return guess;
  // A team's knowledge is about the world, so any question may be for it.
  if (team && tellingTerms(query).size > 0) return given('value');
  if (!own) return guess;
  if (numberedTokensIn(maskKnown(query, own)).length > 0) return given('value');

  const ifKnown = given('words');
  if (ifKnown.intent === 'none') return guess;
  const index = await services.keywords.of(own);
  const terms = termsOf(query);
  return terms.length > 0 && terms.filter((term) => index.has(term)).length >= terms.length / 2
    ? ifKnown
    : guess;
}
