import { patternOfAll, wordsOfAll } from '../../language/languages.js';
import { isStopWord } from '../../language/terms.js';
import { matchesOf, type Finding, type Recognizer } from '../recognizer.js';
import type { Scan } from '../scan.js';

const DOMAIN = /@ ?(?:[\p{L}\d][\p{L}\d-]{0,62}\.){1,8}\p{L}{2,24}(?![\p{L}\d])/gu;
const LOCAL_PART = /(?<![\p{L}\d])[\p{L}\d][\p{L}\d._%+'-]{0,63}( ?)$/u;

/** What stands before the host in a connection URL. */
const URL_LOGIN = /:\/\/[^\s/:@"',]{0,64}:[^\s/"]{1,128}$/;

export const AT_WORD = patternOfAll(({ cues }) => cues?.emails?.at);
export const DOT_WORD = patternOfAll(({ cues }) => cues?.emails?.dot);
const BRACKETED_AT = patternOfAll(({ cues }) => cues?.emails?.bracketedAt);
const BRACKETED_DOT = patternOfAll(({ cues }) => cues?.emails?.bracketedDot);
const MARK_WORD = patternOfAll(({ cues }) => cues?.emails?.marks);
const AMBIGUOUS_AT = wordsOfAll(({ cues }) => cues?.emails?.ambiguousAt);
const OTHER_ENDING = patternOfAll(({ cues }) => cues?.emails?.domainEndings);
const NOT_LOCAL_PART = new RegExp(`^${patternOfAll(({ cues }) => cues?.emails?.notLocalParts)}$`, 'i');

const MAY_HAVE_AT = new RegExp(String.raw`(?:${AT_WORD}|${BRACKETED_AT})[\])}> ]|@`, 'i');
const AT = String.raw`\s?[[({<]${BRACKETED_AT}[\])}>]\s?| ${AT_WORD} | ?@ ?`;
const DOT = String.raw`\s?[[({<]${BRACKETED_DOT}[\])}>]\s?| ${DOT_WORD} `;
const LABEL = String.raw`[\p{L}\d][\p{L}\d-]{0,30}`;
const SPELLED_DOMAIN = new RegExp(
  String.raw`(${AT})(${LABEL})(?:(?:${DOT}|\.)${LABEL}){0,3}(${DOT}|\.)(\p{L}{2,10})(?![\p{L}\d])`,
  'giu',
);
const SPELLED_LOCAL_PART = new RegExp(
  String.raw`(?<![\p{L}\d])${LABEL}(?:(?:${DOT}| ${MARK_WORD} |[._+])${LABEL}){0,4}$`,
  'iu',
);

/** Where "x at y.com" is an address and not a visit to a site. */
const MAIL_HOSTS =
  /^(gmail|googlemail|yahoo|hotmail|outlook|icloud|proton(mail)?|aol|gmx|yandex|mail|rambler|orange|laposte)$/i;
const USUAL_ENDINGS = new RegExp(
  `^(?:com|org|net|edu|gov|info|io|co|me|uk|us|ca|au|in|de|fr|es|it|nl|ru|${OTHER_ENDING})$`,
  'i',
);
const FILE_ENDINGS = /\.(png|jpe?g|gif|svg|webp|js|ts|json|css)$/i;

/** Both searches find the domain first and then look backwards, which keeps the time linear. */
export const email: Recognizer = function* (scan) {
  if (scan.text.includes('@')) yield* written(scan);
  if (MAY_HAVE_AT.test(scan.text)) yield* spelledOut(scan);
};

function* written(scan: Scan): Iterable<Finding> {
  for (const { 0: domain, index } of matchesOf(DOMAIN, scan.text)) {
    const local = LOCAL_PART.exec(scan.text.slice(Math.max(0, index - 66), index));
    // "Find us @example.com" has a space on one side only.
    if (
      !local ||
      local[0] === 'git' ||
      URL_LOGIN.test(scan.text.slice(Math.max(0, index - 200), index)) ||
      FILE_ENDINGS.test(domain) ||
      (local[1] === ' ' && !domain.startsWith('@ '))
    )
      continue;
    yield { start: index - local[0].length, end: index + domain.length, type: 'EMAIL', announced: true };
  }
}

function* spelledOut(scan: Scan): Iterable<Finding> {
  for (const { 0: domain, 1: at = '', 2: host = '', 3: dot, 4: ending = '', index } of matchesOf(
    SPELLED_DOMAIN,
    scan.text,
  )) {
    const local = SPELLED_LOCAL_PART.exec(scan.text.slice(Math.max(0, index - 80), index))?.[0];
    if (!local || !USUAL_ENDINGS.test(ending) || (at.trim() === '@' && dot === '.')) continue;
    const span = { start: index - local.length, end: index + domain.length, type: 'EMAIL' };
    const plainWord = AMBIGUOUS_AT.has(at.trim().toLowerCase());
    if (plainWord && (isStopWord(local.toLowerCase()) || NOT_LOCAL_PART.test(local))) continue;
    if (!plainWord || dot !== '.' || MAIL_HOSTS.test(host) || scan.cueFor(span).types.includes('EMAIL'))
      yield span;
  }
}
