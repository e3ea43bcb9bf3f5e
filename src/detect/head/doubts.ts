/** The head has the last word on what the rules find by a shape, a loose cue or a word list. */
import { isInflected } from '../../language/alphabets.js';
import type { TaggedWord } from '../../models/value-spans.js';
import { countWhile } from '../../platform/lists.js';
import type { Finding } from '../recognizer.js';
import { isSpelt, SURE } from './values.js';

/** How probable the head must find what a rule has found. Overruling a rule unmasks something, so little is asked. */
const LEAST = {
  value: 0.1,
  address: 0.3,
  addressEdge: 0.05,
  sureName: 0.1,
  likelyName: 0.3,
  sureInflectedName: 0.01,
};

/** Returns the parts of a finding that the head accepts. `words` are all the words that the head has read, in order. */
export function judgeByHead(doubt: Finding, text: string, words: readonly TaggedWord[]): Finding[] {
  const own = words
    .slice(
      countWhile(words, ({ end }) => end <= doubt.start),
      countWhile(words, ({ start }) => start < doubt.end),
    )
    .filter((word) => isSpelt(text, word));
  if (own.length === 0) return [doubt];
  const reaching = (least: number): TaggedWord[] => own.filter(({ personal }) => personal >= least);

  if (doubt.type === 'PERSON') {
    if (doubt.announced) return [doubt];
    const unsure = doubt.unsure === true || reaching(LEAST.likelyName).length === 0;
    // A morphology knows where a name ends. Elsewhere the rules only make each word likelier.
    if (isInflected(text.charAt(doubt.start).toLowerCase()))
      return reaching(doubt.unsure ? LEAST.likelyName : LEAST.sureInflectedName).length > 0
        ? [{ ...doubt, unsure }]
        : [];
    return reaching(doubt.unsure ? LEAST.likelyName : LEAST.sureName).map(({ start, end }) => ({
      ...doubt,
      start,
      end,
      unsure,
    }));
  }
  if (doubt.type === 'ADDRESS') {
    const inside = reaching(LEAST.addressEdge);
    return reaching(LEAST.address).length > 0
      ? [{ ...doubt, start: inside[0]!.start, end: inside.at(-1)!.end }]
      : [];
  }
  if (reaching(LEAST.value).length === 0) return [];
  // "The code is 4417" does not say whether it opens an account or a door.
  const opensDoor = doubt.type === 'SECRET' && reaching(SURE).some(({ type }) => type === 'ACCESS_CODE');
  return [opensDoor ? { ...doubt, type: 'ACCESS_CODE' } : doubt];
}
