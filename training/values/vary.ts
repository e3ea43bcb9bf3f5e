/** Makes further examples of personal values from the written ones. */
import { allFakers } from '@faker-js/faker';
import { MASKED_MARK } from '../../src/detect/head/hints.js';
import { NON_LATIN_LETTERS } from '../../src/language/alphabets.js';
import { LANGUAGES } from '../../src/language/languages.js';
import { LONGEST } from '../../src/models/fact-spans.js';
import { groupBy } from '../../src/platform/lists.js';
import type { Random } from '../random.js';
import { textOf, type Part, type ValueExample } from './marked.js';

const FAKERS = (
  [
    'en',
    'en_IN',
    'en_NG',
    'fr',
    'de',
    'es',
    'it',
    'nl',
    'pl',
    'pt_BR',
    'tr',
    'sv',
    'fi',
    'hu',
    'cs_CZ',
  ] as const
).map((locale) => allFakers[locale]);

const NON_LATIN_LETTER = new RegExp(`[${NON_LATIN_LETTERS}]`, 'i');
const hasNonLatin = (text: string): boolean => NON_LATIN_LETTER.test(text);

/** Gives a function that makes another example from one. `questions` are an assistant's, by language. */
export function varier(
  examples: readonly ValueExample[],
  questions: ReadonlyMap<string, readonly string[]>,
  random: Random,
): (example: ValueExample) => ValueExample {
  const sometimes = (share: number): boolean => random.next() < share;
  for (const faker of FAKERS) faker.seed(Math.floor(random.next() * 2 ** 31));
  const inLanguage = groupBy(examples, ({ language }) => language);
  const latin = [...inLanguage.keys()].filter(
    (language) => !LANGUAGES.find(({ code }) => code === language)?.alphabet,
  );
  // A value is swapped for one that is written in the same way, so that a file's name stays one.
  const kindOf = ({ label, text }: Part): string =>
    [label, hasNonLatin(text), text.includes(' '), /[_./]/.test(text), /\p{L}/u.test(text)].join();
  const values = groupBy(
    examples.flatMap(({ language, parts }) => parts.map((part) => ({ ...part, language }))),
    (part) => `${part.language} ${kindOf(part)}`,
  );

  function otherValue(part: Part, language: string): string {
    const { label, text } = part;
    if (label === 'PERSON' && /^[\p{sc=Latin} '-]+$/u.test(text) && sometimes(0.3)) {
      const { person } = random.pick(FAKERS);
      const names = [person.firstName(), person.lastName()];
      return text.includes(' ') ? names.join(' ') : random.pick(names);
    }
    const from =
      !hasNonLatin(text) && label !== 'BIRTH_DATE' && sometimes(0.4) ? random.pick(latin) : language;
    const other = random.pick(values.get(`${from} ${kindOf(part)}`) ?? [part]).text;
    return label === 'BIRTH_DATE'
      ? other
      : other.replace(/(?<=\d\d)\d/g, () => String(Math.floor(10 * random.next())));
  }

  function withOtherValue(part: Part, language: string): Part {
    if (part.label === 'outside' || part.label === undefined || sometimes(0.15)) return part;
    // Text comes back with some of its values masked already.
    if (sometimes(0.04)) return { text: MASKED_MARK, label: 'outside' };
    const text = otherValue(part, language);
    if (part.text === part.text.toLowerCase()) return { ...part, text: text.toLowerCase() };
    return { ...part, text: /^[\p{Lu} /'-]{4,}$/u.test(part.text) ? text.toUpperCase() : text };
  }

  function retyping(): (part: Part) => string {
    const chance = random.next();
    if (chance < 0.6) return ({ text }) => text;
    if (chance < 0.66) return ({ text }) => text.toUpperCase();
    if (chance < 0.7) return ({ text, label }) => (label === 'PERSON' ? text.toUpperCase() : text);
    if (chance < 0.85) return ({ text }) => text.toLowerCase();
    return ({ text }) =>
      text
        .toLowerCase()
        .replace(/[.,!¿¡:](?= |$)/g, '')
        .normalize('NFD')
        .replace(/(?<=[a-z])\p{M}/gu, '')
        .normalize('NFC');
  }

  return (example) => {
    const { language } = example;
    const next = random.pick(inLanguage.get(language)!);
    const between: Part = { text: random.pick([' ', '. ', '\n']), label: 'outside' };
    const joined =
      !example.question && !next.question && sometimes(0.15)
        ? [...example.parts, between, ...next.parts]
        : example.parts;
    const retype = retyping();
    const parts = joined
      .map((part) => withOtherValue(part, language))
      .map((part) => ({ ...part, text: retype(part) }));
    // A whole sentence says the same after any question.
    const text = textOf(parts);
    const mayFollow = text.length <= LONGEST.answer && /\s.+\s/.test(text) && sometimes(0.25);
    return {
      language,
      parts,
      question: example.question ?? (mayFollow ? random.pick(questions.get(language)!) : undefined),
    };
  };
}
