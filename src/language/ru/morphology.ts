import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { LRUCache } from 'lru-cache';
import type { Morphology, Readings } from '../detection/morphology.js';
import { brands, modernWords } from './modern.js';

export interface Parse {
  score: number;
  tag: Record<string, string | boolean | undefined>;
  normalize(): { word: string } | false;
  inflect(grammemes: Record<string, string>): { word: string } | false;
}

interface Az {
  load(path: string, type: string, callback: (error: null, data: unknown) => void): void;
  Morph: ((word: string, options: object) => Parse[]) & { init(callback: () => void): void };
}

const KINDS = ['given', 'family', 'patronymic', 'place', 'common'] as const;
type Kind = (typeof KINDS)[number];
const NO_SHARES: Record<Kind, number> = { given: 0, family: 0, patronymic: 0, place: 0, common: 0 };

const EXACT = { typos: 0, stutter: 0, ignoreCase: true, parsers: ['Dictionary'] };
const LONGEST_WORD = 30;

/** By the word, and by what is left of it without its ending. */
const MODERN = new Map(
  [
    ...modernWords.map((lemma) => ({ lemma, kind: 'common' })),
    ...brands.map((lemma) => ({ lemma, kind: 'place' })),
  ].flatMap((entry) => [
    [entry.lemma, entry],
    [entry.lemma.replace(/(?<=....)а$/, ''), entry],
  ]),
);

let morph: Az['Morph'] | undefined;
const cache = new LRUCache<string, Readings>({ max: 20_000, memoMethod: analyse });

/** By the OpenCorpora dictionary. */
export function readingsOf(folded: string): Readings {
  return cache.memo(folded.slice(0, LONGEST_WORD));
}

function isNominativeNoun(folded: string): boolean {
  const { partOfSpeech = 'NOUN', lemma = folded } = readingsOf(folded);
  return partOfSpeech === 'NOUN' && lemma.replaceAll('ё', 'е') === folded;
}

/** Every way to read a word, the likeliest first. */
export function parsesOf(word: string): Parse[] {
  return word.length > LONGEST_WORD ? [] : (morph ??= load())(word, EXACT);
}

/** For a word or a brand that is newer than the dictionary. */
export function modernEntry(word: string): { lemma: string; kind: string } | undefined {
  return MODERN.get(word) ?? MODERN.get(word.replace(/(?:ами|ом|ов|ой|ах|[аеиуыя])$/, ''));
}

function analyse(word: string): Readings {
  const modern = modernEntry(word);
  if (modern) return { ...NO_SHARES, [modern.kind]: 1, partOfSpeech: 'NOUN', lemma: modern.lemma };
  const parses = parsesOf(word);
  const lemma = parses[0]?.normalize();
  const partOfSpeech = parses[0] && String(parses[0].tag['POST']);
  const readings = { ...NO_SHARES, partOfSpeech, lemma: lemma ? lemma.word : undefined };
  // Where the corpus has no counts, every reading scores 1, and the forms of one kind must not outvote another kind.
  const counted = parses.some(({ score }) => score < 1);
  // «Иванов» is also the adjective "Ivan's", which is no less his name.
  for (const { tag, score } of parses.filter(
    (parse) => !parse.tag['Poss'] || parses.every((other) => other.tag['Poss']),
  )) {
    const kind = kindOf(tag);
    readings[kind] = counted ? readings[kind] + score : 1;
  }
  const total = KINDS.reduce((sum, kind) => sum + readings[kind], 0) || 1;
  for (const kind of KINDS) readings[kind] /= total;
  return readings;
}

function kindOf(tag: Parse['tag']): Kind {
  if (tag['Name']) return 'given';
  if (tag['Surn']) return 'family';
  if (tag['Patr']) return 'patronymic';
  return tag['Geox'] || tag['Orgn'] || tag['Trad'] ? 'place' : 'common';
}

/** Loads the dictionary when the first Russian word is met. The library reads by callback, so its reads are run here in turn. */
function load(): Az['Morph'] {
  const az = createRequire(import.meta.url)('az') as Az;
  const reads: (() => void)[] = [];
  az.load = (path, type, callback) =>
    void reads.push(() => {
      const bytes = readFileSync(path);
      callback(
        null,
        type === 'json'
          ? JSON.parse(bytes.toString())
          : bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length),
      );
    });
  az.Morph.init(() => {});
  for (const read of reads) read();
  return az.Morph;
}

const CASE_ENDING = /(?<=..)(?:ами|ями|[ое]му|[ое]го|[оеыи]м|[ыи]х|[аяуюеыиойь])$/;
/** Names whose vowel drops out when they are declined. */
const SHIFTED_STEMS = new Map([
  ['павел', 'павл'],
  ['лев', 'льв'],
]);

/** Needs no dictionary, so it serves for foreign names too. */
function nameStem(folded: string): string {
  const stem = folded.replace(CASE_ENDING, '');
  return stem === folded ? (SHIFTED_STEMS.get(stem) ?? stem) : nameStem(stem);
}

export const morphology: Morphology = {
  readingsOf,
  isNominativeNoun,
  nameStem,
  endings: {
    surname:
      /..(?:(?:[ое]в|[иы]н)(?:а|у|ым|ой|е|ых)?|(?:ск|цк)(?:ий|ая|ого|ому|им|ой|ую)|енко|[чн][ую]к(?:а|у|ом)?|ян(?:а|у|ом)?|швили|дзе)$/,
    patronymic: /..(?:[ое]вич(?:а|у|ем|е)?|(?:[ое]в|ич)н(?:а|ы|е|у|ой))$/,
    // «Лёшка», «Настюха».
    petName: /(?:[шнчлр]ьк|[шнч]к|[юу][хшс]|очк|ечк|[ую]л)[аяуюеи]$/,
    // «Садовая», «Ленинский», «Варшавское».
    streetAdjective: /^[а-я]{3,}(?:ая|ой|ую|ск(?:ий|ое|ом)|ный)$/,
    commonAdjective: /^(?:нов|стар|друг|перв|втор|кажд|котор|так|сам|прошл|обычн|полн|общ)(?:ая|ой|ую|ый)$/,
    // «Ленина», «Горького».
    streetSurname: /[ао]$/,
    streetName: /[ао]я$|ой$|ий$/,
  },
};
