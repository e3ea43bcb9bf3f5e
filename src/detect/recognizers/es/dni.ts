import { byShape, DIGITS } from '../../recognizer.js';

const CHECK_LETTERS = 'TRWAGMYFPDXBNJZSQVHLCKE';

/** A foreigner's number, the NIE, begins with X, Y or Z, which count as 0, 1 and 2. */
function hasCheckLetter(value: string): boolean {
  const compact = value.toUpperCase().replace(/[ .-]/g, '');
  const number = compact.slice(0, -1).replace(/^[XYZ]/, (letter) => String('XYZ'.indexOf(letter)));
  return CHECK_LETTERS[Number(number) % 23] === compact.at(-1);
}

export const dni = byShape('DNI', [
  { pattern: /(?:\d\d\.?|[XYZxyz][ -]?\d\.?)\d{3}\.?\d{3}(?:-?[A-Za-z]| [A-Z])/, certain: hasCheckLetter },
  DIGITS,
]);
