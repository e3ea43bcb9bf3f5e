import { setImmediate } from 'node:timers/promises';
import { itemAt } from '../../domain/lists.js';
import type { NameTagger } from '../../models/tagger.js';
import type { Policy } from '../policy/policy.js';
import { KnownValues } from '../tokens/known-values.js';
import { Inspection, type Field } from './inspection.js';
import { findNames, type NameSpan } from './names/find-names.js';
import { settleDoubts, withoutModel } from './names/tagging.js';
import type { Finding } from './recognizer.js';
import { RECOGNIZERS } from './recognizers/index.js';
import type { Scan } from './scan.js';

export interface Detection {
  /** What the space knows. */
  values: KnownValues;
  /** What another space in the same call knows: a team beside a user, or a user beside a team. It learns nothing. */
  beside?: KnownValues | undefined;
  policy: Policy;
  tagger: NameTagger | null;
}

/** Masking a value changes what its neighbours look like, which in real text settles by the second round. */
const MOST_ROUNDS = 6;
/** Other requests get a turn after this much text. */
const CHARACTERS_PER_TURN = 20_000;

/**
 * Finds the personal data in the fields of one call: known values, then patterns, then names by rule, then the doubtful
 * names by the model. It goes round until the masked text holds nothing more, so that masking twice changes nothing.
 */
export async function inspect(fields: readonly Field[], detection: Detection): Promise<Inspection[]> {
  const pause = pacing();
  const inspections: Inspection[] = [];
  const doubts: NameSpan[][] = [];
  for (const field of fields) {
    const inspection = new Inspection(field, detection.policy);
    inspections.push(inspection);
    doubts.push(applyRules(inspection, detection));
    await pause(field);
  }
  const modelHasSpoken = await settleNames(inspections, doubts, detection);

  // A value that is found once is masked wherever else it stands in the call, also where nothing points to it.
  const found = new KnownValues();
  let changed = new Set(inspections.filter((inspection) => inspection.settle()));
  for (let round = 1; round < MOST_ROUNDS && changed.size > 0; round++) {
    for (const { field, spans } of changed)
      for (const { type, start, end } of spans) found.learn(type, field.text.slice(start, end));
    const next = new Set<Inspection>();
    for (const inspection of inspections) {
      const recurring = found.find(inspection.scan);
      inspection.add(recurring);
      if (changed.has(inspection) || recurring.length > 0) {
        const doubtful = applyRules(inspection, detection);
        if (!modelHasSpoken) inspection.add(withoutModel(doubtful));
      }
      if (inspection.settle()) next.add(inspection);
      await pause(inspection.field);
    }
    changed = next;
  }
  return inspections;
}

/** Adds all that the rules are sure of, and returns the names that they are not. */
function applyRules(inspection: Inspection, { values, beside, policy }: Detection): NameSpan[] {
  const { scan, field } = inspection;
  const known = [...values.find(scan), ...(beside?.find(scan) ?? [])];
  inspection.add(known.map((span) => ({ ...span, announced: true })));
  for (const recognize of [...policy.recognizers, ...RECOGNIZERS]) inspection.add(recognize(scan));
  if (policy.actions.get('PERSON') === 'keep' || (field.patternsOnly && !scan.asked.includes('PERSON')))
    return [];

  const names = findNames(scan);
  inspection.add(names.filter(({ certainty }) => certainty === 'sure'));
  return field.patternsOnly
    ? []
    : inspection.unexplained(names.filter(({ certainty }) => certainty !== 'sure'));
}

/** The values that the policy leaves readable. A known name inside one of them stays with it. */
export function keptValuesIn(scan: Scan, policy: Policy): Finding[] {
  if (![...policy.actions.values()].includes('keep')) return [];
  return RECOGNIZERS.flatMap((recognize) => [...recognize(scan)]).filter(
    ({ type }) => policy.actions.get(type) === 'keep',
  );
}

/** Says whether the model was used. Without it, the likely names stand and the possible ones do not. */
async function settleNames(
  inspections: readonly Inspection[],
  doubts: readonly NameSpan[][],
  { tagger }: Detection,
): Promise<boolean> {
  const usable = tagger !== null && !isSkipped(tagger);
  const texts = inspections.map(({ scan }, i) => ({ scan, spans: itemAt(doubts, i) }));
  const urgent = inspections.some(({ field }) => field.query);
  // A model that is required must be there even when this text has no need of it: a failure must not depend on the text.
  if (usable && tagger.problem() !== null) await tagger.tag([], urgent);
  const names = usable ? await settleDoubts(tagger, texts, urgent) : doubts.map(withoutModel);
  inspections.forEach((inspection, i) => inspection.add(itemAt(names, i)));
  return usable;
}

/** Whether masking is going on by the rules alone although a model is wanted. Replies say so. */
export function isSkipped(tagger: NameTagger | null): boolean {
  return tagger !== null && tagger.problem() !== null && tagger.mayBeSkipped();
}

function pacing(): (field: Field) => Promise<void> | undefined {
  let characters = 0;
  return ({ text }) => {
    characters += text.length + 20;
    if (characters < CHARACTERS_PER_TURN) return undefined;
    characters = 0;
    return setImmediate();
  };
}
