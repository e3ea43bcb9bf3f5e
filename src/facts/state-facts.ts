import { idempotencyOf } from '../auth/idempotency.js';
import { onlyProposes, placeFor, requireLayer } from '../auth/permissions.js';
import type { StatedFact, StateFactsReply, StateFactsRequest } from '../contract/facts.js';
import type { Field } from '../detect/inspection.js';
import type { Caller } from '../domain/access.js';
import { THE_TEAM, THE_USER } from '../domain/facts.js';
import { isFact } from '../domain/records.js';
import { invalidField, MemveilError } from '../platform/errors.js';
import { pause } from '../platform/pause.js';
import { fromIso, SECOND } from '../platform/time.js';
import { presentFacts } from '../records/kinds/fact.js';
import { maskForRecords } from '../records/storage-masking.js';
import { statedFor } from '../records/write-only.js';
import { write, type Draft } from '../records/write.js';
import type { Services } from '../services.js';
import { readerOf } from '../vault/labels.js';
import { asStructure } from '../vault/tokens/structure.js';
import { applyCategoryRules } from './category-rules.js';
import { resolveSources, unknownSource } from './sources.js';
import { proposalOf, type Statement } from './statements.js';
import { Timelines } from './timelines.js';

/** Stores facts that the caller states. The old value is closed and the new one opened in one commit. */
export async function stateFacts(
  services: Services,
  caller: Caller,
  request: StateFactsRequest,
  idempotencyKey?: string,
): Promise<StateFactsReply> {
  requireLayer(caller, 'facts');
  const place = await placeFor(services.tenants, caller, request, 'propose');
  const idempotency = await idempotencyOf(services, caller, idempotencyKey, {
    operation: 'state',
    body: request,
  });
  const firstWithSources = request.facts.findIndex(({ sources }) => sources?.length);
  if (
    firstWithSources >= 0 &&
    !(await idempotency.earlierIds()) &&
    !(await services.stores.ledger.spaces.find(place.team ?? place.user))
  ) {
    throw unknownSource(firstWithSources, 0);
  }
  const endsTooEarly = request.facts.findIndex(
    ({ validFrom, ttlSeconds = Infinity }) =>
      (fromIso(validFrom) ?? 0) >= services.clock() + ttlSeconds * SECOND,
  );
  if (endsTooEarly >= 0)
    throw invalidField(
      `facts[${endsTooEarly}].ttlSeconds`,
      'counts from now, so the fact would expire before its validFrom',
    );
  const stated = request.facts.map((fact) => ({
    fact,
    fields: fieldsOf({ subject: place.user ? THE_USER : THE_TEAM, ...fact }),
  }));

  const { view, shown, pending } = await write(services, caller, {
    place,
    session: null,
    action: 'fact.write',
    idempotency,
    async draft(space, now) {
      const masking = await maskForRecords(
        services,
        space,
        stated.flatMap(({ fields }) => Object.values(fields)),
        request.userId,
      );
      const learnt = { ...space, values: masking.values };
      const reader = readerOf(space, caller, now);
      const statements: Statement[] = [];
      for (const [index, { fact, fields }] of stated.entries()) {
        await pause();
        const texts = {
          subject: asStructure(space.policy, fields.subject.text) ?? masking.of(fields.subject).text,
          predicate: asStructure(space.policy, fields.predicate.text) ?? masking.of(fields.predicate).text,
          value: masking.of(fields.value).text,
        };
        statements.push({
          ...texts,
          keys: { subject: masking.keyOf(fields.subject), object: masking.keyOf(fields.value) },
          valueIds: masking.valueIds(Object.values(texts)),
          validFrom: fromIso(fact.validFrom) ?? now,
          at: now,
          keepUntil: fact.ttlSeconds === undefined ? null : now + fact.ttlSeconds * SECOND,
          confidence: fact.confidence ?? 1,
          authoritative: fact.authoritative ?? false,
          agent: caller.agent,
          sources: await resolveSources(services, { place, space, reader }, fact.sources ?? [], index),
        });
      }
      const allowed = await applyCategoryRules(services, space.policy, statements);
      if (onlyProposes(caller, place)) {
        const proposals = allowed.map((statement) => proposalOf(learnt, statement, now));
        return { masking, put: proposals, shown: proposals };
      }
      return {
        masking,
        ...(await stateAll(new Timelines(learnt, now, request.private ? reader.agent : null), allowed)),
      };
    },
  });
  return { facts: statedFor(caller, await presentFacts(view, shown.filter(isFact))), pending };
}

export async function stateAll(timelines: Timelines, statements: readonly Statement[]): Promise<Draft> {
  const ids: string[] = [];
  for (const [index, statement] of statements.entries()) {
    const id = await timelines.state(statement);
    if (id === null) {
      const field = `facts[${index}]`;
      const reason =
        'a system of record has stated another value, or this value from this source was retracted';
      throw new MemveilError('fact_conflict', `${field}: ${reason}`, { field });
    }
    ids.push(id);
  }
  const { changed, disputes } = timelines;
  return { put: [...changed.values()], shown: ids.flatMap((id) => changed.get(id) ?? []), events: disputes };
}

/** The predicate is the value's key, which helps detection as a question helps with its answer. */
function fieldsOf({
  subject = THE_USER,
  predicate,
  value,
}: StatedFact): Record<'subject' | 'predicate' | 'value', Field> {
  return {
    subject: { text: subject, key: '' },
    predicate: { text: predicate, key: '', patternsOnly: true },
    value: { text: String(value), key: predicate },
  };
}
