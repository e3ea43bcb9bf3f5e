/** Reads the JSON Schema of a tool or of structured output. Masking must leave it a valid schema. */
import { isObject } from '../platform/json.js';
import type { Part, Path } from './part.js';

const STRUCTURE = new Set(['type', 'format', '$ref', '$schema', '$id', '$anchor']);
/** The keys within these are names that the schema's author chose, and no keywords. */
const NAMED_SCHEMAS = new Set(['properties', '$defs', 'definitions']);
const CHOICES = new Set(['required', 'enum', 'const', 'default', 'pattern']);

/** Each string of a schema that its author wrote. Numbers are left alone, since a token in their place has the wrong type. */
export function* schemaParts(schema: unknown, path: Path, keyword = ''): Iterable<Part> {
  if (typeof schema === 'string') {
    if (!STRUCTURE.has(keyword))
      yield { use: 'other', path, value: schema, ...(CHOICES.has(keyword) && { isChoice: true }) };
  } else if (Array.isArray(schema)) {
    for (const [i, item] of schema.entries()) yield* schemaParts(item, [...path, i], keyword);
  } else if (isObject(schema)) {
    for (const [key, value] of Object.entries(schema)) {
      const isName = NAMED_SCHEMAS.has(keyword);
      if (isName) yield { use: 'other', path: [...path, key], value: key, isKey: true };
      yield* schemaParts(value, [...path, key], isName ? '' : key);
    }
  }
}
