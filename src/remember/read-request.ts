import { onlyProposes, placeFor, requireLayer } from '../auth/permissions.js';
import type { RememberRequest } from '../contract/memories.js';
import { Skipped } from '../contract/messages.js';
import type { Field } from '../detect/inspection.js';
import type { Caller, Place } from '../domain/access.js';
import type { Blind } from '../domain/brands.js';
import { isFact, isMemory, isVisible, WITH_EARLIER_VERSIONS } from '../domain/records.js';
import { checkExpiresAt } from '../domain/retention.js';
import { declaredFields } from '../masking/declared-values.js';
import { messagesOf, utterancesIn, type Utterance } from '../masking/messages.js';
import { invalidField } from '../platform/errors.js';
import { idsOf } from '../platform/lists.js';
import { mapWithPauses } from '../platform/pause.js';
import { fromIso } from '../platform/time.js';
import { sessionIn } from '../records/read.js';
import type { Services } from '../services.js';
import type { EncodedPassages } from '../understanding/apply-heads.js';
import { readerOf } from '../vault/labels.js';
import { checkRepeatsWithin } from './repeats.js';

/** A request to remember, validated and parsed. No field depends on the contents of the space. */
export interface RememberCall {
  request: RememberRequest;
  place: Place;
  session: Blind | null;
  agent: string;
  messages: readonly Utterance[];
  /** The parts of the request that are not stored, and its empty messages. */
  skipped: Skipped;
  /** The values that the caller declares to be personal. */
  declared: readonly Field[];
  /** The memories wait until one of the team's writers accepts them. */
  proposed: boolean;
  readsFacts: boolean;
  /** Filled as the messages are read, so that indexing does not encode them again. */
  encoded: EncodedPassages;
}

export async function readRequest(
  services: Services,
  caller: Caller,
  request: RememberRequest,
): Promise<RememberCall> {
  requireLayer(caller, 'messages');
  const place = await placeFor(services.tenants, caller, request, 'propose');
  const session = await sessionIn(services, place, request.sessionId);
  const read = await mapWithPauses(messagesOf(request), utterancesIn);
  const messages = read.flatMap(({ utterances }) => utterances);
  checkRepeatsWithin(messages);
  const declared = await declaredFields(request.knownValues, services.policies(caller.tenant));
  checkExpiresAt(fromIso(request.expiresAt) ?? null, services.clock());
  await checkCauses(services, caller, place, request.causes);
  return {
    request,
    place,
    session,
    agent: caller.agent,
    messages,
    skipped: read.flatMap(({ utterances, unstored }, message) =>
      (utterances.length + unstored.length > 0 ? unstored : ['empty']).map((type) => ({ message, type })),
    ),
    declared,
    proposed: onlyProposes(caller, place),
    // A team's records are not a user's statements about themself, so no facts are read from them.
    readsFacts: !place.team && caller.layers.includes('facts'),
    encoded: new Map(),
  };
}

async function checkCauses(
  services: Services,
  caller: Caller,
  place: Place,
  causes: readonly string[] = [],
): Promise<void> {
  if (causes.length === 0) return;
  const space = await services.spaces.at(place);
  const found = (await space?.records.get(causes)) ?? [];
  const known = found.filter(
    (record) =>
      space &&
      (isMemory(record) || isFact(record)) &&
      isVisible(record, readerOf(space, caller, services.clock()), WITH_EARLIER_VERSIONS),
  );
  const unknown = causes.findIndex((id) => !idsOf(known).includes(id));
  if (unknown >= 0) throw invalidField(`causes[${unknown}]`, 'names no memory or fact of this user or team');
}
