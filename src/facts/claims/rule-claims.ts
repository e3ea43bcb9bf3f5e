import { isNonLatin, languageOfWord } from '../../language/alphabets.js';
import type { Claim, FactGrammar } from '../../language/facts/rules.js';
import { patternOfAll } from '../../language/languages.js';

/** People state facts in short sentences. Longer sentences, or more of them, are pasted text. */
const LONGEST_SENTENCE = 400;
const MOST_SENTENCES = 40;

const ABBREVIATION = patternOfAll(({ facts }) => facts?.abbreviations);
/** A full stop ends a sentence, except inside a token or a number, or after an abbreviation. */
const SENTENCE = new RegExp(String.raw`(?:[^.!?\n]|\.(?=\S)|(?<=${ABBREVIATION})\.)+[.!?]*`, 'g');
const QUOTATION = /"[^"\n]{12,300}"|“[^”\n]{12,300}”|«[^»\n]{20,300}»|^>.*|```[^]*?```/gm;

/** What a speaker says of themself in a masked text. Questions, wishes, conditions and quotations say nothing. */
export function claimsByRules(text: string): Claim[] {
  const sentences =
    text
      .slice(0, LONGEST_SENTENCE * MOST_SENTENCES)
      .replaceAll('’', "'")
      .replace(QUOTATION, ' ')
      .match(SENTENCE) ?? [];
  const claims = sentences
    .filter((sentence) => sentence.length <= LONGEST_SENTENCE)
    .flatMap((sentence) => claimsInSentence(sentence.trim()));

  // "He" or "she" is the last companion that was named.
  let last: Claim['about'];
  const resolved = claims.flatMap((found) => {
    if (found.about?.noun === '' && found.about.name === undefined)
      return last ? [{ ...found, about: last }] : [];
    last = found.about ?? last;
    return [found];
  });
  return [
    ...new Map(
      resolved.map((found) => [
        JSON.stringify([found.about, found.predicate, found.value, found.ended ?? false]),
        found,
      ]),
    ).values(),
  ];
}

function claimsInSentence(sentence: string): Claim[] {
  // One word in a language's own alphabet selects that language.
  const nonLatinWord = sentence.toLowerCase().split(' ').find(isNonLatin);
  const grammar = languageOfWord(nonLatinWord ?? '').facts;
  if (!grammar) return [];
  // In "I drive a van, will it fit?" only the last clause asks.
  const pieces = sentence.replace(/[.!?]+$/, '').split(grammar.clauseBreak);
  const asked = sentence.endsWith('?') ? pieces.pop() : undefined;
  const stated = [...pieces, ...(asked?.split(/, (?!.*, )/).slice(0, -1) ?? [])].map((clause) =>
    grammar.normalise(clause.trim()),
  );
  const firstUnasserted = stated.findIndex((clause) => grammar.unasserted.test(clause));
  return stated
    .slice(0, firstUnasserted < 0 ? undefined : firstUnasserted)
    .flatMap((clause) => claimsInClause(grammar, clause));
}

function claimsInClause({ hedged, rules }: FactGrammar, clause: string): Claim[] {
  if (hedged.test(clause)) return [];
  return rules.flatMap(({ pattern, claims }) => {
    const match = pattern.exec(clause);
    return match ? claims(match.groups ?? {}).filter((found) => typeof found === 'object') : [];
  });
}
