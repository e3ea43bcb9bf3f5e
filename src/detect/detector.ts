import { flagsOf, Is } from '../language/lexicon.js';
import type { Tagger } from '../models/tagger.js';
import { itemAt } from '../platform/lists.js';
import { mapWithPauses, pause } from '../platform/pause.js';
import type { DetectionPolicy } from './detection-policy.js';
import { findValues } from './head/find-values.js';
import { Inspection, type Field, type Found } from './inspection.js';
import { KnownValues } from './known-values/known-values.js';
import { findNames, type NameSpan } from './names/find-names.js';
import { settleDoubts, withoutModel } from './names/tagging.js';
import type { Finding } from './recognizer.js';
import { RECOGNIZERS } from './recognizers/index.js';
import type { Scan } from './scan.js';

export interface Detection {
  /** The values that the space knows. */
  values: KnownValues;
  /** The values of another space in the same call: a team beside a user, or a user beside a team. They are only read. */
  beside?: KnownValues | undefined;
  policy: DetectionPolicy;
  tagger: Tagger | null;
  /** What earlier calls found. A field that it knows is searched for known values only. */
  earlier?: EarlierFindings | undefined;
}

export interface EarlierFindings {
  get(field: Field): readonly Found[] | undefined;
  set(field: Field, spans: readonly Found[]): void;
}

/** Masking a value changes what its neighbours look like, which in real text settles by the second round. */
const MOST_ROUNDS = 6;

/** In characters. On a longer text the rules pause between steps, so that other requests can run. */
const LONG_TEXT = 2000;

/** What the rules have found and are not sure of. */
interface Doubts {
  findings: Finding[];
  names: NameSpan[];
}

/**
 * Finds the personal data in the fields of one call: known values, then patterns, then the rest by the model. It goes
 * round until the masked text holds nothing more, so that masking twice changes nothing.
 */
export async function inspect(fields: readonly Field[], detection: Detection): Promise<Inspection[]> {
  const tagger = isSkipped(detection.tagger) ? null : detection.tagger;
  const rules = { ...detection, tagger };
  const inspections: Inspection[] = [];
  const unread: Inspection[] = [];
  const doubts: Doubts[] = [];
  for (const field of fields) {
    const earlier = detection.earlier?.get(field);
    const inspection = new Inspection(field, rules, earlier);
    inspections.push(inspection);
    if (earlier) await findKnown(inspection, rules);
    else {
      unread.push(inspection);
      doubts.push(await applyRules(inspection, rules));
    }
  }
  const settled = tagger ? await askModel(tagger, unread, doubts) : doubts.map(acceptAll);
  unread.forEach((inspection, i) => inspection.add(itemAt(settled, i)));

  // A value that is surely found once is masked wherever else it stands in the call, also where nothing points to it.
  const found = new KnownValues();
  const hasFound = await mapWithPauses(inspections, (inspection) => inspection.settle());
  let changed = new Set(inspections.filter((_, i) => hasFound[i]));
  let teaching = inspections.filter(({ spans }) => spans.length > 0);
  for (let round = 1; round < MOST_ROUNDS && teaching.length > 0; round++) {
    for (const { field, spans } of teaching)
      await mapWithPauses(spans, ({ type, start, end, unsure }) =>
        found.learn(type, field.text.slice(start, end), { unsure }),
      );
    const next = new Set<Inspection>();
    for (const inspection of inspections) {
      const recurring = knownIn(inspection, found);
      inspection.add(recurring);
      if (changed.has(inspection) || recurring.length > 0) {
        const further = await applyRules(inspection, rules);
        if (!tagger) inspection.add(acceptAll(further));
      }
      if (inspection.settle()) next.add(inspection);
      await pause();
    }
    changed = next;
    teaching = [...next];
  }
  if (tagger === detection.tagger)
    for (const { field, spans } of inspections) detection.earlier?.set(field, spans);
  return inspections;
}

function knownIn({ scan, field }: Inspection, values: KnownValues): Finding[] {
  // A query teaches the vault nothing, and must find the texts in which an unsure value was masked.
  return field.mayBeRestored ? values.findRestored(scan) : values.find(scan, { evenUnsure: field.query });
}

