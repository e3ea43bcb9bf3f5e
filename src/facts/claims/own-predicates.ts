/** Recognises a tenant's own predicates. The head finds a value, and the nearest examples name it. */
import type { Range } from '../../domain/pii.js';
import { toUnitLength, type HeadEncoder, type TokenPass } from '../../models/embedder.js';
import { confidenceAsAnyOf, type FactSpan, type SpanLabel } from '../../models/fact-spans.js';
import type { Layer } from '../../models/heads.js';
import { groupBy, itemAt } from '../../platform/lists.js';
import type { Policy } from '../../policy/policy.js';

export type OwnPredicateOf = (
  span: FactSpan,
  pass: TokenPass,
) => { predicate: string; confidence: number } | undefined;

/** The labels that the head may give to the value of a predicate that it does not know. */
const OPEN_LABELS: readonly SpanLabel[] = [
  'detail',
  'plan',
  'likes',
  'uses',
  'device',
  'vehicle',
  'constraint',
];
/** About one value in 300 of other predicates comes this near by chance. */
const NEAR_ENOUGH = 0.785;

/** For each predicate, the mean of its examples' meanings. */
const prototypes = new WeakMap<Policy, [string, Float32Array][]>();

/** Undefined for a tenant that gives no examples. */
export async function ownPredicatesOf(
  policy: Policy,
  encoder: HeadEncoder,
  calibration: Layer,
): Promise<OwnPredicateOf | undefined> {
  if (policy.predicateExamples.length === 0) return undefined;
  const known = prototypes.get(policy) ?? (await prototypesOf(policy, encoder));
  prototypes.set(policy, known);

  return (span, pass) => {
    if (!OPEN_LABELS.includes(span.label)) return undefined;
    const meaning = meaningOf(span, pass);
    const [predicate, nearness] = known
      .map(
        ([name, prototype]) =>
          [name, prototype.reduce((sum, value, i) => sum + value * meaning[i]!, 0)] as const,
      )
      .reduce((a, b) => (b[1] > a[1] ? b : a));
    return nearness >= NEAR_ENOUGH
      ? { predicate, confidence: confidenceAsAnyOf(OPEN_LABELS, span, calibration) }
      : undefined;
  };
}

async function prototypesOf(
  { predicateExamples }: Policy,
  encoder: HeadEncoder,
): Promise<[string, Float32Array][]> {
  const passes = await encoder.readTokens(
    predicateExamples.map(({ text }) => text),
    { withStates: true },
  );
  const read = predicateExamples.map((example, i) => ({
    ...example,
    meaning: meaningOf(example, itemAt(passes, i)),
  }));
  return [...groupBy(read, ({ predicate }) => predicate)].map(([predicate, own]) => [
    predicate,
    directionOf(own.map(({ meaning }) => meaning)),
  ]);
}

/** The mean of the value's token states, joined with the sentence's vector. */
function meaningOf({ start, end }: Range, { vector, places, states }: TokenPass): Float32Array {
  const own = states.filter((_, i) => places[i]!.start < end && start < places[i]!.end);
  const value = own.length > 0 ? directionOf(own.map((state) => state.subarray(0, vector.length))) : vector;
  return toUnitLength(Float32Array.of(...value, ...vector));
}

function directionOf(vectors: readonly Float32Array[]): Float32Array {
  return toUnitLength(vectors.reduce((sum, vector) => sum.map((value, i) => value + vector[i]!)));
}
