import { NON_LATIN_LETTERS } from '../../language/alphabets.js';
import { flagsOf, Is } from '../../language/lexicon.js';
import { isEveryday } from '../names/everyday.js';
import { matchesOf, type Recognizer } from '../recognizer.js';
import { statedValues } from '../stated.js';

const MENTION = /(?<![\p{L}\d_.@/])@([a-z_][\w.]{1,29}\w)(?![\w(/@-])/giu;
const PROFILE =
  /\b(?:t\.me|vk\.com|ok\.ru|(?:twitter|x|instagram|facebook|tiktok)\.com|linkedin\.com\/in|reddit\.com\/u(?:ser)?)\/@?([\w.-]{2,40}\w)/gi;

const NON_LATIN_LETTER = new RegExp(`[${NON_LATIN_LETTERS}]`, 'i');

export const handle: Recognizer = function* (scan) {
  for (const { 0: mention, 1: name = '', index } of scan.text.includes('@')
    ? matchesOf(MENTION, scan.text)
    : []) {
    const span = { start: index, end: index + mention.length, type: 'HANDLE' };
    // @Override, @param and @everyone are code and custom, and @example.com is a domain.
    const impersonal =
      isEveryday(name.toLowerCase()) ||
      flagsOf(name.toLowerCase()) & Is.Thing ||
      /\.(com|org|net|ru)$/i.test(name);
    if (!impersonal || scan.cueFor(span).types.includes('HANDLE')) yield span;
  }
  for (const { 0: url, 1: name = '', index } of scan.text.includes('/')
    ? matchesOf(PROFILE, scan.text)
    : []) {
    if (!isEveryday(name.toLowerCase()))
      yield { start: index + url.length - name.length, end: index + url.length, type: 'HANDLE' };
  }
  for (const { value, start, end, explicit } of statedValues(scan, 'HANDLE')) {
    if (!/^@?[\p{L}\d][\p{L}\d_.#-]{2,39}$/u.test(value) || /^[\d.-]+$|\.(com|org|net|ru)$/i.test(value))
      continue;
    const coined = /[\d_]|\w\.\w/.test(value);
    // In a text in another alphabet, a word in Latin letters stands out as a name.
    const standsOut = explicit || NON_LATIN_LETTER.test(scan.text.slice(Math.max(0, start - 12), start));
    if (coined || (standsOut && /^[a-z]/i.test(value) && !isEveryday(value.toLowerCase())))
      yield { start, end, type: 'HANDLE' };
  }
};
