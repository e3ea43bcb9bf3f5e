import { always, byShape } from '../recognizer.js';

/** The letters that look alike in Cyrillic and Latin, which are all that a Russian plate may have. */
const RU = '[авекмнорстухabekmhopctyx]';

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
