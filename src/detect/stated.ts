import type { Range } from '../domain/pii.js';
import { NON_LATIN_LETTERS } from '../language/alphabets.js';
import type { Announced } from '../language/detection/cues.js';
import { patternOfAll, wordsOfAll } from '../language/languages.js';
import type { Scan } from './scan.js';

export interface Stated extends Range {
  value: string;
  /** A colon, "is" or a question leads to it, so it is the value even if it looks like any other word. */
  explicit: boolean;
  quoted: boolean;
}

const PURPOSE = patternOfAll(({ cues }) => cues?.stated?.purpose);
const AFTER_PURPOSE = patternOfAll(({ cues }) => cues?.stated?.afterPurpose);
const JOIN = patternOfAll(({ cues }) => cues?.stated?.joins);
const WEAK_JOINS = wordsOfAll(({ cues }) => cues?.stated?.weakJoins);
const FILLER = patternOfAll(({ cues }) => cues?.stated?.fillers);
const ANSWER_OPENER = patternOfAll(({ cues }) => cues?.stated?.answerOpeners);

/** After a cue: what it is for ("for the wifi"), then what joins it to its value, then the value, in quotes or not. */
const AFTER_CUE = new RegExp(
  String.raw`["'*_]{0,2}(?: ${PURPOSE}(?: [\p{L}-]{1,20}){1,3}?(?= ${AFTER_PURPOSE} |:| -| [^\s\p{L}]| \p{L}*[\d_]|(?<=[${NON_LATIN_LETTERS}]) [a-z]))?` +
    String.raw`(?<join>[ \t]{0,3}(?::=?|=>?|>|\||—| -)\s{0,3}|${JOIN}(?: ${FILLER}){0,3}:?\s{1,3}| )` +
    String.raw`(?:[*]{2} ?)?(?:(?<quote>["'«“\x60])(?<quoted>[^\n"'»”\x60]{1,200})["'»”\x60]|(?<bare>[^\s\ufffc]{1,200}))`,
  'diuy',
);

const SHORT_ANSWER = new RegExp(
  String.raw`^\s*(?:${ANSWER_OPENER},? ){0,2}(?<bare>[^\s\ufffc]{1,200})(?=(?: [^\s\ufffc]{1,30}){0,3}\s*$)`,
  'diu',
);

/** The free-form values that a cue of this kind announces, or that answer a question for one. */
export function* statedValues(scan: Scan, kind: Announced): Iterable<Stated> {
  for (const { to, values } of scan.cues) {
    if (!values.includes(kind)) continue;
    AFTER_CUE.lastIndex = scan.words[to - 1]?.end ?? 0;
    const match = AFTER_CUE.exec(scan.text);
    const join = match?.groups?.['join']?.trim().toLowerCase() ?? '';
    if (match) yield valueOf(scan, match, join !== '' && !WEAK_JOINS.has(join));
  }

  if (!scan.asked.includes(kind)) return;
  if (scan.lead.key !== undefined) {
    yield { value: scan.text, start: 0, end: scan.text.length, explicit: true, quoted: true };
    return;
  }
  const answer = SHORT_ANSWER.exec(scan.text);
  if (answer) yield valueOf(scan, answer, true);
}

function valueOf({ text }: Scan, { indices }: RegExpExecArray, explicit: boolean): Stated {
  const quoted = indices?.groups?.['quoted'];
  const [start = 0, rawEnd = 0] = quoted ?? indices?.groups?.['bare'] ?? [];
  const raw = text.slice(start, rawEnd);
  // An exclamation mark is more often a password's than a sentence's.
  const value = quoted ? raw : raw.replace(/&\w{1,30}=.*|<\/.*|[.,;?)\]}"']{1,3}$/, '');
  return { value, start, end: start + value.length, explicit, quoted: quoted !== undefined };
}
