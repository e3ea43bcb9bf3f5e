import { isIPv4, isIPv6 } from 'node:net';
import { phrasesOfAll } from '../../../language/languages.js';
import { matchesOf, type Recognizer } from '../../recognizer.js';
import type { Scan } from '../../scan.js';

const VERSION_4 = /(?<![\p{L}\d]|\d\.)\d{1,3}(?:\.\d{1,3}){3}(?![\p{L}\d]|\.\d)/gu;
const VERSION_6 = /(?<![\w:])[\da-f]{1,4}(?::[\da-f]{0,4}){2,7}(?![\w:])/gi;

/** Loopback, "any", netmasks, and the "120.0.0.0" of version numbers: none of them is somebody's. */
const NOBODYS = /^(?:127\.|0\.|255\.)|\.0\.0$/;

const VERSION_WORDS = phrasesOfAll(({ cues }) => cues?.versions);

export const ip: Recognizer = function* (scan) {
  if (!scan.hasDigits) return;
  for (const { 0: value, index } of matchesOf(VERSION_4, scan.text)) {
    const span = { start: index, end: index + value.length, type: 'IP', announced: true };
    const { types, direct } = scan.cueFor(span);
    const isVersion = types.includes('OTHER')
      ? direct
      : !types.includes('IP') && looksLikeVersion(scan, index);
    if (isIPv4(value) && !NOBODYS.test(value) && !isVersion) yield span;
  }
  for (const { 0: value, index } of scan.text.includes(':') ? matchesOf(VERSION_6, scan.text) : []) {
    if (isIPv6(value) && /^[\da-f]{4}:/i.test(value) && /\d/.test(value))
      yield { start: index, end: index + value.length, type: 'IP' };
  }
};

function looksLikeVersion(scan: Scan, position: number): boolean {
  if (/(?<!\b(?:addr|src|dst|host))[=<>~]=$/.test(scan.text.slice(Math.max(0, position - 8), position)))
    return true;
  const index = scan.wordAt(position);
  return [index, index - 1].some((to) => VERSION_WORDS.before(scan.words, to));
}
