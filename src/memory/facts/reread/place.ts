import type { OpenFact } from '../../../domain/facts.js';
import { idsOf } from '../../../domain/lists.js';
import { isFact, type FactRecord } from '../../../domain/records.js';
import type { Instant } from '../../../domain/time.js';
import type { Claim } from '../../../language/fact-rules.js';
import { openFact } from '../../../vault/bodies.js';
import { composed } from '../../../vault/passages.js';
import { isSingleValued } from '../../../vault/policy/policy.js';
import type { OpenSpace } from '../../../vault/spaces.js';
import { namesValue, predicateOf } from '../corrections.js';
import { Extraction, RULE_CONFIDENCE, type Said } from '../extract.js';
import { Timelines } from '../timelines.js';
import type { Reread } from './messages.js';

const MISREAD = composed('It was misread from its message.');

/** A fact of format version 1 does not say where it came from, but the rules gave all of theirs one confidence. */
export function isStatedByCaller({ body }: OpenFact): boolean {
  return body.onlyRead === undefined
    ? body.standalone || body.authoritative || body.confidence !== RULE_CONFIDENCE
    : !body.onlyRead;
}

/** Not if the message has given such a fact before, however it was spelt, or if the value has been retracted since. */
export function isNew(space: OpenSpace, { record }: Said, claim: Claim, facts: readonly OpenFact[]): boolean {
  const predicate = claim.predicate || (claim.about?.link ?? '');
  const value = claim.value || (claim.about?.noun ?? '');
  return (
    claim.ended === true ||
    !facts.some((fact) => {
      if (predicateOf(fact) !== predicate && claim.corrects !== 'bare') return false;
      const isSame = namesValue(value, fact.body.value);
      if (fact.body.retraction) return isSame && record.createdAt <= fact.body.retraction.at;
      return (
        idsOf(fact.record.sources).includes(record.id) && (isSame || isSingleValued(space.policy, predicate))
      );
    })
  );
}

export async function place(
  timelines: Timelines,
  space: OpenSpace,
  messages: readonly Reread[],
  now: Instant,
): Promise<FactRecord[]> {
  for (const { record, disowned } of messages.filter((said) => said.disowned.length > 0)) {
    for (const stored of (await space.records.derivedFrom([record.id])).filter(isFact)) {
      const fact = (await timelines.about(openFact(space, stored).body.subject)).find(
        (own) => own.record.id === stored.id,
      );
      if (!fact || fact.body.retraction || fact.record.sources.length > 1 || isStatedByCaller(fact)) continue;
      if (disowned.some((value) => namesValue(value, fact.body.value)))
        await timelines.retract(fact, MISREAD);
    }
  }
  await new Extraction(timelines, space, now).placeAll(messages);
  return [...timelines.changed.values()];
}
