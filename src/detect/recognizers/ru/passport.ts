import { always, byShape } from '../../recognizer.js';

/** A series of four digits, or two for travel abroad, and a number. Ten digits in a row need a cue; cut into series and number they do not. */
export const russianPassport = byShape('PASSPORT', [
  { pattern: /\d\d ?\d\d,? ?(?:[аи] )?(?:№|No|номер|ном\.?|н\.?) ?:? ?\d{3} ?\d{3}/i, certain: always },
  { pattern: /\d\d ?\d\d \d{6}/, certain: always },
  { pattern: /\d\d ?\d\d[ -]?\d{3} ?\d{3}|\d\d ?(?:№|No|номер)? ?\d{7}/i },
]);
