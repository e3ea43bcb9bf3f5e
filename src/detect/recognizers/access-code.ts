import { patternOfAll } from '../../language/languages.js';
import { byShape } from '../recognizer.js';

const OTHER_LETTER = patternOfAll(({ cues }) => cues?.keypadLetters);
const KEY = String.raw`(?:[a-d\d]|${OTHER_LETTER})`;

/** The code of a door or a key safe. Unlike a secret it stays in the vault, since a courier needs it again. */
export const accessCode = byShape('ACCESS_CODE', [
  {
    pattern: new RegExp(
      String.raw`[*#]?(?=(?:[a-z]|${OTHER_LETTER}){0,2}\d)${KEY}(?:[*#-]?${KEY}){2,9}[*#]?`,
      'i',
    ),
  },
]);
