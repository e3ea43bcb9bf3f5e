import type { ValueKind } from '../facts/fact-words.js';
import { modernEntry, parsesOf, type Parse } from './morphology.js';

/** A phrase with its first noun, and the adjectives before that, in the nominative: «в Нижнем Новгороде» is «Нижний Новгород». */
export function dictionaryForm(phrase: string, kind: ValueKind): string {
  const words = phrase.split(' ');
  const parses = words.map((word) =>
    /^[а-яё-]+$/i.test(word) && word !== word.toUpperCase() ? parsesOf(word.toLowerCase()) : [],
  );
  const head = parses.findIndex((own, i) => i === words.length - 1 || !own.some(isAdjective));
  const [noun] = parses[head]!.filter(
    (parse) => (parse.tag['NOUN'] === true || isAdjective(parse)) && !parse.tag['Abbr'],
  ).toSorted((a, b) => fitOf(b, kind) - fitOf(a, kind));
  const form = modernEntry(words[head]!.toLowerCase())?.lemma ?? nominativeOf(noun);
  if (form === undefined) return phrase;

  const agrees = ({ tag }: Parse): boolean =>
    tag['NMbr'] === noun?.tag['NMbr'] && (tag['plur'] === true || tag['GNdr'] === noun?.tag['GNdr']);
  const adjectives = parses.slice(0, head).map((own) => nominativeOf(own.filter(isAdjective).find(agrees)));
  return words.map((word, i) => inCaseOf(word, [...adjectives, form][i] ?? word)).join(' ');
}

/** A word's other form, with capitals and «е» where the word has them. */
export function inCaseOf(word: string, form: string): string {
  const written = word.split('-');
  const asWritten = (part: string, own = ''): string =>
    Array.from(part, (letter, i) =>
      own[i]?.toLowerCase() === letter || (own[i] === 'е' && letter === 'ё') ? own[i] : letter,
    ).join('');
  return form
    .split('-')
    .map((part, i) => asWritten(part, written[i]))
    .join('-');
}

/** A value is seldom in the dative, so «Самару» is a form of «Самара» and not of «Самар». */
function fitOf({ tag }: Parse, kind: ValueKind): number {
  const isName = tag['Surn'] === true || tag['Patr'] === true;
  return (
    4 * Number(kind === 'place' && tag['Geox'] === true) +
    2 * Number(!tag['datv'] && !isName) +
    Number(kind === 'one' && tag['sing'] === true)
  );
}

function nominativeOf(parse: Parse | undefined): string | undefined {
  const { NMbr: number, GNdr: gender } = parse?.tag ?? {};
  const form = parse?.inflect({
    CAse: 'nomn',
    NMbr: String(number),
    ...(typeof gender === 'string' && { GNdr: gender }),
  });
  return form ? form.word : undefined;
}

function isAdjective({ tag }: Parse): boolean {
  return tag['ADJF'] === true || tag['PRTF'] === true;
}
