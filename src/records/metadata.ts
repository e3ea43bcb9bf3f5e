import type { Field } from '../detect/inspection.js';
import { mapObject, type JsonObject } from '../platform/json.js';
import { itemAt } from '../platform/lists.js';
import type { Masking } from '../vault/tokens/masking.js';

/** A paging cursor is often called a token, but is not a secret. */
const PAGING_KEY = /(?:page|next|continuation|sync|resume)[\s_-]?token/i;

/**
 * Splits an object into fields to mask, one for each key and each value. `masked` rebuilds the object from
 * them. In a task's state, a value of several words is also searched for names.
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
