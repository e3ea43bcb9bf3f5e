import { unescaped } from '../../chat/json-cells.js';
import { inspect, keptValuesIn, type Detection } from '../../detect/detector.js';
import { Inspection, type Field } from '../../detect/inspection.js';
import type { TokenEntry } from '../../detect/known-values/entry.js';
import { KnownValues } from '../../detect/known-values/known-values.js';
import { Scan } from '../../detect/scan.js';
import type { MaskedText } from '../../domain/brands.js';
import { LIMITS } from '../../domain/limits.js';
import { replaceSpans, type Span } from '../../domain/pii.js';
import {
  bareToken,
  formatToken,
  numberedTokensIn,
  TOKEN_PATTERN,
  withBareTokens,
} from '../../domain/tokens.js';
import { MemveilError } from '../../platform/errors.js';
import { chunks, distinct, itemAt } from '../../platform/lists.js';
import { mapWithPauses } from '../../platform/pause.js';
import { inspectToMask } from './inspect-to-mask.js';
import { lookalikesIn } from './lookalikes.js';

export type TokenSpan = Span & { token: string };

export interface Masked {
  text: MaskedText;
  /** Offsets index the input. */
  spans: TokenSpan[];
}

/** The outcome of masking the fields of one call. Nothing is stored until `added` is committed. */
export interface Masking {
  of(field: Field): Masked;
  /** The space's values, plus the new values from this call. */
  values: KnownValues;
  added: TokenEntry[];
}

/**
 * Masks the fields of one call, and gives each new value a token. With `unstored`, the new tokens are ones that no
 * vault ever issues.
 */
export async function maskAndLearn(
  fields: readonly Field[],
  detection: Detection,
  { unstored = false } = {},
): Promise<Masking> {
  const values = detection.values.draft({ unstored });
  // Secrets are numbered in a vault of their own, which is dropped when the call ends.
  const secrets = new KnownValues();
  function vaultFor(type: string): KnownValues {
    if (values.size + secrets.size < LIMITS.valuesPerCall) return type === 'SECRET' ? secrets : values;
    throw new MemveilError(
      'invalid_request',
      `A call may bring at most ${LIMITS.valuesPerCall} new personal values. Send less at once.`,
    );
  }
  for (const { text } of fields)
    for (const token of numberedTokensIn(text)) vaultFor(token.type).reserve(token);
  for (const { token, spelling } of await lookalikesIn(fields, detection.policy)) {
    if ((values.entryOf(token) ?? detection.beside?.entryOf(token))?.spelling) values.addLookalike(spelling);
    else for (const free of numberedTokensIn(token)) vaultFor(free.type).reserve(free);
  }

  const tokenFor: TokenFor = (type, spelling, unsure) => {
    if (detection.policy.actions.get(type) === 'drop') return bareToken(type);
    const theirs = detection.beside?.lookUp(type, spelling);
    return formatToken(
      theirs && !values.lookUp(type, spelling)
        ? theirs
        : vaultFor(type).learn(type, spelling, { unsure }).token,
    );
  };
  const masked = new Map(
    await mapWithPauses(
      await inspectToMask(fields, detection),
      (inspection) => [inspection.field, replace(inspection, tokenFor)] as const,
    ),
  );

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
export async function maskQuery(text: string, detection: Detection): Promise<Masked> {
  return replace(
    itemAt(await inspectToMask([{ text, query: true }], detection), 0),
    lookingUpIn(detection.values, detection.beside),
  );
}

/** Masks stored text with the values known now, so that later learning and unlearning apply to older records too. */
export function maskKnown(
  stored: string,
  { values, policy }: Omit<Detection, 'tagger'>,
  { evenUnsure = false } = {},
): MaskedText {
  const text = values.withUnlearnt(stored);
  if (values.isEmpty || (/^\[[A-Z_]+[\d.]*\]$/.test(text) && values.entryOf(text))) return text as MaskedText;
  const inspection = new Inspection({ text }, { policy, values });
  const known = values.find(inspection.scan, { evenUnsure });
  if (known.length === 0) return text as MaskedText;
  inspection.add([...known, ...keptValuesIn(inspection.scan, policy)]);
  inspection.settle();
  return replace(inspection, lookingUpIn(values)).text;
}

/** Masked text stays masked when its tokens lose their numbers. */
export function withoutTokenNumbers(text: MaskedText, options?: { keepTeams: boolean }): MaskedText {
  return withBareTokens(text, options) as MaskedText;
}

const TEXTS_AT_ONCE = 4;

/** Detects personal values in each text on its own, with no vault. */
export async function detect(texts: readonly string[], rules: Omit<Detection, 'values'>): Promise<Span[][]> {
  const detection = { ...rules, values: new KnownValues() };
  const spans: Span[][] = [];
  for (const batch of chunks(texts, TEXTS_AT_ONCE)) {
    const inspected = await Promise.all(batch.map((text) => inspect([{ text }], detection)));
    spans.push(
      ...inspected.flat().map((inspection) => inspection.spans.map(({ unsure: _unsure, ...span }) => span)),
    );
  }
  return spans;
}

/** The vault entries whose tokens these texts use. */
export function valueIdsIn(texts: readonly string[], values: KnownValues): string[] {
  const entries = distinct(texts.flatMap((text) => text.match(TOKEN_PATTERN) ?? [])).map((token) =>
    values.entryOf(token),
  );
  return distinct(entries.flatMap((entry) => (entry && entry.spelling !== null ? [entry.id] : [])));
}

/** The ids of the unlearnt entries whose spellings occur in these texts. */
export function unlearntIn(texts: readonly string[], values: KnownValues): string[] {
  if (values.unlearnt.length === 0) return [];
  return texts.flatMap((text) => values.findUnlearnt(new Scan(text)).map(({ type: id }) => id));
}

type TokenFor = (type: string, spelling: string, unsure?: boolean) => string;

function lookingUpIn(known: KnownValues, beside?: KnownValues): TokenFor {
  return (type, spelling) => {
    const token = known.lookUp(type, spelling) ?? beside?.lookUp(type, spelling);
    return token ? formatToken(token) : bareToken(type);
  };
}

function replace({ field: { text, isJson }, spans: found }: Inspection, tokenFor: TokenFor): Masked {
  const spans = found.map(({ unsure, ...span }) => ({
    ...span,
    token: tokenFor(span.type, (isJson ? unescaped : String)(text.slice(span.start, span.end)), unsure),
  }));
  return { text: replaceSpans(text, spans, ({ token }) => token) as MaskedText, spans };
}
