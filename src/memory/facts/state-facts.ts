import { idempotencyOf } from '../../auth/idempotency.js';
import { userFor } from '../../auth/permissions.js';
import type { StatedFact, StateFactsReply, StateFactsRequest } from '../../contract/facts.js';
import type { Caller } from '../../domain/access.js';
import { invalidField, MemveilError } from '../../domain/errors.js';
import { THE_USER } from '../../domain/facts.js';
import { isFact } from '../../domain/records.js';
import { fromIso, SECOND } from '../../domain/time.js';
import type { Field } from '../../vault/detect/inspection.js';

import { readerOf } from '../../vault/labels.js';
import type { MemoryParts } from '../parts.js';
import { presentFact } from '../present.js';
import { maskForStorage } from '../storage-masking.js';
import { write } from '../write.js';

import { resolveSources, unknownSource } from './sources.js';
import { Timelines } from './timelines.js';

/** Stores facts that the caller states. The old value is closed and the new one opened in one commit. */
export async function stateFacts(
  parts: MemoryParts,
  caller: Caller,
  request: StateFactsRequest,
  idempotencyKey?: string,
): Promise<StateFactsReply> {
  const user = await userFor(parts.tenants, caller, request.userId);
  const idempotency = await idempotencyOf(parts, caller, idempotencyKey, {
    operation: 'state',
    body: request,
  });
  const firstWithSources = request.facts.findIndex(({ sources }) => sources?.length);
  if (
    firstWithSources >= 0 &&
    !(await idempotency.earlierIds()) &&
    !(await parts.stores.ledger.spaces.find(user))
  ) {
    throw unknownSource(firstWithSources, 0);
  }
  const stillborn = request.facts.findIndex(
    ({ validFrom, ttlSeconds = Infinity }) =>
      (fromIso(validFrom) ?? 0) >= parts.clock() + ttlSeconds * SECOND,
  );
  if (stillborn >= 0)
    throw invalidField(`facts[${stillborn}].ttlSeconds`, 'counts from now, and would end before validFrom');
  const stated = request.facts.map((fact) => ({ fact, fields: fieldsOf(fact) }));

  const { view, shown, pending } = await write(parts, caller, {
    user,
    session: null,
    action: 'fact.write',
    idempotency,
    async draft(space, now) {
      const masking = await maskForStorage(
        parts,
        space,
        stated.flatMap(({ fields }) => Object.values(fields)),
      );
      const timelines = new Timelines(parts.stores.ledger, { ...space, values: masking.values }, now);
      const reader = readerOf(space, caller.agent, now);
      const ids: string[] = [];
      for (const [index, { fact, fields }] of stated.entries()) {
        const texts = {
          subject: masking.of(fields.subject).text,
          predicate: masking.of(fields.predicate).text,
          value: masking.of(fields.value).text,
        };
        const id = await timelines.state({
          ...texts,
          valueIds: masking.valueIds(Object.values(texts)),
          validFrom: fromIso(fact.validFrom) ?? now,
          at: now,
          keepUntil: fact.ttlSeconds === undefined ? null : now + fact.ttlSeconds * SECOND,
          confidence: fact.confidence ?? 1,
          authoritative: fact.authoritative ?? false,
          agent: caller.agent,
          sources: await resolveSources(parts, { user, space, reader }, fact.sources ?? [], index),
        });
        if (id === null) {
          const field = `facts[${index}]`;
          const reason =
            'a system of record has stated another value, or this one was retracted and the source is the same';
          throw new MemveilError('fact_conflict', `${field}: ${reason}`, { field });
        }
        ids.push(id);
      }
      return {
        masking,
        put: [...timelines.changed.values()],
        shown: ids.flatMap((id) => timelines.changed.get(id) ?? []),
      };
    },
  });
  return { facts: shown.filter(isFact).map((record) => presentFact(view, record)), pending };
}

/** A predicate announces its value, as a question does its answer. */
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
