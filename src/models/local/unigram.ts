/**
 * Splits a text into its likeliest pieces, exactly as the tokenizer library does. The library's trie of a
 * multilingual vocabulary takes 150 MB, and seconds to build.
 */

export interface UnigramDefinition {
  type: 'Unigram';
  unk_id: number;
  vocab: [piece: string, score: number][];
}

/** The members of the library's model that depend on its vocabulary. */
interface Unigram {
  tokens_to_ids: Map<string, number>;
  tokenize(text: string): string[];
}

/** How much less an unknown character scores than the rarest piece, as in SentencePiece. */
const UNKNOWN_PENALTY = 10;
/** Stands for a space. SentencePiece makes no piece that has it after the first character. */
const SPACE = '▁';

export function unigram({ vocab, unk_id: unknown }: UnigramDefinition): Unigram {
  const [ids, scores] = [new Map<string, number>(), new Float64Array(vocab.length)];
  let longest = 2;
  for (const [id, [piece, score]] of vocab.entries()) {
    ids.set(piece, id);
    scores[id] = score;
    longest = Math.max(longest, piece.length);
  }
  scores[unknown] = scores.reduce((a, b) => Math.min(a, b)) - UNKNOWN_PENALTY;
  return { tokens_to_ids: ids, tokenize: splitter(ids, scores, { unknown, longest }) };
}

/** The Viterbi algorithm. For each position it keeps the best score of any split that ends there. */
function splitter(
  ids: ReadonlyMap<string, number>,
  scores: Float64Array,
  { unknown, longest }: { unknown: number; longest: number },
): Unigram['tokenize'] {
  return (text) => {
    const best = new Float64Array(text.length + 1).fill(-Infinity, 1);
    const starts = new Int32Array(text.length + 1);
    for (let start = 0, afterOne = 0; start < text.length; start = afterOne) {
      afterOne = start + (text.codePointAt(start)! > 0xffff ? 2 : 1);
      for (let end = afterOne; end <= Math.min(text.length, start + longest); end++) {
        if (end > afterOne && text[end - 1] === SPACE) break;
        const id = ids.get(text.slice(start, end));
        if (id === undefined && end > afterOne) continue;
        const score = best[start]! + scores[id ?? unknown]!;
        if (score <= best[end]!) continue;
        best[end] = score;
        starts[end] = start;
      }
    }
    const pieces: string[] = [];
    for (let end = text.length; end > 0; end = starts[end]!) pieces.push(text.slice(starts[end], end));
    return pieces.toReversed();
  };
}
