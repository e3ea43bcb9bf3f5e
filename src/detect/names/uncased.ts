/** Judges a run that is all in lower case or all in capitals, where the letter case says nothing. */
import { hasEnding, readingsOf } from '../../language/alphabets.js';
import { wordsOfAll } from '../../language/languages.js';
import { Is } from '../../language/lexicon.js';
import { isMistyped } from '../../language/typos.js';
import { isBareAnswer } from './bare-answer.js';
import { isListed } from './everyday.js';
import type { NameReader } from './name-reader.js';
import { hasInitialOrParticle, type Run } from './runs.js';

const SELF_INTRODUCTIONS = wordsOfAll(({ names }) => names?.selfIntroductions);
const VERB_NAMES = wordsOfAll(({ names }) => names?.verbNames);

export function isUncasedName(words: NameReader, run: Run): boolean {
  if (isBareAnswer(words, run)) return true;
  return words.isInflected(run.from) ? isNameByMorphology(words, run) : isNameByLexicon(words, run);
}

function isNameByLexicon(words: NameReader, run: Run): boolean {
  const { from, parts, leadUp, hinted } = run;
  const first = words.folded(from);
  const isFamiliar = words.has(from, Is.Familiar);
  // "anna keller" is a name, and "mark keller as done" need not be one.
  if (hasSecondName(words, run))
    return words.is(from, 'given', 'family', 'unknown') || (isFamiliar && !VERB_NAMES.has(first));
  if (leadUp === 'against') return false;

  switch (words.kind(from)) {
    case 'given':
      return hinted || parts.length > 1 || first.length > (isFamiliar ? 2 : 5);
    case 'family':
      return hinted;
    case 'wordGiven':
      return followsSelfIntroduction(words, run) && !VERB_NAMES.has(first) && isComplete(words, run);
    case 'unknown':
      return followsSelfIntroduction(words, run) && first.length > 3 && !isMistyped(first);
    default:
      return false;
  }
}

function isNameByMorphology(words: NameReader, run: Run): boolean {
  const { from, parts, leadUp, hinted } = run;
  const first = words.folded(from);
  if (hasSecondName(words, run) && !words.is(from, 'unknown')) return true;
  // A surname with initials. A surname that is also a word needs a hint, or a dot after the initial.
  if (hasInitialOrParticle(run) && words.is(from, 'family', 'wordFamily'))
    return hinted || words.is(from, 'family') || words.scan.gap(from + 2) === '.';
  if (leadUp === 'against') return false;

  const { given, family, patronymic } = readingsOf(first);
  switch (words.kind(from)) {
    case 'given':
      return hinted || parts.length > 1 || first.length > 2;
    case 'family':
      return hinted || (first.length > 4 && family + patronymic > 0);
    case 'wordGiven':
      if (followsSelfIntroduction(words, run)) return isComplete(words, run);
      return leadUp === 'hint' && (isListed(first) || given >= 0.5);
    case 'unknown':
      return hinted && hasEnding(first, 'petName');
    default:
      return false;
  }
}

/** Whether the run's second word is plainly a name. After a word such as "the", the first word must be a first name too. */
function hasSecondName(words: NameReader, { from, parts: [, second], leadUp }: Run): boolean {
  if (second === undefined || !words.is(second, 'given', 'family')) return false;
  return leadUp !== 'against' || words.is(from, 'given');
}

/** "i am …", "this is …". */
function followsSelfIntroduction(words: NameReader, { from, leadUp }: Run): boolean {
  return leadUp === 'hint' && SELF_INTRODUCTIONS.has(words.folded(from - 1));
}

/** Whether the run is a whole name, and not the start of a phrase such as "rich enough". */
function isComplete(words: NameReader, { to, parts }: Run): boolean {
  return parts.length > 1 || !words.isJoined(to) || words.is(to, 'never') || words.isCue(to);
}
