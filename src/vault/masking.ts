import type { MaskedText } from '../domain/brands.js';
import { distinct, itemAt } from '../domain/lists.js';
import type { Span } from '../domain/pii.js';
import { bareToken, formatToken, numberedTokensIn } from '../domain/tokens.js';
import { inspect } from './detect/detector.js';
import { Inspection, type Field } from './detect/inspection.js';
import type { Entry } from './tokens/entries.js';
import { KnownValues } from './tokens/known-values.js';

export type TokenSpan = Span & { token: string };

export interface Masked {
  text: MaskedText;
  /** Offsets index the input. */
  spans: TokenSpan[];
}

/** The outcome of masking the fields of one call. Nothing is stored until `added` is committed. */
export interface Masking {
  of(field: Field): Masked;
  /** The space's values together with those that this call brought. */
  values: KnownValues;
  added: Entry[];
}

/** Masks the fields of one call, and gives each new value its token. */
export async function maskAndLearn(fields: readonly Field[], known: KnownValues): Promise<Masking> {
  const values = known.draft();
  // Secrets are numbered in a vault of their own, which is dropped when the call ends.
  const secrets = new KnownValues();
  const vaultFor = (type: string): KnownValues => (type === 'SECRET' ? secrets : values);
  for (const { text } of fields)
    for (const token of numberedTokensIn(text)) vaultFor(token.type).reserve(token);

  const inspections = await inspect(fields, known);
  spreadFindings(inspections);
  const tokenFor = (type: string, spelling: string): string =>
    formatToken(vaultFor(type).learn(type, spelling).token);
  const masked = new Map(inspections.map((inspection) => [inspection.field, replace(inspection, tokenFor)]));

  return {
    values,
    added: values.entries,
    of(field) {
      const result = masked.get(field);
      if (!result) throw new RangeError('The field was not among those masked');
      return result;
    },
  };
}

/** Masks a query, and learns nothing: a value that the space does not know becomes a bare token. */
export async function maskQuery(text: string, known: KnownValues): Promise<MaskedText> {
  const inspections = await inspect([{ text }], known);
  spreadFindings(inspections);
  return replace(itemAt(inspections, 0), lookingUpIn(known)).text;
}

/** Passes stored text over the values known today, so that a name learnt late is masked in older records too. */
export function maskKnown(text: string, known: KnownValues): MaskedText {
  const inspection = new Inspection({ text });
  inspection.add(known.find(inspection.scan));
  return replace(inspection, lookingUpIn(known)).text;
}

/** The spans of each text, judged alone. */
export async function detect(texts: readonly string[]): Promise<Span[][]> {
  const inspections = await inspect(
    texts.map((text) => ({ text })),
    new KnownValues(),
  );
  return inspections.map((inspection) => {
    spreadFindings([inspection]);
    return inspection.spans();
  });
}

/** The vault entries whose tokens these texts use. */
export function valueIdsIn(texts: readonly string[], values: KnownValues): string[] {
  const entries = texts.flatMap(numberedTokensIn).map((token) => values.entryOf(formatToken(token)));
  return distinct(entries.flatMap((entry) => (entry && entry.spelling !== null ? [entry.id] : [])));
}

/** A value that was found once is masked wherever else it stands in the call, also where nothing points to it. */
function spreadFindings(inspections: readonly Inspection[]): void {
  const found = new KnownValues();
  for (const inspection of inspections) {
    for (const { type, start, end } of inspection.spans())
      found.learn(type, inspection.field.text.slice(start, end));
  }
  if (found.size > 0) for (const inspection of inspections) inspection.add(found.find(inspection.scan));
}

type TokenFor = (type: string, spelling: string) => string;

function lookingUpIn(known: KnownValues): TokenFor {
  return (type, spelling) => {
    const token = known.lookUp(type, spelling);
    return token ? formatToken(token) : bareToken(type);
  };
}

function replace(inspection: Inspection, tokenFor: TokenFor): Masked {
  const original = inspection.field.text;
  const spans = inspection
    .spans()
    .map((span) => ({ ...span, token: tokenFor(span.type, original.slice(span.start, span.end)) }));
  let text = '';
  let position = 0;
  for (const { start, end, token } of spans) {
    text += original.slice(position, start) + token;
    position = end;
  }
  return { text: (text + original.slice(position)) as MaskedText, spans };
}
