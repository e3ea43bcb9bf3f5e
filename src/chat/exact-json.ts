/** JSON whose large integers, such as the ids of chat channels, keep every digit. They are read as bigints. */

const MARK = `bigint ${Math.random()} `;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, 'g');

const isLarge = (token: string): boolean =>
  /^-?[1-9]\d{15,39}$/.test(token) && !Number.isSafeInteger(Number(token));

export function parseExact(json: string): unknown {
  const rounded: unknown = JSON.parse(json);
  if (!/[:,[]\s*-?\d{16}/.test(json)) return rounded;
  const marked = json.replace(STRING_OR_NUMBER, (token) => (isLarge(token) ? `"${MARK}${token}"` : token));
  return JSON.parse(marked, (_key, value: unknown) =>
    typeof value === 'string' && value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value,
  );
}

export function stringifyExact(value: unknown): string {
  return JSON.stringify(value, (_key, inner: unknown) =>
    typeof inner === 'bigint' ? MARK + inner : inner,
  ).replace(MARKED, '$1');
}
