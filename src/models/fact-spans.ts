/** Decodes the facts head's per-token output into spans. */
import type { Range } from '../domain/pii.js';
import { PREDICATES, type KnownPredicate } from '../domain/predicates.js';
import type { TokenPass } from './embedder.js';
import { applyLayer, sigmoid, softmax, type Layer, type Odds } from './heads.js';

/**
 * `detail` is the value of an attribute with no predicate, and `key` is its name. `when` dates an announced
 * change.
 */
export type SpanLabel = KnownPredicate | 'detail' | 'key' | 'when';

/** The head's output columns, in order. Retrain the head after a change here or in `PREDICATES`. */
export const COLUMNS = {
  bounds: ['outside', 'first', 'further'],
  label: [...Object.keys(PREDICATES), 'detail', 'key', 'when'] as SpanLabel[],
  stance: [
    'holds',
    // The value corrects a mistake. A `meant` value stands alone, and needs the previous turn to make sense.
    'fix',
    'meant',
    // The value is denied, or was never true.
    'wrong',
    // The value was true until recently. With `over` the span is only a general word: "I quit my job".
    'ended',
    'over',
    'future',
    'past',
    // The value is mentioned but not claimed.
    'no',
  ],
  whose: ['user', 'kin', 'other'],
} as const;

export type Stance = (typeof COLUMNS.stance)[number];
export type Whose = (typeof COLUMNS.whose)[number];

export interface FactSpan extends Range {
  label: SpanLabel;
  labels: Odds<SpanLabel>;
  stance: Stance;
  /** The summed probability of this stance and the stances like it. */
  stanceOdds: number;
  whose: Whose;
  /** Four log-odds from the head: for the span's bounds, its label, its stance and `whose`. */
  evidence: Float32Array;
  /** The calibrated probability that the span is right, fitted on held-out examples. */
  confidence: number;
}

/** Groups of stances that are easily confused and affect the graph alike. Their probabilities are summed. */
const ALIKE: readonly (readonly Stance[])[] = [
  ['holds', 'fix'],
  ['wrong', 'ended', 'over'],
  ['past', 'no'],
];

export function stancesLike(stance: Stance): readonly Stance[] {
  return ALIKE.find((group) => group.includes(stance)) ?? [stance];
}

/**
 * Length limits, in characters. The head reads a message of up to `answer` together with the question before it.
 * It reads a message of up to `leaning` together with the speaker's previous turn, which is cut at `earlier`.
 */
export const LONGEST = { answer: 60, leaning: 120, earlier: 200 };

export function lastQuestionIn(text: string): string | undefined {
  return text
    .slice(-400)
    .match(/[^.!?\n]{1,160}\?/g)
    ?.at(-1)
    ?.trim();
}

/** Builds the context that precedes a message in the head's input. */
export function leadOf(earlier: string | undefined, question: string | undefined): string {
  return `${earlier === undefined ? '' : `${earlier} || `}${question === undefined ? '' : `${question} >> `}`;
}

/** Splits a text into words and punctuation marks. Each is classified at the model token where it begins. */
export function unitsIn(text: string, places: readonly Range[]): (Range & { token: number })[] {
  let token = 0;
  return Array.from(text.matchAll(/[\p{L}\p{N}\p{M}]+|\S/gu)).flatMap(({ 0: unit, index: start }) => {
    while (token < places.length && places[token]!.end <= start) token++;
    const end = start + unit.length;
    return token < places.length && places[token]!.start < end ? [{ start, end, token }] : [];
  });
}

/**
 * Adjacent words with the same label form one value, because the items of a list have commas or "and" between
 * them.
 */
export function factSpansIn(text: string, { places, logits }: TokenPass, calibration: Layer): FactSpan[] {
  const runs: (Range & { rows: Float32Array[]; bounded: number })[] = [];
  let isOpen = false;
  for (const { start, end, token } of unitsIn(text, places)) {
    const row = logits[token]!;
    const { outside, first, further } = oddsOf('bounds', [row]);
    const last = runs.at(-1);
    if (outside >= 0.5) {
      // A span is less certain if the next word may belong to it.
      if (last && isOpen) last.bounded = Math.min(last.bounded, 1 - further);
    } else if (last && isOpen && (further > first || labelOf(last.rows) === labelOf([row])))
      Object.assign(last, { end, rows: [...last.rows, row], bounded: Math.min(last.bounded, 1 - outside) });
    else runs.push({ start, end, rows: [row], bounded: 1 - outside });
    isOpen = outside < 0.5;
  }

  return runs.map(({ start, end, rows, bounded }) => {
    const [labels, stances, owners] = [oddsOf('label', rows), oddsOf('stance', rows), oddsOf('whose', rows)];
    const [label, stance, whose] = [likeliest(labels), likeliest(stances), likeliest(owners)];
    const stanceOdds = stancesLike(stance).reduce((sum, other) => sum + stances[other], 0);
    const evidence = Float32Array.of(bounded, labels[label], stanceOdds, owners[whose]).map(logOdds);
    const confidence = sigmoid(applyLayer(calibration, evidence)[0]!);
    return { start, end, label, labels, stance, stanceOdds, whose, evidence, confidence };
  });
}

/** The confidence of a span for which any of these labels would be right. */
export function confidenceAsAnyOf(
  alike: readonly SpanLabel[],
  { labels, evidence }: FactSpan,
  calibration: Layer,
): number {
  const together = logOdds(alike.reduce((sum, label) => sum + labels[label], 0));
  return sigmoid(applyLayer(calibration, evidence.with(1, together))[0]!);
}

function labelOf(rows: readonly Float32Array[]): SpanLabel {
  return likeliest(oddsOf('label', rows));
}

type Part = keyof typeof COLUMNS;

/** The probabilities of one group of columns, from the mean of the rows' logits. */
function oddsOf<P extends Part>(part: P, rows: readonly Float32Array[]): Odds<(typeof COLUMNS)[P][number]> {
  const parts = Object.keys(COLUMNS) as Part[];
  const offset = parts.slice(0, parts.indexOf(part)).reduce((sum, before) => sum + COLUMNS[before].length, 0);
  const names: readonly string[] = COLUMNS[part];
  const odds = softmax(
    Float32Array.from(names, (_, i) => rows.reduce((sum, row) => sum + row[offset + i]!, 0) / rows.length),
  );
  return Object.fromEntries(names.map((name, i) => [name, odds[i]])) as Odds<(typeof COLUMNS)[P][number]>;
}

function likeliest<Label extends string>(odds: Odds<Label>): Label {
  return (Object.keys(odds) as Label[]).reduce((a, b) => (odds[b] > odds[a] ? b : a));
}

/** Probabilities are capped here, because higher values carry no more information. */
const MAX_PROBABILITY = 0.995;

function logOdds(probability: number): number {
  const capped = Math.min(MAX_PROBABILITY, probability);
  return Math.log(capped / (1 - capped));
}