async function findKnown(inspection: Inspection, { values, beside }: Detection): Promise<void> {
  await pause();
  const known = [...knownIn(inspection, values), ...(beside ? knownIn(inspection, beside) : [])];
  inspection.add(known.map((span) => ({ ...span, announced: true })));
}

/** Adds all that the rules are sure of, and returns the rest. */
async function applyRules(inspection: Inspection, detection: Detection): Promise<Doubts> {
  await findKnown(inspection, detection);
  const { scan, field } = inspection;
  const { policy, tagger } = detection;
  const hasHead = tagger !== null && 'read' in tagger;
  const found: Finding[] = [];
  const isLong = scan.text.length > LONG_TEXT;
  for (const recognize of [...policy.recognizers, ...RECOGNIZERS]) {
    if (isLong) await pause();
    for (const finding of recognize(scan)) {
      found.push(finding);
      if (isLong) await pause();
    }
  }
  const isForHead = (finding: Finding): boolean =>
    hasHead && (finding.doubtful ?? false) && !isNamedByKey(scan, finding);
  inspection.add(found.filter((finding) => !isForHead(finding)));
  const findings = found.filter(isForHead);
  if (policy.actions.get('PERSON') === 'keep' || (field.patternsOnly && !scan.asked.includes('PERSON')))
    return { findings, names: [] };

  await pause();
  const names = await findNames(scan);
  if (hasHead && !field.patternsOnly) {
    // A wrong name in a query does no lasting harm, so one that everybody knows need not wait for the head.
    if (field.query) inspection.add(withoutModel(names.filter((name) => isFamiliar(scan, name))));
    return { findings: [...findings, ...withoutModel(names)], names: [] };
  }
  inspection.add(withoutModel(names).filter(({ unsure }) => !unsure));
  const unsettled = field.patternsOnly ? [] : names.filter(({ certainty }) => certainty !== 'sure');
  return { findings, names: inspection.unexplained(unsettled) };
}

/** In `{"pin":4921}`, the key says what the value is more surely than the head can. */
function isNamedByKey({ text }: Scan, { start, announced = false }: Finding): boolean {
  return announced && /": ?"?$/.test(text.slice(Math.max(0, start - 4), start));
}

function isFamiliar(scan: Scan, { start, end, certainty }: NameSpan): boolean {
  const word = itemAt(scan.words, scan.wordAt(start));
  return certainty === 'sure' && word.end === end && (flagsOf(word.folded) & Is.Familiar) !== 0;
}

function acceptAll({ findings, names }: Doubts): Finding[] {
  return [...findings, ...withoutModel(names)];
}

async function askModel(
  tagger: Tagger,
  inspections: readonly Inspection[],
  doubts: readonly Doubts[],
): Promise<Finding[][]> {
  const urgent = inspections.some(({ field }) => field.query);
  // The model must be there even when this text has no need of it: a failure must not depend on the text.
  if (tagger.problem() !== null) await ('read' in tagger ? tagger.read([], urgent) : tagger.tag([], urgent));
  if ('read' in tagger)
    return findValues(
      tagger,
      inspections,
      doubts.map(({ findings }) => findings),
      urgent,
    );
  const texts = inspections.map(({ scan }, i) => ({ scan, spans: itemAt(doubts, i).names }));
  return settleDoubts(tagger, texts, urgent);
}

/** The values that the policy leaves readable. A known name inside one of them stays with it. */
export function keptValuesIn(scan: Scan, policy: DetectionPolicy): Finding[] {
  if (![...policy.actions.values()].includes('keep')) return [];
  return RECOGNIZERS.flatMap((recognize) => [...recognize(scan)]).filter(
    ({ type }) => policy.actions.get(type) === 'keep',
  );
}

/** Whether masking is going on by the rules alone although a model is wanted. Replies say so. */
export function isSkipped(tagger: Tagger | null): boolean {
  return tagger !== null && tagger.problem() !== null && tagger.mayBeSkipped();
}
