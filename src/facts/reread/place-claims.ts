import type { OpenFact } from '../../domain/facts.js';
import { isFact, soleReaderOf, type FactRecord, type OpenMemory } from '../../domain/records.js';
import type { Claim } from '../../language/facts/rules.js';
import { idsOf } from '../../platform/lists.js';
import type { Instant } from '../../platform/time.js';
import { isSingleValued } from '../../policy/policy.js';
import { openFact } from '../../vault/bodies.js';
import { composeMasked } from '../../vault/passages.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { namesValue, predicateOf } from '../claims/corrections.js';
import { Extraction, RULE_CONFIDENCE } from '../extract.js';
import { Timelines } from '../timelines.js';
import type { RereadMessage } from './messages.js';

const MISREAD = composeMasked('It was misread from its message.');

/** A fact of format version 1 does not record its origin, but the rules always gave `RULE_CONFIDENCE`. */
function isStatedByCaller({ body }: OpenFact): boolean {
  return body.onlyRead === undefined
    ? body.standalone || body.authoritative || body.confidence !== RULE_CONFIDENCE
    : !body.onlyRead;
}

/** False if the message already gave this fact, in any spelling, or the value has been retracted since. */
export function isNew(
  space: OpenSpace,
  { record }: OpenMemory,
  claim: Claim,
  facts: readonly OpenFact[],
): boolean {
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

/** All of `messages` must be readable by the same agents. */
export async function placeClaims(
  space: OpenSpace,
  messages: readonly RereadMessage[],
  now: Instant,
): Promise<FactRecord[]> {
  const records = new Map(messages.map(({ record }) => [record.id, record]));
  let placing: RereadMessage['record'] | undefined;
  // Messages of one call may have the same time. Their order then keeps an earlier message from undoing a
  // later one.
  const isOfLater = ({ record }: OpenFact): boolean =>
    record.sources.some(({ id, at }) => at === placing?.at && (records.get(id)?.seq ?? 0) > placing.seq);
  const reader = messages[0] ? soleReaderOf(messages[0].record) : null;
  const timelines = new Timelines(space, now, reader, (fact) => isStatedByCaller(fact) || isOfLater(fact));

  for (const { record, disowned } of messages.filter((message) => message.disowned.length > 0)) {
    for (const stored of (await space.records.derivedFrom([record.id])).filter(isFact)) {
      const fact = (await timelines.about(openFact(space, stored).body.subject)).find(
        (own) => own.record.id === stored.id,
      );
      if (!fact || fact.body.retraction || fact.record.sources.length > 1 || isStatedByCaller(fact)) continue;
      if (disowned.some((value) => namesValue(value, fact.body.value)))
        await timelines.retract(fact, MISREAD);
    }
  }
  await new Extraction(timelines, space, now).placeAll(messages, ({ record }) => (placing = record));
  return [...timelines.changed.values()];
}
