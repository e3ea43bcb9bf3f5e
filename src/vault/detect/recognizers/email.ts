import type { Recognizer } from '../recognizer.js';

const DOMAIN = /@(?:[\p{L}\p{N}][\p{L}\p{N}-]{0,62}\.){1,8}\p{L}{2,24}/gu;
const LOCAL_PART = /[\p{L}\p{N}][\p{L}\p{N}._%+'-]*$/u;
const LONGEST_LOCAL_PART = 64;

/** Looks for the domain first and then backwards, which keeps the time linear. */
export const email: Recognizer = function* ({ text }) {
  for (const { 0: domain, index } of text.matchAll(DOMAIN)) {
    const local = LOCAL_PART.exec(text.slice(Math.max(0, index - LONGEST_LOCAL_PART), index));
    if (local) yield { start: index - local[0].length, end: index + domain.length, type: 'EMAIL' };
  }
};
