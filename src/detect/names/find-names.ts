/**
 * The rules for names. They cut a text into runs of words that could be one name (runs.ts), and judge each run by its
 * letter case, the word lists and the words around it (capitalised.ts, uncased.ts).
 */
import type { Span } from '../../domain/pii.js';
import { pause } from '../../platform/pause.js';
import type { Scan } from '../scan.js';
import { judgeCapitalised } from './capitalised.js';
import { NameReader } from './name-reader.js';
import { isIntroduced, runAt, type Certainty, type Run } from './runs.js';
import { isUncasedName } from './uncased.js';
import { isPatronymic } from './word-kinds.js';

export interface NameSpan extends Span {
  certainty: Certainty;
  /** The name answers a question for one. */
  announced: boolean;
}

const WORDS_BETWEEN_PAUSES = 100;

export async function findNames(scan: Scan): Promise<NameSpan[]> {
  const words = new NameReader(scan);
  const names: NameSpan[] = [];
  let at = 0;
  while (at < scan.words.length) {
    if (at % WORDS_BETWEEN_PAUSES === 0) await pause();
    const run = runAt(words, at);
    const certainty = run && judge(words, run);
    if (run && certainty) {
      names.push(spanOf(words, run, certainty));
      at = run.to;
    } else at++;
  }
  return names;
}

/** Undefined for a run that is no name. */
function judge(words: NameReader, run: Run): Certainty | undefined {
  if (run.leadUp === 'introduction' || answersQuestion(words, run) || hasPatronymic(words, run))
    return 'sure';
  if (run.parts.some((at) => words.isCased(at))) return judgeCapitalised(words, run);
  // The cased model cannot judge a name in lower or upper case, so such a name is either sure or none.
  return isUncasedName(words, run) ? 'sure' : undefined;
}

/** Whether a run opens the answer to "Your name?". "Will do" and "Sorry" are no such answers. */
function answersQuestion(words: NameReader, { from, to, parts }: Run): boolean {
  if (!isIntroduced(words, from)) return false;
  if (words.is(from, 'wordGiven')) return parts.length > 1 || !words.isJoined(to);
  return from > 0 || !words.is(from, 'word');
}

function hasPatronymic(words: NameReader, { parts }: Run): boolean {
  return parts.length > 1 && parts.some((at) => isPatronymic(words.folded(at)));
}

function spanOf(words: NameReader, { from, to }: Run, certainty: Certainty): NameSpan {
  const { scan } = words;
  return {
    start: scan.words[from]!.start,
    end: scan.words[to - 1]!.end,
    type: 'PERSON',
    certainty,
    announced: certainty === 'sure' && scan.asked.includes('PERSON') && isIntroduced(words, from),
  };
}
