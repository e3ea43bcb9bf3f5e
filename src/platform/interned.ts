/** Keeps one copy of each value. Thousands of records in memory share the same few labels. */
export class Interned {
  readonly #copies = new Map<string, unknown>();

  of<T extends string | readonly string[] | null>(value: T): T {
    if (value === null) return value;
    const key = typeof value === 'string' ? value : `\0${value.join('\0')}`;
    if (!this.#copies.has(key)) this.#copies.set(key, value);
    return this.#copies.get(key) as T;
  }
}
