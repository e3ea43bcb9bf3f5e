import { byShape, DIGITS, REFERENCE } from '../recognizer.js';

/** The numbers of contracts, customers, members and patients have no common form, so they must be announced. */
export const contract = byShape('CONTRACT', [DIGITS, REFERENCE]);
