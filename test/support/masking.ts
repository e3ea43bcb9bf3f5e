import type { Detection } from '../../src/detect/detector.js';
import type { Field } from '../../src/detect/inspection.js';
import { replaceSpans } from '../../src/domain/pii.js';
import { KnownValues } from '../../src/detect/known-values/known-values.js';
import { DEFAULT_POLICY } from '../../src/policy/policy.js';
import { maskAndLearn } from '../../src/vault/tokens/masking.js';

/** A space's vault, with no store behind it. */
export function vault(detection: Partial<Detection> = {}) {
  let values = new KnownValues();
  return {
    async mask(text: string, rest: Partial<Field> = {}) {
      const field = { text, ...rest };
      const masking = await maskAndLearn([field], {
        values,
        policy: DEFAULT_POLICY,
        tagger: null,
        ...detection,
      });
      values = await values.updated(masking.added);
      return masking.of(field);
    },
    unmask: (text: string) => values.restore(text),
  };
}

const MARK = /⟨[A-Z_]+ ([^⟩]*)⟩/g;

/** Takes a text in which each value is marked as ⟨TYPE value⟩, and marks what is really found in it in the same way. */
export async function remarked(marked: string, space = vault(), rest: Partial<Field> = {}) {
  const text = marked.replace(MARK, '$1');
  const { spans } = await space.mask(text, rest);
  return replaceSpans(text, spans, ({ type, start, end }) => `⟨${type} ${text.slice(start, end)}⟩`);
}
