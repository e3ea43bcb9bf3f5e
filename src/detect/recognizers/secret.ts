import { isInflected, isNominativeNoun, readingsOf } from '../../language/alphabets.js';
import { patternOfAll, wordsOfAll } from '../../language/languages.js';
import { flagsOf } from '../../language/lexicon.js';
import { isStopWord } from '../../language/terms.js';
import { foldWord } from '../../language/words.js';
import { byShape, doubtful, matchesOf, type Recognizer } from '../recognizer.js';
import type { Scan } from '../scan.js';
import { statedValues, type Stated } from '../stated.js';

const STATES = wordsOfAll(({ cues }) => cues?.states);
const NOT_FIRST = wordsOfAll(({ cues }) => cues?.secrets?.notFirst);
const NOT_LATER = wordsOfAll(({ cues }) => cues?.secrets?.notLater);
const DESCRIPTIVE = new RegExp(`${patternOfAll(({ cues }) => cues?.secrets?.descriptiveEndings)}$`);

/** Credentials that their issuers made easy to spot, and those in headers, URLs and command lines. In each, the last group is the secret. */
const CREDENTIALS = new RegExp(
  [
    String.raw`\b((?:sk|pk|rk)[-_](?=[\w-]{0,40}\d)[\w-]{16,200}|(?:gh[pousr]|github_pat|glpat|hf|npm|mv)[-_](?=[\w-]{0,40}[\dA-Z])[\w-]{20,200})`,
    String.raw`\b(xox[abprs]-[\w-]{10,200}|(?:AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{35})`,
    String.raw`(?<![\w-])(eyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]{0,2000})`,
    String.raw`(?:[Aa]uthorization: ?Basic |\s(?:-u|--user)[ =]?[^\s:]{1,64}:|\bmysql\w{0,8} [^\n]{0,80}?-p)([^\s'"]{4,200})`,
    String.raw`://[^\s:/@"',]{0,64}:([^\s/"]{1,128})(?=@)`,
    String.raw`(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\w+/=]{0,20000}(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?)`,
  ].join('|'),
  'g',
);

const codes = byShape('SECRET', [{ pattern: /\d\d(?:[ -]\d\d){1,3}|\d{3}[ -]\d{3}|\d{3,8}/ }], 'CODE');

/** A wallet's phrase is 12, 18 or 24 short words. */
const SEED_PHRASE =
  /(?:(?:\d{1,2}[.)] ?)?[a-z]{3,8}(?![\p{L}\d])[ ,\n]{0,2}){12}(?:(?:(?:\d{1,2}[.)] ?)?[a-z]{3,8}(?![\p{L}\d])[ ,\n]{0,2}){6}){0,2}/iuy;

export const secret: Recognizer = (scan) => [
  ...credentials(scan),
  ...doubtful(codes)(scan),
  ...announced(scan),
];

const credentials: Recognizer = function* (scan) {
  for (const { to } of scan.cues.filter(({ values }) => values.includes('SEED'))) {
    const start = scan.words[scan.pastLinks(to)]?.start ?? scan.text.length;
    SEED_PHRASE.lastIndex = start;
    const phrase = SEED_PHRASE.exec(scan.text)?.[0].replace(/[ ,\n]+$/, '');
    if (phrase) yield { start, end: start + phrase.length, type: 'SECRET' };
  }
  for (const match of matchesOf(CREDENTIALS, scan.text)) {
    const end = match.index + match[0].length;
    yield { start: end - (match.findLast(Boolean)?.length ?? 0), end, type: 'SECRET' };
  }
};

const announced: Recognizer = function* (scan) {
  for (const stated of statedValues(scan, 'SECRET')) {
    const end = stated.quoted ? stated.end : phraseEnd(scan, stated);
    const isPhrase = stated.explicit && scan.wordAt(end) - scan.wordAt(stated.start) > 2;
    const mayBePassword = isPassword(stated);
    const isSure = stated.quoted || (stated.explicit && /\P{L}/u.test(stated.value) && mayBePassword);
    if (isPhrase || mayBePassword) yield { start: stated.start, end, type: 'SECRET', doubtful: !isSure };
  }
  for (const kind of ['KEY', 'CODE'] as const) {
    for (const { value, start, end } of statedValues(scan, kind)) {
      const random = /\d/.test(value) && /[a-z]/i.test(value) && value.length >= (kind === 'KEY' ? 8 : 4);
      if (random && !isSourceCode(value)) yield { start, end, type: 'SECRET' };
    }
  }
};

/** A passphrase runs on over a few plain words, provided that the clause ends with them. */
function phraseEnd(scan: Scan, { value, end }: Stated): number {
  const rest =
    /^(?: \p{L}{2,20}){1,4}(?=[.,;!]?\s*$|[.,;!\n])/u.exec(scan.text.slice(end, end + 100))?.[0] ?? '';
  const isPlain = (word: string): boolean => {
    if (isInflected(word))
      return /^(?:NOUN|ADJF)$/.test(readingsOf(word).partOfSpeech ?? 'NOUN') && !STATES.has(word);
    return (
      !isStopWord(word) &&
      !DESCRIPTIVE.test(word) &&
      (word === foldWord(value) ? !NOT_FIRST.has(word) : !STATES.has(word) && !NOT_LATER.has(word))
    );
  };
  return /^\p{L}+$/u.test(value) &&
    rest !== '' &&
    foldWord(value + rest)
      .split(' ')
      .every(isPlain)
    ? end + rest.length
    : end;
}

function isPassword({ value, explicit, quoted }: Stated): boolean {
  if (value.length < 3 || /^[*•x]+$/.test(value) || value.includes('\ufffc')) return false;
  if (quoted) return true;
  if (isSourceCode(value)) return false;
  if (/\d|\p{L}[^\p{L}\s'/!-]|\p{Ll}\p{Lu}/u.test(value)) return true;

  const word = foldWord(value.replace(/!+$/, ''));
  if (STATES.has(word) || isStopWord(word) || !/^\p{L}+$/u.test(word)) return false;
  // Russian has no "is". Only the part of speech tells "code word daisy" from "code word forgot".
  if (isInflected(word))
    return (
      isNominativeNoun(word) || (explicit && /^(?:NOUN|ADJF)$/.test(readingsOf(word).partOfSpeech ?? ''))
    );
  return explicit ? !(flagsOf(word) && DESCRIPTIVE.test(word)) : flagsOf(word) === 0 && word.length > 4;
}

/** `password = input.value` and `password: ${SECRET}` name a secret and do not hold one. */
function isSourceCode(value: string): boolean {
  return /^[$%{<]|^[a-z_]+(?:\.[a-z_]+)+$|^[a-z_.]+[([]/i.test(value);
}
