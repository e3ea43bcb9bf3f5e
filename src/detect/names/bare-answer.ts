/** A message that is only a name, and perhaps a number, answers "Your name, please" even when that question is not known. */
import { wordsOfAll } from '../../language/languages.js';
import { Is } from '../../language/lexicon.js';
import { isMistyped } from '../../language/typos.js';
import type { NameReader } from './name-reader.js';
import type { Run } from './runs.js';

const ANSWER_OPENERS = wordsOfAll(({ names }) => names?.answerOpeners);

const MOST_PARTS = 3;
/** How many words may stand before the name, and between the name and the number. */
const MOST_BEFORE = 2;
const MOST_BEFORE_NUMBER = 5;

export function isBareAnswer(words: NameReader, run: Run): boolean {
  const { key, question, query } = words.scan.lead;
  if (key !== undefined || question !== undefined || query || run.parts.length > MOST_PARTS) return false;
  return opensMessage(words, run) && closesMessage(words, run) && looksLikeName(words, run);
}

/** The run comes first, or soon after a "yes" or a number. */
function opensMessage(words: NameReader, { from }: Run): boolean {
  if (from === 0) return true;
  return from <= MOST_BEFORE && (words.isNumber(from - 1) || ANSWER_OPENERS.has(words.folded(from - 1)));
}

/** The run comes last, or only another value follows it: "anna keller, account 4417". */
function closesMessage(words: NameReader, { from, to }: Run): boolean {
  if (to === words.scan.words.length || (from === 0 && words.isCue(to))) return true;
  for (let at = to; at <= to + MOST_BEFORE_NUMBER; at++) {
    if (words.isNumber(at)) return true;
    if (!words.is(at, 'never', 'unknown') && !words.isCue(at)) return false;
  }
  return false;
}

function looksLikeName(words: NameReader, { from, to, parts }: Run): boolean {
  const has = (flags: number): boolean => words.has(from, flags);
  const isInflected = words.isInflected(from);
  const isFollowed = to < words.scan.words.length;
  // In an inflected language, one surname before a number is more likely a street.
  if (isInflected && isFollowed && parts.length === 1 && !words.is(from, 'given')) return false;
  if (parts.some((at) => words.is(at, 'given', 'family') || isUnlistedName(words, at)))
    return !has(Is.Common) || has(Is.Familiar);

  // The run holds only everyday words.
  if (isInflected || !words.is(from, 'wordGiven', 'wordFamily') || has(Is.Date | Is.Food)) return false;
  if (parts.length > 1 || isFollowed) return has(Is.Familiar) || (has(Is.Given) && !has(Is.Common));
  return has(Is.Familiar | Is.Given) && !has(Is.Common | Is.Place | Is.Thing);
}

/** A word that no list has, that can be pronounced, and that is no typo. */
function isUnlistedName(words: NameReader, at: number): boolean {
  if (!words.is(at, 'unknown') || words.isInflected(at)) return false;
  const folded = words.folded(at);
  return folded.length > 3 && /[aeiouy]/.test(folded) && !isMistyped(folded);
}
