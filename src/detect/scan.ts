import type { Range } from '../domain/pii.js';
import { isInflected, readingsOf } from '../language/alphabets.js';
import type { Announced } from '../language/detection/cues.js';
import { LANGUAGES, listOfAll, phrasesOfAll, wordsOfAll } from '../language/languages.js';
import { flagsOf } from '../language/lexicon.js';
import { Phrases, type PhraseMatch } from '../language/phrases.js';
import { isOneTypoFrom } from '../language/typos.js';
import { foldWord, wordsIn, type Word } from '../language/words.js';
import { countWhile } from '../platform/lists.js';
import { tableIn } from './table.js';

const CUES = new Phrases<Announced>(
  LANGUAGES.flatMap(({ cues }) => Object.entries(cues?.announce ?? {}) as [Announced, string[]][]),
);
const LINKS = phrasesOfAll(({ cues }) => cues?.links);
const REQUESTS = phrasesOfAll(({ cues }) => cues?.requests);
const COPULAS = wordsOfAll(({ cues }) => cues?.copulas);
const PREPOSITIONS = wordsOfAll(({ cues }) => cues?.prepositions);
const WEAK_CUES = wordsOfAll(({ cues }) => cues?.weakCues);
const OFTEN_MISTYPED = listOfAll(({ cues }) => cues?.oftenMistyped);

/** How many words may stand between a cue and its value, and how far into an answer the value may come. */
const CUE_REACH = 6;
const ANSWER_REACH = 8;
/** Only the end of a long message can still be its question. */
const QUESTION_LENGTH = 400;

/** Another value, the end of a sentence or an empty line ends a cue's reach. A short word's full stop is an abbreviation's. */
const BARRIER = /\ufffc|\d{4}|[\p{L}\d]{5}[.!;]\s|\n\s*\n/u;

/** The context that a text answers. The lead is read for cues, and never masked. */
export interface Lead {
  /** The other speaker's last message. */
  question?: string | undefined;
  /** The name under which the whole text is a value: a key of metadata, or a fact's predicate. */
  key?: string | undefined;
  /** The text is a search query, so it answers nothing. */
  query?: boolean;
}

export interface Cue {
  types: readonly Announced[];
  /** Nothing but linking words such as "number is" stands between the cue and the value. */
  direct: boolean;
  /** At most one other word stands there. */
  near?: boolean;
}

const NO_CUE: Cue = { types: [], direct: false };

/** The text that recognizers read (see `plainView`), with its words and cues worked out once. */
export class Scan {
  readonly words: readonly Word[];
  readonly hasDigits: boolean;
  #cues: PhraseMatch<Announced>[] | undefined;
  #asked: Announced[] | undefined;
  #table: ((position: number) => readonly Announced[]) | undefined;

  constructor(
    readonly text: string,
    readonly lead: Lead = {},
  ) {
    this.words = wordsOfCode(text);
    this.hasDigits = /\d/.test(text);
  }

