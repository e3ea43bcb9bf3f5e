/** `[PERSON_2.1]` is type PERSON, number 2, variant 1. The first spelling of a value is variant 0. */
export interface Token {
  type: string;
  number: number;
  variant: number;
}

/** A numbered token, or a bare one such as `[EMAIL]`, which stands for no value in particular. */
export const TOKEN_PATTERN =
  /\[([A-Z]{2,24}(?:_[A-Z]{1,24}){0,3})(?:_([1-9]\d{0,5})(?:\.([1-9]\d{0,5}))?)?\]/g;

export function formatToken({ type, number, variant }: Token): string {
  return variant === 0 ? `[${type}_${number}]` : `[${type}_${number}.${variant}]`;
}

export function bareToken(type: string): string {
  return `[${type}]`;
}

export function numberedTokensIn(text: string): Token[] {
  if (!text.includes('[')) return [];
  return [...text.matchAll(TOKEN_PATTERN)].flatMap(([, type = '', number, variant]) =>
    number === undefined ? [] : [{ type, number: Number(number), variant: Number(variant ?? 0) }],
  );
}
