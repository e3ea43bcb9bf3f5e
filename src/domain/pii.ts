/** The kinds of personal data that memveil finds by itself. */
export const PII_TYPES = [
  'SECRET',
  'PERSON',
  'EMAIL',
  'PHONE',
  'ADDRESS',
  'BIRTH_DATE',
  'HANDLE',
  'ACCESS_CODE',
  'CARD',
  'IBAN',
  'ACCOUNT',
  'CONTRACT',
  'IP',
  'MAC',
  'IMEI',
  'SIM',
  'PLATE',
  'PASSPORT',
  'DRIVER_LICENSE',
  'SSN',
  'NINO',
  'SNILS',
  'INN',
  'OMS',
  'NIR',
  'STEUER_ID',
  'RVNR',
  'KVNR',
  'DNI',
  'NUSS',
  'ID',
] as const;
export type PiiType = (typeof PII_TYPES)[number];

/** A stretch of a text, in UTF-16 units. */
export interface Range {
  start: number;
  end: number;
}

export interface Span extends Range {
  type: string;
}

export function replaceSpans<S extends Range>(
  text: string,
  spans: readonly S[],
  replacement: (span: S) => string,
): string {
  let result = '';
  let position = 0;
  for (const span of spans) {
    result += text.slice(position, span.start) + replacement(span);
    position = span.end;
  }
  return result + text.slice(position);
}
