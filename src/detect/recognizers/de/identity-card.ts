import { byShape } from '../../recognizer.js';

/** ICAO 9303: the weights 7, 3 and 1 in turn, with the letters A to Z read as 10 to 35. */
function hasCheckDigit(value: string): boolean {
  const sum = Array.from(value.slice(0, 9)).reduce(
    (total, character, i) => total + Number.parseInt(character, 36) * [7, 3, 1][i % 3]!,
    0,
  );
  return sum % 10 === Number(value[9]);
}

/** Its number has no vowels, and none of the letters that look like digits. */
export const identityCard = byShape('ID', [
  { pattern: /[LMNPRTVWXY][CFGHJ-NPRTV-Z\d]{8}\d/, certain: hasCheckDigit },
]);
