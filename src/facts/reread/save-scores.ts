import { chunks, distinct } from '../../platform/lists.js';
import type { Services } from '../../services.js';
import { withStandingLabel } from '../../understanding/apply-heads.js';
import { openMemory, sealMemory, unchangedAmong } from '../../vault/bodies.js';
import { categoryLabel } from '../../vault/categories.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { leaveProfileToFacts } from '../restates.js';
import type { RereadMessage } from './messages.js';

const BATCH = 100;

/** Adds head scores and special categories to the messages that were stored without them. */
export async function saveScores(
  services: Services,
  space: OpenSpace,
  messages: readonly RereadMessage[],
): Promise<void> {
  for (const batch of chunks(messages, BATCH)) await saveBatch(services, space, batch);
}

async function saveBatch(
  services: Services,
  { id }: OpenSpace,
  messages: readonly RereadMessage[],
): Promise<void> {
  const additions = new Map(
    messages.map(({ record, body: { statesNoFacts }, scores }) => [
      record.id,
      { reading: scores, statesNoFacts },
    ]),
  );
  const categories = new Map(messages.map((message) => [message.record.id, message.categories]));
  await services.spaces.change(id, async (space) => {
    const derived = await space.records.derivedFrom([...additions.keys()]);
    const put = (await unchangedAmong(space, messages, services.clock())).map((record) => {
      const added = additions.get(record.id);
      const labels = distinct([
        ...withStandingLabel(space.cipher, record.labels, added?.reading),
        ...(categories.get(record.id) ?? []).map((category) => categoryLabel(space.cipher, category)),
      ]);
      return sealMemory(space, { ...record, labels }, { ...openMemory(space, record), ...added });
    });
    return { change: { put: await leaveProfileToFacts(space, put, derived) }, result: null };
  });
}