  /** What the lead asks for. */
  get asked(): readonly Announced[] {
    return (this.#asked ??= askedBy(this.lead));
  }

  get cues(): readonly PhraseMatch<Announced>[] {
    return (this.#cues ??= CUES.all(this.hasDigits ? this.words.map(respelled) : this.words));
  }

  /** The cue that a word is part of. */
  cueAt(index: number): PhraseMatch<Announced> | undefined {
    const cue = this.cues[countWhile(this.cues, ({ to }) => to <= index)];
    return cue && cue.from <= index ? cue : undefined;
  }

  /** The first cue that begins at a word or later. */
  cueFrom(index: number): PhraseMatch<Announced> | undefined {
    return this.cues[countWhile(this.cues, ({ from }) => from < index)];
  }

  /** The characters before a word, back to the word before it. */
  gap(index: number): string {
    return this.text.slice(this.words[index - 1]?.end ?? 0, this.words[index]?.start);
  }

  /** The index of the first word that ends after a position. */
  wordAt(position: number): number {
    return countWhile(this.words, (word) => word.end <= position);
  }

  startsSentence(index: number): boolean {
    return index === 0 || /[.!?:\n•*"«“(|>]|\s[-—]\s/.test(this.gap(index));
  }

  /** The index of the first word from `index` on that is no linking word. */
  pastLinks(index: number): number {
    let position = index;
    for (
      let link = LINKS.at(this.words, position);
      link && link.to - index <= CUE_REACH;
      link = LINKS.at(this.words, position)
    )
      position = link.to;
    return position;
  }

  /** What the text around a value says that the value is. */
  cueFor({ start, end }: Range): Cue {
    return (
      this.#columnCue(start) ?? this.#cueBefore(start) ?? this.#cueAfter(end) ?? this.#questionCue(start)
    );
  }

  /** In a pasted table, a column's heading announces its cells. */
  #columnCue(start: number): Cue | undefined {
    this.#table ??= tableIn(this.text, announces);
    const types = this.#table(start);
    return types.length > 0 ? { types, direct: true } : undefined;
  }

  #cueBefore(start: number): Cue | undefined {
    const index = this.wordAt(start);
    const cue = this.cues[countWhile(this.cues, ({ to }) => to <= index) - 1];
    if (!cue || index - cue.to > CUE_REACH) return undefined;
    const between = this.text.slice(this.words[cue.to - 1]?.end, start);
    const otherWords = index - this.pastLinks(cue.to);
    const direct = otherWords <= 0;
    if (BARRIER.test(between) || (!direct && /[.!?]\s/.test(between))) return undefined;
    return { types: cue.values, direct, near: otherWords <= 1 };
  }

  #cueAfter(end: number): Cue | undefined {
    const next = this.wordAt(end);
    const cue = this.cueFrom(next);
    if (!cue || cue.from > this.pastLinks(next)) return undefined;
    if (!/^[ (-]{1,3}$/.test(this.text.slice(end, this.words[next]?.start))) return undefined;
    // A cue that is followed by a number belongs to that number.
    const following = this.pastLinks(cue.to);
    if (/^ *[:#]? *[+(\d]/.test(this.gap(following) + (this.words[following]?.text ?? ''))) return undefined;
    return { types: cue.values, direct: COPULAS.has(this.words[next]?.folded ?? '') };
  }

  #questionCue(start: number): Cue {
    const isAnswer = this.wordAt(start) <= ANSWER_REACH && this.asked.length > 0;
    return isAnswer ? { types: this.asked, direct: true } : NO_CUE;
  }
}

/** What a heading, a key or a label says of its value. */
export function announces(label: string): readonly Announced[] {
  return CUES.all(wordsOfCode(label)).at(-1)?.values ?? [];
}

/** A mistyped cue is a cue. A word that is in the dictionary is taken as meant. */
function respelled(word: Word): Word {
  const { folded } = word;
  if (folded.length < 6) return word;
  const meant = OFTEN_MISTYPED.find((cue) => isOneTypoFrom(folded, cue));
  const isWord =
    meant === undefined ||
    (isInflected(folded) ? readingsOf(folded).partOfSpeech !== undefined : flagsOf(folded) !== 0);
  return isWord ? word : { ...word, folded: meant };
}

/** Words, with an identifier such as `phoneNumber` in its parts. */
function wordsOfCode(text: string): Word[] {
  const words = wordsIn(text);
  if (!/\b[a-z]{2,}[A-Z]/.test(text)) return words;
  return words.flatMap((word) => {
    if (!/^[a-z]{2,20}(?:[A-Z][a-z]{1,20}){1,5}$/.test(word.text)) return [word];
    return [...word.text.matchAll(/[A-Z]?[a-z]+/g)].map(({ 0: part, index }) => ({
      text: part.toLowerCase(),
      folded: foldWord(part),
      start: word.start + index,
      end: word.start + index + part.length,
    }));
  });
}

function askedBy({ question, key }: Lead): Announced[] {
  if (key !== undefined) return [...announces(key)];
  const sentences = question?.slice(-QUESTION_LENGTH).match(/[^.!?]+[.!?]*/g) ?? [];
  const asking = sentences.filter(
    (sentence) => /[?:]\s*$/.test(sentence) || REQUESTS.all(wordsIn(sentence)).length > 0,
  );
  const words = wordsIn(asking.slice(-2).join(' '));
  const cues = CUES.all(words);
  // In "the PIN of your card" and "the card for this order" the first is asked for; in "name and card", both.
  const listed = cues.filter(({ from }, i) => {
    const previous = cues[i - 1];
    return !previous || !words.slice(previous.to, from).some(({ folded }) => PREPOSITIONS.has(folded));
  });
  // "The last four digits" are a card's only when nothing else is named.
  const named = listed.filter(({ from }) => !WEAK_CUES.has(words[from]?.folded ?? ''));
  return (named.length > 0 ? named : listed).flatMap(({ values }) => values);
}

/** Whether these words say nothing but what kind of value follows, as "new phone number is" does. */
export function isOnlyCuesAndLinks(words: readonly Word[]): boolean {
  for (let from = 0; from < words.length;) {
    const to = Math.max(CUES.at(words, from)?.to ?? 0, LINKS.at(words, from)?.to ?? 0);
    if (to === 0) return false;
    from = to;
  }
  return true;
}
