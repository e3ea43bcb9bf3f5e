import { categoriesOfPredicate, type SpecialCategory } from '../domain/categories.js';
import { statesFacts } from '../domain/records.js';
import { claimsInContext, type MessageClaims } from '../facts/claims/claims-in-context.js';
import { distinct, itemAt } from '../platform/lists.js';
import { mapWithPauses } from '../platform/pause.js';
import type { Instant } from '../platform/time.js';
import type { Services } from '../services.js';
import { applyHeads } from '../understanding/apply-heads.js';
import { passagesToRead, readCategories } from '../understanding/read-categories.js';
import type { MaskedMemory, MaskedMessages } from './mask-messages.js';
import type { RememberCall } from './read-request.js';

export interface UnderstoodMemory extends MaskedMemory, MessageClaims {
  /** The special categories, such as health, that the message reveals. */
  categories: SpecialCategory[];
}

/** Reads each message's special categories, its claims about the speaker, and its head scores. */
export async function understandMessages(
  services: Services,
  { space, memories }: Pick<MaskedMessages, 'space' | 'memories'>,
  { readsFacts, encoded }: Pick<RememberCall, 'readsFacts' | 'encoded'>,
  now: Instant,
): Promise<UnderstoodMemory[]> {
  const { policy } = space;
  const revealed = await readCategories(
    services,
    policy,
    await mapWithPauses(memories, passagesToRead),
    encoded,
  );
  const stating = readsFacts ? memories.filter(statesFacts) : [];
  const claimed = await claimsInContext(services, space, stating, now);
  const claimsOf = new Map(stating.map((memory, i) => [memory, claimed[i]]));
  // The heads score what a user says of themself, which a team's records are not.
  const scores = space.team === null ? await applyHeads(services, memories, encoded) : [];

  return memories.map((memory, i) => {
    const read = { claims: [], previous: undefined, ...claimsOf.get(memory) };
    const ofFacts = read.claims
      .filter(({ confidence = 1 }) => confidence >= policy.minConfidence)
      .flatMap(({ predicate }) => categoriesOfPredicate(predicate));
    const categories = distinct([...itemAt(revealed, i), ...ofFacts]);
    return { ...memory, ...read, categories, body: { ...memory.body, reading: scores[i] } };
  });
}
