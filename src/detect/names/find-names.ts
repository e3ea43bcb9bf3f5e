import type { Span } from '../../domain/pii.js';
import { flagsOf, Is, isMistyped } from '../../language/lexicon.js';
import { readingsOf } from '../../language/ru/morphology.js';
import { pause } from '../../platform/pause.js';
import type { Scan } from '../scan.js';
import { actsAfter, isDesignator, leadUpTo, readsAsName } from './context.js';
import { isListed } from './everyday.js';
import { NameWords } from './name-words.js';
import { isIntroduced, runEnd } from './runs.js';
import { isPatronymic, type WordKind } from './word-kinds.js';

/** `sure` needs no model. `likely` stands unless a model says otherwise. `possible` counts only if a model agrees. */
export type Certainty = 'sure' | 'likely' | 'possible';

/** An `announced` name answers a question for one. */
export type NameSpan = Span & { certainty: Certainty; announced: boolean };

/** Words from `from` up to `to` that could be one name. `parts` leaves out its initials and particles. */
interface Run {
  from: number;
  to: number;
  parts: number[];
  /** The words around it treat it as a person. */
  hinted: boolean;
}

const WORDS_AT_ONCE = 100;

/** Finds runs of words that could be one name, and weighs each by its words, their letter case and what stands around it. */
export async function findNames(scan: Scan): Promise<NameSpan[]> {
  const words = new NameWords(scan);
  const spans: NameSpan[] = [];
  for (let from = 0; from < scan.words.length;) {
    if (from % WORDS_AT_ONCE === 0) await pause();
    const to = runEnd(words, from);
    const certainty = to > from ? weigh(words, from, to) : undefined;
    if (certainty) {
      const [start, end] = [scan.words[from]!.start, scan.words[to - 1]!.end];
      const announced = certainty === 'sure' && scan.asked.includes('PERSON') && isIntroduced(words, from);
      spans.push({ start, end, type: 'PERSON', certainty, announced });
    }
    from = certainty ? to : from + 1;
  }
  return spans;
}

function weigh(words: NameWords, from: number, to: number): Certainty | undefined {
  const { scan } = words;
  const lead = leadUpTo(scan, from);
  const all = Array.from({ length: to - from }, (_, i) => from + i);
  const parts = all.filter((at) => !words.isInitial(at) && !(words.isParticle(at) && at < to - 1));
  const run = { from, to, parts, hinted: lead === 'hint' || actsAfter(scan, to) };

  // "Will do" does not answer "your name?".
  const answers =
    isIntroduced(words, from) &&
    (words.is(from, 'wordGiven')
      ? !words.isJoined(to) || parts.length > 1
      : !words.is(from, 'word') || from > 0);
  if (lead === 'introduction' || answers) return 'sure';
  if (parts.length > 1 && parts.some((at) => isPatronymic(words.folded(at)))) return 'sure';
  if (!parts.some((at) => words.isCased(at)))
    return isUncasedName(words, run, lead === 'against') ? 'sure' : undefined;
  if (namesThing(words, run)) return undefined;

  const weight = all.length > 1 ? weighSeveral(words, run) : weighOne(words, run);
  if (lead !== 'against' || (weight === 'sure' && all.length > 1)) return weight;
  return weight === 'sure' ? 'likely' : weight && 'possible';
}

function weighSeveral(words: NameWords, { from, to, parts, hinted }: Run): Certainty {
  const has = (...kinds: WordKind[]): boolean => parts.some((at) => words.is(at, ...kinds));
  if (isInQuotes(words, from, to) && !(has('given') && has('family'))) return 'possible';
  if (parts.length < to - from)
    return has('given', 'family')
      ? 'sure'
      : has('unknown', 'wordGiven') || words.isRussian(from)
        ? 'likely'
        : 'possible';
  if (has('given', 'family'))
    return has('word', 'thing') || !(has('given') || hinted || words.is(to - 1, 'family'))
      ? 'likely'
      : 'sure';
  if (hinted || (words.isRussian(from) && has('unknown', 'wordGiven', 'wordFamily'))) return 'likely';
  const familiarFirst = words.is(from, 'wordGiven') && words.has(from, Is.Familiar);
  return (familiarFirst && has('unknown', 'wordFamily')) || parts.every((at) => words.is(at, 'unknown'))
    ? 'likely'
    : 'possible';
}

