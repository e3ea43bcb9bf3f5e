/** The kinds of personal data that memveil finds by itself. */
export const PII_TYPES = ['SECRET', 'EMAIL', 'IBAN', 'CARD', 'PHONE', 'PERSON'] as const;
export type PiiType = (typeof PII_TYPES)[number];

/** A stretch of a text, in UTF-16 units. */
export interface Range {
  start: number;
  end: number;
}

export interface Span extends Range {
  type: string;
}
