import { parsePhoneNumberFromString } from 'libphonenumber-js/min';
import { morphologyOf } from '../../language/alphabets.js';
import { wordsIn } from '../../language/words.js';
import { plainView } from '../plain-view.js';
import { dateIdentity } from '../recognizers/birth-date.js';
import { AT_WORD, DOT_WORD } from '../recognizers/email.js';

const SPELLED_AT = new RegExp(String.raw`[[({< ]${AT_WORD}[\])}> ]`);
const SPELLED_DOT = new RegExp(String.raw`[[({< ]${DOT_WORD}[\])}> ]`, 'g');

/** A value's words, with letter case, accents and pasting artefacts folded away. */
export function foldedWords(spelling: string): string[] {
  return wordsIn(plainView(spelling).text).map((word) => word.folded);
}

/** One word of a name, without its inflection. */
export function namePart(folded: string): string {
  return morphologyOf(folded)?.nameStem(folded) ?? folded;
}

/** What all spellings of one value have in common. */
export function identityOf(type: string, spelling: string): string {
  const { text } = plainView(spelling);
  if (type === 'EMAIL') return emailOf(text);
  if (type === 'BIRTH_DATE') return dateIdentity(text) || spelling;
  if (type === 'PHONE') return nationalNumber(text) || spelling;
  const words = foldedWords(spelling);
  return (type === 'PERSON' ? words.map(namePart).join(' ') : words.join('')) || spelling;
}

function emailOf(text: string): string {
  return text.toLowerCase().replace(SPELLED_AT, '@').replace(SPELLED_DOT, '.').replaceAll(' ', '');
}

/** The number without its country code or trunk prefix. */
export function nationalNumber(text: string): string {
  const international = /^\(?(?:\+|00)/.test(text)
    ? parsePhoneNumberFromString(text.replace(/^\(?(?:\+|00) ?/, '+'))
    : undefined;
  if (international) return international.nationalNumber + (international.ext ?? '');
  return text.replace(/\D/g, '').replace(/^0+|^[178](?=\d{10}$)/, '');
}