function weighOne(words: NameWords, run: Run): Certainty | undefined {
  const { from, to, hinted } = run;
  const { scan } = words;
  if (words.isRussian(from)) return weighOneRussian(words, run);
  const midSentence = !scan.startsSentence(from);
  switch (words.kind(from)) {
    case 'given':
      return hinted || words.has(from, Is.Familiar) ? 'sure' : 'likely';
    case 'family':
      return hinted ? 'sure' : 'likely';
    case 'wordGiven':
      if (readsAsName(scan, from) && (hinted || !words.isPlace(from))) return 'likely';
      return midSentence || words.has(from, Is.Place) || !words.is(to, 'never') ? 'possible' : undefined;
    case 'word':
      return midSentence || words.folded(to).endsWith('ed') ? 'possible' : undefined;
    case 'wordFamily':
      if (midSentence) return hinted ? 'likely' : 'possible';
      // Most words that open a sentence are only words. A subject is followed by its verb.
      return hinted || !words.has(from, Is.Common) || /(?:ed|^has|^s|^and)$/.test(words.folded(to))
        ? 'possible'
        : undefined;
    default:
      return hinted || /[^\p{ASCII}]/u.test(scan.words[from]?.text ?? '') || isBareAnswer(words, run)
        ? 'likely'
        : 'possible';
  }
}

/** Russian capitalises nothing but proper names, so in the middle of a sentence a capital letter says a great deal. */
function weighOneRussian(words: NameWords, run: Run): Certainty {
  const { from, to, hinted } = run;
  if (isInQuotes(words, from, to)) return 'possible';
  if (words.is(from, 'given', 'family'))
    return leadUpTo(words.scan, from) === 'against' && readingsOf(words.folded(from)).place > 0
      ? 'possible'
      : 'sure';
  if (words.isPlace(from)) return hinted ? 'likely' : 'possible';
  if (!words.scan.startsSentence(from))
    return readingsOf(words.folded(from)).partOfSpeech === 'ADJF' && !hinted ? 'possible' : 'likely';
  const { common } = readingsOf(words.folded(from));
  const addressed = words.is(from, 'wordGiven') && readsAsName(words.scan, from);
  return hinted || addressed || (!words.is(from, 'unknown') && common < 0.5) ? 'likely' : 'possible';
}

/** In lower or upper case only the words themselves can speak, and a cased model does not read them. */
function isUncasedName(words: NameWords, run: Run, against: boolean): boolean {
  const { from, to, parts, hinted } = run;
  const [, second = -1] = parts;
  const { length } = words.folded(from);
  const russian = words.isRussian(from);
  if (isBareAnswer(words, run)) return true;
  if (
    words.is(second, 'given', 'family') &&
    (!words.is(from, 'unknown') || !russian) &&
    (!against || words.is(from, 'given'))
  ) {
    return (
      words.is(from, 'given', 'family', 'unknown') ||
      russian ||
      (words.has(from, Is.Familiar) && !isEverydayVerb(words.folded(from)))
    );
  }
  if (russian && parts.length < to - from && words.is(from, 'family', 'wordFamily'))
    return hinted || words.is(from, 'family') || words.scan.gap(from + 2) === '.';
  if (against) return false;

  switch (words.kind(from)) {
    case 'given':
      return hinted || second >= 0 || (russian || words.has(from, Is.Familiar) ? length > 2 : length > 5);
    case 'family':
      return (
        hinted ||
        (russian &&
          length > 4 &&
          readingsOf(words.folded(from)).family + readingsOf(words.folded(from)).patronymic > 0)
      );
    case 'wordGiven':
      if (russian && leadUpTo(words.scan, from) === 'hint' && !introducesSelf(words, from))
        return isListed(words.folded(from)) || readingsOf(words.folded(from)).given >= 0.5;
      return (
        introducesSelf(words, from) &&
        (russian || !isEverydayVerb(words.folded(from))) &&
        (second >= 0 || !words.isJoined(to) || words.is(to, 'never') || words.isCue(to))
      );
    case 'unknown':
      // A pet form such as «Лёшка» or «Настюха» is in no dictionary.
      if (russian)
        return hinted && /(?:[шнчлр]ьк|[шнч]к|[юу][хшс]|очк|ечк|[ую]л)[аяуюеи]$/.test(words.folded(from));
      return introducesSelf(words, from) && length > 3 && !isMistyped(words.folded(from));
    default:
      return false;
  }
}

