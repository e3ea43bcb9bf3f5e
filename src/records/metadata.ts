import type { Field } from '../detect/inspection.js';
import { mapObject, type JsonObject } from '../platform/json.js';
import { itemAt } from '../platform/lists.js';
import type { Masking } from '../vault/tokens/masking.js';

/** A place in a list is often called a token, and is no secret. */
const PAGING_KEY = /(?:page|next|continuation|sync|resume)[\s_-]?token/i;

/**
 * The keys and values of an object as fields to mask, and the way to put it together again. In a task's state, a value of
 * several words is searched for names too.
 */
export function metadataFields(
  metadata: JsonObject,
  { isState = false } = {},
): {
  fields: Field[];
  masked(masking: Masking): JsonObject;
} {
  const fields: Field[] = [];
  const collect = (field: Field): string => {
    fields.push(field);
    return field.text;
  };
  mapObject(metadata, {
    key: (text) => collect({ text, key: '', patternsOnly: true }),
    value: (value, key) =>
      collect({
        text: String(value),
        key: isState && PAGING_KEY.test(key) ? '' : key,
        patternsOnly: !(isState && /\s/.test(String(value))),
      }),
  });

  return {
    fields,
    masked(masking) {
      let next = 0;
      const nextText = (): string => masking.of(itemAt(fields, next++)).text;
      return mapObject(metadata, {
        key: nextText,
        value(value) {
          const text = nextText();
          return text === String(value) ? value : text;
        },
      });
    },
  };
}
