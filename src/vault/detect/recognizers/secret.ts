import type { Recognizer } from '../recognizer.js';

const STATED =
  /(?:password|passcode|\bpin|cvv|cvc|api key|пароль)(?: is |\s?[:=]\s?| )(?=\S{0,99}\d)(\S{3,200})/dgi;

export const secret: Recognizer = function* ({ text }) {
  for (const match of text.matchAll(STATED)) {
    const [start = 0, end = 0] = match.indices?.[1] ?? [];
    yield { start, end, type: 'SECRET' };
  }
};