/** A message that is nothing but a name or an unknown word or two, and perhaps a number, answers "your name, please". */
function isBareAnswer(words: NameWords, { from, to, parts }: Run): boolean {
  const { lead, words: all } = words.scan;
  if (lead.key !== undefined || lead.question !== undefined || lead.query || parts.length > 3) return false;
  if (from > 0 && !/^(?:\d|(?:yes|sure|ok|its)$)/.test(words.folded(from - 1))) return false;
  const next = Array.from({ length: 6 }, (_, i) => to + i).find(
    (at) =>
      at >= all.length ||
      !(words.is(at, 'never', 'unknown') || words.isCue(at)) ||
      /^\d/.test(words.folded(at)),
  );
  if (
    from > 2 ||
    (to < all.length && !/^\d/.test(words.folded(next ?? -1)) && !(words.isCue(to) && from === 0))
  )
    return false;

  const isCoined = (at: number): boolean => {
    const folded = words.folded(at);
    return (
      words.is(at, 'unknown') &&
      !words.isRussian(at) &&
      folded.length > 3 &&
      /[aeiouy]/.test(folded) &&
      !isMistyped(folded)
    );
  };
  if (words.isRussian(from) && to < all.length && !words.is(from, 'given') && parts.length === 1)
    return false;
  if (parts.some((at) => words.is(at, 'given', 'family') || isCoined(at)))
    return !words.has(from, Is.Common) || words.has(from, Is.Familiar);
  if (
    words.isRussian(from) ||
    !words.is(from, 'wordGiven', 'wordFamily') ||
    words.has(from, Is.Date | Is.Food)
  )
    return false;
  // An everyday word needs company: a second name, or the number that was asked for with it.
  if (parts.length > 1 || to < all.length)
    return words.has(from, Is.Familiar) || (words.has(from, Is.Given) && !words.has(from, Is.Common));
  return words.has(from, Is.Familiar | Is.Given) && !words.has(from, Is.Common | Is.Place | Is.Thing);
}

/** "Baker Street", "Morgan Bank", "Los Angeles". */
function namesThing(words: NameWords, { from, to }: Run): boolean {
  const designated =
    words.scan.gap(to) === ' ' &&
    isDesignator(words.scan, to) &&
    (words.isCapitalised(to) || words.isRussian(to));
  return (
    designated ||
    (to - from <= 2 &&
      (flagsOf(`${words.folded(to - 2)} ${words.folded(to - 1)}`) & (Is.Place | Is.Town | Is.Thing)) !== 0)
  );
}

/** Russian puts the names of firms, ships and newspapers in quotes, and people's never. */
function isInQuotes(words: NameWords, from: number, to: number): boolean {
  return words.isRussian(from) && /[«"“]$/.test(words.scan.gap(from)) && /^[»"”]/.test(words.scan.gap(to));
}

function introducesSelf(words: NameWords, at: number): boolean {
  return (
    /^(?:am|m|im|myself|name|is|its|named|зовут|это|я)$/.test(words.folded(at - 1)) &&
    leadUpTo(words.scan, at) === 'hint'
  );
}

function isEverydayVerb(folded: string): boolean {
  return /^(?:will|may|mark|bill|hope|grant|chase|sue)$/.test(folded);
}
