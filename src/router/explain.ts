import type { RecallReply } from '../contract/recall.js';
import type { Services } from '../services.js';
import { maskQuery } from '../vault/tokens/masking.js';
import type { Classification } from './intent.js';
import { detectionFor, type Scope } from './scope.js';
import type { SearchResults } from './search/search-spaces.js';

const CUES = new Map([
  ['<own>', "It speaks of something that is the asker's own."],
  ['<self>', 'It speaks of the asker.'],
  ['<you>', 'It speaks to the assistant.'],
  ['<past>', 'It has words that point to the past.'],
  ['<tense>', 'It has a verb in the past tense.'],
  ['<dealings>', 'It names dealings, such as an order or a conversation.'],
  ['<general>', 'It is small talk, or a request that anyone could make.'],
  ['<asking>', 'It is a question that does not mention the asker.'],
  ['<follow-up>', 'It was read with the last turns of its session.'],
]);

/** Explains what was masked in a query, and why the query took its route. */
export async function explainRecall(
  services: Services,
  query: string,
  scope: Scope,
  route: Classification,
  found: SearchResults,
): Promise<RecallReply['explain']> {
  const { text, spans } = await maskQuery(query, detectionFor(services, scope));
  const searching =
    (scope.own ?? scope.team) === null
      ? 'Nothing is stored for this user or team, so nothing was searched.'
      : searchOf(route, found);
  return {
    maskedQuery: text,
    spans,
    odds: route.evidence?.odds ?? [],
    reasons: [...choiceOf(route), searching],
  };
}

function choiceOf({ intent, evidence }: Classification): string[] {
  if (!evidence) return ['The request chose the route.'];
  const cues = evidence.features.flatMap((feature) => CUES.get(feature) ?? []);
  const isOverruled = evidence.odds[0]?.intent !== intent;
  return [
    ...(cues.length > 0 ? cues : ["It is most like this route's examples."]),
    ...(isOverruled
      ? [
          'The likeliest route was to search nothing. It was overruled: either its odds were too low, or the memory may know what the query names.',
        ]
      : []),
  ];
}

function searchOf({ intent }: Classification, { facts }: SearchResults): string {
  if (intent === 'none') return 'Nothing was searched.';
  if (intent === 'historical_context') return 'History was searched.';
  return facts.length > 0
    ? 'The graph had an answer. History was searched too, for what was said later.'
    : 'No fact answered the question, so history was searched.';
}
