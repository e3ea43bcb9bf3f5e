import { WrittenTokens, type WrittenToken } from '../../chat/written-tokens.js';
import type { DetectionPolicy } from '../../detect/detection-policy.js';
import type { Field } from '../../detect/inspection.js';
import { mapWithPauses } from '../../platform/pause.js';

/** A text with more than this is a generated list, such as `id_1` to `id_9000`. */
const MOST_LOOKALIKES = 1000;

const readers = new WeakMap<object, WrittenTokens>();

/** The reader for the tokens of a policy's types. */
export function writtenTokensOf({ actions }: DetectionPolicy): WrittenTokens {
  const reader = readers.get(actions) ?? new WrittenTokens(actions.keys());
  readers.set(actions, reader);
  return reader;
}

/** The words that would be restored if a model repeated them, such as the variable `phone_1`. */
export async function lookalikesIn(
  fields: readonly Field[],
  policy: DetectionPolicy,
): Promise<WrittenToken[]> {
  const found = await mapWithPauses(fields, ({ text, fromModel, key }) =>
    // A speaker's name comes back as `PERSON_1`, since some providers allow no brackets in it.
    fromModel || key === '' ? [] : writtenTokensOf(policy).find(text),
  );
  const inexact = found.flat().filter(({ form }) => form !== 'exact');
  return [...new Map(inexact.map((word) => [word.spelling, word])).values()].slice(0, MOST_LOOKALIKES);
}
