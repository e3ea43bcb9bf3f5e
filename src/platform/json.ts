export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, inner: unknown) =>
    isObject(inner)
      ? Object.fromEntries(Object.entries(inner).toSorted(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );
}

export interface TextMapping {
  key(key: string): string;
  /** `key` is that of the nearest object above the value. */
  value(value: string | number, key: string): Json;
}

/** Copies an object with its keys, strings and numbers mapped, always in the same order. */
export function mapObject(object: JsonObject, mapping: TextMapping): JsonObject {
  const mapValue = (value: Json, key: string): Json => {
    if (value === null || typeof value === 'boolean') return value;
    if (Array.isArray(value)) return value.map((item) => mapValue(item, key));
    return typeof value === 'object' ? mapObject(value, mapping) : mapping.value(value, key);
  };
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => [mapping.key(key), mapValue(value, key)]),
  );
}

export function jsonLines(items: readonly object[]): string {
  return items.map((item) => `${JSON.stringify(item)}\n`).join('');
}

/** Undefined for text that is not JSON. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Every key, string and number in an object, as text. */
export function textsInJson(object: JsonObject): string[] {
  const texts: string[] = [];
  const collect = (item: string | number): string => String(texts.push(String(item)));
  mapObject(object, { key: collect, value: collect });
  return texts;
}
