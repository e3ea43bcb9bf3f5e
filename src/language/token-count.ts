const PIECES = /[A-Za-z]+|\d+|\p{sc=Cyrillic}+|\n|[^\s]/gu;

/** How many tokens an LLM will count, erring on the high side. No one tokenizer fits every model. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const piece of text.match(PIECES) ?? []) {
    const first = piece.charCodeAt(0);
    if (first >= 0x30 && first <= 0x39) tokens += Math.ceil(piece.length / 3) + 0.5;
    else if (first < 0x80) tokens += Math.ceil(piece.length / (first < 0x61 && !/[a-z]/.test(piece) ? 3 : 5));
    else tokens += first < 0x530 ? Math.ceil(piece.length / 2) : piece.length * 2;
  }
  return Math.ceil(tokens);
}
