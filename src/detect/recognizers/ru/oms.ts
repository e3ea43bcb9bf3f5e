import { passesLuhn } from '../../checksums.js';
import { byShape, DIGITS, REFERENCE } from '../../recognizer.js';

/** A medical policy has sixteen digits with a card's check digit. With no cue, those that could be a card are taken for one. */
export const oms = byShape('OMS', [{ pattern: /[07-9]\d{15}/, certain: passesLuhn }, DIGITS, REFERENCE]);
