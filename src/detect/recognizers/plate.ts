import { always, byShape } from '../recognizer.js';

/** A Russian plate has only the Cyrillic letters that look like these Latin capitals. People type either. */
const LOOK_ALIKES = {
  A: '\u0430',
  B: '\u0432',
  E: '\u0435',
  K: '\u043a',
  M: '\u043c',
  H: '\u043d',
  O: '\u043e',
  P: '\u0440',
  C: '\u0441',
  T: '\u0442',
  Y: '\u0443',
  X: '\u0445',
};
const RU = `[${Object.entries(LOOK_ALIKES).flat().join('')}]`;

export const plate = byShape('PLATE', [
  { pattern: new RegExp(String.raw`${RU} ?\d{3} ?${RU}{2} ?\d{2,3}`, 'i'), certain: always },
  // Britain, then France.
  {
    pattern: /[A-HK-PR-SV-Y][A-HJ-PR-Y][0-27][\d] [A-HJ-PR-Z]{3}|[A-Z]{2}-\d{3}-[A-Z]{2}/,
    certain: (value) => !/ (?:CPU|GPU|USB|RAM|SSD|LTS|PRO|MAX)$/.test(value),
  },
  { pattern: /(?=[\p{Lu} -]{0,7}\d)[\p{Lu}\d]{1,8}(?:[ -][\p{Lu}\d]{1,4}){0,2}(?<=[\p{Lu}\d -]{5})/u },
  {
    pattern:
      /\p{L}{0,3}-?\d{1,4}-?\p{L}{1,3}\d{0,4}(?<=[\p{L}\d-]{5})|[a-z]{2}\d\d [a-z]{3}|\p{L}{1,3}-?\d{3,4}/u,
  },
]);
