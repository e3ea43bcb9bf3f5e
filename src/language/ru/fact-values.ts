/** From the words that a rule has matched to a claim's value. */
import { claim, ownership, valueIn, type Claim, type Companion } from '../facts/rules.js';
import { foldWord } from '../words.js';
import { dictionaryForm, inCaseOf } from './dictionary-form.js';
import { companions, topics } from './fact-words.js';
import { readingsOf } from './morphology.js';

const END =
  /\s(?:уже|сейчас|теперь|больше|давно|недавно|вчера|сегодня|года?|лет|месяца?|назад|потому|так как|но|а|и|если|когда|где|котор\p{L}+|что|чтобы|с|со|для|из|после|пока|тоже|очень|в прошл\p{L}+|на прошл\p{L}+|\d+ (?:год|лет|месяц)\p{L}*)(?![\p{L}])|[(:;,]|\s[-–—]\s/iu;
const EMPTY =
  /^(?:это\p{L}*|то|так\p{L}*|тебя|вас|его|ее|её|их|все|всё|когда|как|что|тут|там|здесь|не|нет|ваш\p{L}*|тво\p{L}+)(?![\p{L}])/iu;
export const value = (phrase: string | undefined, mostWords = 4): string | undefined =>
  valueIn(phrase, END, EMPTY, mostWords);
export const values = (phrase = ''): (string | undefined)[] =>
  phrase
    .split(/ и (?:на )?|, (?:на )?/)
    .slice(0, 4)
    .map((item, i) => (i === 0 || isNoun(item) ? value(item, 3) : undefined));

export const firstWord = (phrase = ''): string => foldWord(phrase.split(/[ ,]/)[0] ?? '');
export const isNoun = (phrase: string): boolean =>
  (readingsOf(firstWord(phrase)).partOfSpeech ?? 'NOUN') === 'NOUN';

/** The dictionary form of one word, in the letter case that it had: «в Казани» and «в Казань» are one town. */
export function lemma(word: string | undefined): string | undefined {
  if (!word || !/^[а-яё-]+$/i.test(word)) return word;
  return inCaseOf(word, readingsOf(foldWord(word)).lemma ?? word);
}

export function proper(phrase: string | undefined): string | undefined {
  const name = value(phrase?.replace(/^(?:городе?|г\.|компани[июя]) /i, '').split(/ (?:в|на|по) /)[0], 3);
  return name && (/^[\p{Lu}[«a-z]/u.test(name) || readingsOf(firstWord(name)).common < 0.5)
    ? dictionaryForm(name, 'place')
    : undefined;
}

export function companion(word: string | undefined, name?: string): Companion | undefined {
  const noun = foldWord(lemma(word?.toLowerCase()) ?? '');
  const link = Object.entries(companions).find(([, nouns]) => nouns.includes(noun))?.[0];
  return link === undefined
    ? undefined
    : { noun, link: link as Companion['link'], name: /^[\p{Lu}[]/u.test(name ?? '') ? name : undefined };
}

export function owned(thing: string | undefined, clue = thing, rest: Partial<Claim> = {}): Claim | undefined {
  const words = (clue ?? '').split(' ').map((word) => foldWord(lemma(word) ?? ''));
  const topic = Object.keys(topics).find((key) => topics[key]?.some((word) => words.includes(word)));
  return ownership(topic, thing, rest);
}

const SYNONYMS: Record<string, string> = {
  имя: 'name',
  тариф: 'plan',
  подписка: 'plan',
  почта: 'email',
  адрес: 'address',
  номер: 'phone',
  'номер телефона': 'phone',
  профессия: 'occupation',
  должность: 'occupation',
  город: 'lives_in',
  'день рождения': 'birthday',
  'родной язык': 'speaks',
};

export function attribute(said = '', phrase: string | undefined): Claim | undefined {
  const noun = said.toLowerCase().replace(/^нов\p{L}+ /u, '');
  const stated = value(phrase);
  if (!stated || /вопрос|проблем|заказ|мечта|заявк|стар/.test(noun)) return undefined;
  if (stated.startsWith('[PHONE')) return claim('phone', stated);
  const identifies = /^[\p{Lu}\d[a-z]/u.test(stated);
  if (!identifies && !isNoun(stated) && !noun.startsWith('любим')) return undefined;
  return (identifies && owned(stated, noun)) || claim(SYNONYMS[noun] ?? noun.replaceAll(' ', '_'), stated);
}
