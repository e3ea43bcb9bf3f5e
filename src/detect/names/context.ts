import { patternOfAll, phrasesOfAll, wordsOfAll } from '../../language/languages.js';
import { isStopWord } from '../../language/terms.js';
import { isCapitalised, type Word } from '../../language/words.js';
import { countWhile } from '../../platform/lists.js';
import type { Scan } from '../scan.js';

const INTRODUCTIONS = phrasesOfAll(({ names }) => names?.introductions);
const HINTS = phrasesOfAll(({ names }) => names?.hints);
const VERBS = phrasesOfAll(({ names }) => names?.verbs);
const AGAINST = phrasesOfAll(({ names }) => names?.against);
const DESIGNATORS = phrasesOfAll(({ names }) => names?.designators);
const COPULAS = wordsOfAll(({ names }) => names?.copulas);
const NAME_NOUNS = wordsOfAll(({ names }) => names?.nouns);
const AMBIGUOUS_TITLES = wordsOfAll(({ names }) => names?.ambiguousTitles);
const BEFORE_MONTH = wordsOfAll(({ names }) => names?.beforeMonth);
const AFTER_GIVEN_NAME = wordsOfAll(({ names }) => names?.afterGivenName);
const SPEECH_VERB = new RegExp(`^${patternOfAll(({ names }) => names?.speechVerbs)}`);
const MONTHS = wordsOfAll(({ cues }) => cues?.months);

export function isUpperCase({ text }: Word): boolean {
  return text.length > 1 && !/\p{Ll}/u.test(text) && isCapitalised(text);
}

/** What the words before a word say of it: it is a name, it is one if it could be, or it is more likely a place or a thing. */
export type LeadUp = 'introduction' | 'hint' | 'against' | undefined;

export function leadUpTo(scan: Scan, index: number): LeadUp {
  const { words } = scan;
  const gap = scan.gap(index);
  if (index === 0 || gap === '' || /[!;\ufffc]/.test(gap)) return undefined;
  const to =
    COPULAS.has(words[index - 1]?.folded ?? '') && /^[ ']$/.test(scan.gap(index - 1)) ? index - 1 : index;
  // "Name:" is a label and "your name?" a question, but "file name:" is neither.
  const cue = scan.cues[countWhile(scan.cues, (match) => match.to <= to) - 1];
  const named = cue?.to === to ? cue.values : [];
  if (named.includes('OTHER') && NAME_NOUNS.has(words[to - 1]?.folded ?? '')) return 'against';
  if (gap.includes('?')) return named.includes('PERSON') ? 'hint' : undefined;
  if (named.includes('PERSON') && /^[*]{0,2}:/.test(gap)) return 'introduction';

  // A full stop belongs to "Mr." but ends "what is my name."
  const introduction = INTRODUCTIONS.before(words, to) ?? INTRODUCTIONS.before(words, index);
  const ended =
    gap.includes(',') ||
    (gap.includes('.') && (introduction?.from !== index - 1 || (words[index - 1]?.text.length ?? 0) > 4));
  // After a number, "ms" is milliseconds and "dr" a drive.
  const measured =
    words.slice(Math.max(0, index - 4), index - 1).some(({ text }) => /^\d/.test(text)) &&
    AMBIGUOUS_TITLES.has(words[index - 1]?.text ?? '');
  if (introduction && !ended && !measured) return 'introduction';
  if (gap.includes('.')) return undefined;
  if (HINTS.before(words, index) ?? HINTS.before(words, to)) return 'hint';
  return gap === ' ' && AGAINST.before(words, index) ? 'against' : undefined;
}

/** Whether a word is itself one of those that lead up to a name, as "said" and "name" are. */
export function isLeadWord({ words }: Scan, index: number): boolean {
  return (HINTS.at(words, index) ?? INTRODUCTIONS.at(words, index) ?? VERBS.at(words, index)) !== undefined;
}

/** Whether the words from `to` on treat what comes before as a person: "… said". */
export function actsAfter(scan: Scan, to: number): boolean {
  return scan.gap(to) === ' ' && VERBS.at(scan.words, to) !== undefined;
}

export function isDesignator(scan: Scan, index: number): boolean {
  return DESIGNATORS.at(scan.words, index) !== undefined;
}

/** Whether an everyday word is used as a name here: "I asked Will", "thanks, will", "Will said". */
export function readsAsName(scan: Scan, index: number): boolean {
  const word = scan.words[index];
  if (!word) return false;
  const lead = leadUpTo(scan, index);
  if (lead === 'introduction' || scan.words.length === 1) return true;
  const next = scan.words[index + 1];
  const previous = scan.words[index - 1]?.folded ?? '';
  const isInDate = /^\d/.test(next?.text ?? '') || /^\d/.test(previous) || BEFORE_MONTH.has(previous);
  if (MONTHS.has(word.folded) && isInDate) return false;
  const endsClause = !next || scan.gap(index + 1) !== ' ';
  if (!isCapitalised(word.text) || isUpperCase(word))
    return (
      (lead === 'hint' && endsClause) ||
      (lead !== 'against' && !isStopWord(word.folded) && SPEECH_VERB.test(next?.folded ?? ''))
    );
  if (!scan.startsSentence(index)) return lead !== 'against';
  return (
    lead === 'hint' ||
    actsAfter(scan, index + 1) ||
    /^[,':]/.test(scan.gap(index + 1)) ||
    AFTER_GIVEN_NAME.has(next?.folded ?? '')
  );
}
