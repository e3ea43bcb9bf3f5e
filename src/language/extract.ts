/** Choosing what to quote, with no model. */
import { wordsOfAll } from './languages.js';
import { stem, termsExcept } from './terms.js';

const LONGEST_QUOTE = 160;
/** Enough to find a telling sentence in any real message. */
const LONGEST_READ = 4000;

const SMALL_TALK_STEMS = new Set([...wordsOfAll((language) => language.smallTalk)].map((word) => stem(word)));

export function tellingTerms(text: string): Set<string> {
  return new Set(termsExcept(SMALL_TALK_STEMS, text.slice(0, LONGEST_READ)));
}

/** The sentence of a text that says most, cut at a word if it is long. */
export function bestSentence(text: string): string {
  const sentences = text
    .slice(0, LONGEST_READ)
    .split(/(?<=[.!?…])\s+|\n+/)
    .map((sentence) => ({ text: shortened(sentence.trim()) }));
  return (
    mostTelling(
      sentences.filter((sentence) => sentence.text !== ''),
      1,
    )[0]?.text ?? ''
  );
}

/**
 * Up to `most` items, in their order. Each is the one that adds most to what the others say, where a word counts for
 * more the more items use it. At least one is chosen, even of pure small talk.
 */
export function mostTelling<Item extends { text: string }>(items: readonly Item[], most: number): Item[] {
  const candidates = items.map((item) => ({
    item,
    terms: tellingTerms(item.text),
  }));
  const weights = new Map<string, number>();
  for (const { terms } of candidates)
    for (const term of terms) weights.set(term, (weights.get(term) ?? 0) + 1);

  const chosen = new Set<Item>();
  while (chosen.size < most) {
    const gains = candidates.map(({ terms }) =>
      [...terms].reduce((sum, term) => sum + Math.sqrt(weights.get(term) ?? 0), 0),
    );
    const gain = Math.max(...gains);
    const best = candidates[gains.indexOf(gain)];
    if (!best || (gain === 0 && chosen.size > 0)) break;
    chosen.add(best.item);
    for (const term of best.terms) weights.delete(term);
  }
  return items.filter((item) => chosen.has(item));
}

/** A cut never falls inside a token. */
function shortened(sentence: string): string {
  if (sentence.length <= LONGEST_QUOTE) return sentence;
  const start = sentence
    .slice(0, LONGEST_QUOTE)
    .replace(/\s\S{0,40}$/, '')
    .replace(/\[[^\]]{0,60}$/, '');
  return `${start.toWellFormed()}…`;
}
