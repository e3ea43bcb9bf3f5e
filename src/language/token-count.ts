const PIECES =
  /(?<latin>\p{sc=Latin}+)|(?<cyrillic>\p{sc=Cyrillic}+)|(?<digits> ?\d+)|(?<marks>[!-/:-@[-`{-~]+)|\n+|\S/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

/**
 * How many tokens an LLM will count. No one tokenizer fits every model: this errs a little high against o200k_base,
 * and is never less than one token for four characters.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const { 0: piece, groups = {} } of text.matchAll(PIECES)) {
    if (groups.latin) tokens += inLatinWord(piece);
    else if (groups.cyrillic) tokens += 1 + Math.max(0, piece.length - 3) * 0.32;
    else if (groups.digits)
      tokens += 1.08 * Math.ceil(piece.trim().length / 3) + Number(piece.startsWith(' '));
    else if (groups.marks) tokens += 0.55 + piece.length * 0.3;
    else tokens += inSymbol(piece);
  }
  return Math.ceil(Math.max(tokens, text.length / 4));
}

/** A short word is one token. Length, accents and capitals inside it each make a split likelier. */
function inLatinWord(word: string): number {
  const accents = word.match(/[^A-Za-z]/g)?.length ?? 0;
  const capitals = word.slice(1).match(/[A-Z]/g)?.length ?? 0;
  return 1 + Math.max(0, word.length - 6) * 0.2 + accents * 0.3 + capitals * 0.2;
}

function inSymbol(symbol: string): number {
  if (UNSPACED.test(symbol)) return 0.85;
  return symbol.length > 1 ? 1.8 : 1;
}
