import { parsePhoneNumberFromString } from 'libphonenumber-js/min';
import { isCyrillic } from '../../language/languages.js';
import { nameStem } from '../../language/ru/morphology.js';
import { wordsIn } from '../../language/words.js';
import { plainView } from '../plain-view.js';
import { dateIdentity } from '../recognizers/birth-date.js';

/** A value's words, with letter case, accents and pasting artefacts folded away. */
export function foldedWords(spelling: string): string[] {
  return wordsIn(plainView(spelling).text).map((word) => word.folded);
}

/** One word of a name, whatever its Russian case. */
export function namePart(folded: string): string {
  return isCyrillic(folded) ? nameStem(folded) : folded;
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
  return text
    .toLowerCase()
    .replace(/[[({< ](?:at|собач?ка|arobase|arroba)[\])}> ]/, '@')
    .replace(/[[({< ](?:dot|точка|point|punto|punkt)[\])}> ]/g, '.')
    .replaceAll(' ', '');
}

/** The number without its country code or trunk prefix. */
export function nationalNumber(text: string): string {
  const international = /^\(?(?:\+|00)/.test(text)
    ? parsePhoneNumberFromString(text.replace(/^\(?(?:\+|00) ?/, '+'))
    : undefined;
  if (international) return international.nationalNumber + (international.ext ?? '');
  return text.replace(/\D/g, '').replace(/^0+|^[178](?=\d{10}$)/, '');
}
