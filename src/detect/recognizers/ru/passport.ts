import { patternOfAll } from '../../../language/languages.js';
import { always, byShape } from '../../recognizer.js';

const AND = patternOfAll(({ cues }) => cues?.passports?.and);
const NUMBER = patternOfAll(({ cues }) => cues?.passports?.number);
const SHORT_NUMBER = patternOfAll(({ cues }) => cues?.passports?.shortNumber);

/** A series of four digits, or two for travel abroad, and a number. Ten digits in a row need a cue; cut into series and number they do not. */
export const russianPassport = byShape('PASSPORT', [
  {
    pattern: new RegExp(
      String.raw`\d\d ?\d\d,? ?(?:${AND} )?(?:№|${NUMBER}|${SHORT_NUMBER}) ?:? ?\d{3} ?\d{3}`,
      'i',
    ),
    certain: always,
  },
  { pattern: /\d\d ?\d\d \d{6}/, certain: always },
  { pattern: new RegExp(String.raw`\d\d ?\d\d[ -]?\d{3} ?\d{3}|\d\d ?(?:№|${NUMBER})? ?\d{7}`, 'i') },
]);
