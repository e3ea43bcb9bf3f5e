import { always, byShape } from '../../recognizer.js';

export const mac = byShape('MAC', [
  { pattern: /[\da-f]{2}([:-])(?:[\da-f]{2}\1){4}[\da-f]{2}/i, certain: always },
  { pattern: /[\da-f]{4}\.[\da-f]{4}\.[\da-f]{4}/i, certain: (value) => /[a-f]/i.test(value) },
  { pattern: /[\da-f]{12}/i },
]);
