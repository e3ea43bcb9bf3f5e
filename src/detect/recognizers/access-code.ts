import { byShape } from '../recognizer.js';

/** The code of a door or a key safe. Unlike a secret it stays in the vault, since a courier needs it again. */
export const accessCode = byShape('ACCESS_CODE', [
  { pattern: /[*#]?(?=[a-zкв]{0,2}\d)[a-dкв\d](?:[*#-]?[a-dкв\d]){2,9}[*#]?/i },
]);
