/** Where LLM tokenizers cut a text before they look up its tokens. */
const PIECES =
  /('(?:[smtd]|ve|ll|re)\b)|(\p{sc=Latin}+)|(\p{sc=Cyrillic}+)|( ?\d+)|([!-/:-@[-`{-~]+)|\n+|\S/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

/** The most characters that one model token is taken to hold. */
export const CHARACTERS_PER_TOKEN = 4;

/**
 * How many tokens an LLM will count. No one tokenizer fits every model: this errs a little high against o200k_base,
 * and is never less than one token for four characters.
 */
export function estimateTokens(text: string): number {
  return Math.ceil(tokensIn(sizeOf(text)));
}

/** The sizes of lines add up to the size of their text, which their rounded estimates do not. */
export interface Size {
  pieces: number;
  characters: number;
}

export function tokensIn({ pieces, characters }: Size): number {
  return Math.max(pieces, characters / CHARACTERS_PER_TOKEN);
}

export function sizeOf(text: string): Size {
  let tokens = 0;
  for (let match = PIECES.exec(text); match; match = PIECES.exec(text)) {
    const [piece, contraction, latin, cyrillic, digits, marks] = match;
    if (contraction) tokens += 0.4;
    else if (latin) tokens += inLatinWord(piece);
    else if (cyrillic) tokens += 1 + Math.max(0, piece.length - 3) * 0.29;
    else if (digits) tokens += 1.08 * Math.ceil(piece.trim().length / 3) + Number(piece.startsWith(' '));
    else if (marks) tokens += 0.55 + piece.length * 0.3;
    else tokens += inSymbol(piece);
  }
  return { pieces: tokens, characters: text.length };
}

/** A short word is one token. Length, accents and capitals inside it each make a split likelier. */
function inLatinWord(word: string): number {
  let tokens = 1 + Math.max(0, word.length - 6) * 0.2;
  for (let i = 0; i < word.length; i++) {
    if (word[i]! > 'z') tokens += 0.3;
    else if (i > 0 && word[i]! <= 'Z') tokens += 0.2;
  }
  return tokens;
}

function inSymbol(symbol: string): number {
  if (UNSPACED.test(symbol)) return 0.85;
  return symbol.length > 1 ? 1.8 : 1;
}
