import { estimateTokens } from '../language/token-count.js';

/** A line that does not fit is cut, if at least this much of it can stay. */
const SHORTEST_CUT_LINE = 24;

/** Stored text for a prompt, under headings, within a budget of tokens. */
export class PromptBlock {
  readonly #lines: string[] = [];
  #room: number;

  constructor(
    maxTokens: number,
    private readonly preamble: string,
  ) {
    this.#room = maxTokens - estimateTokens(this.#around([]));
  }

  /** Empty when nothing was added. */
  get text(): string {
    return this.#lines.length > 0 ? this.#around(this.#lines) : '';
  }

  /** Takes items in order of worth while there is room, and prints those in `order`. */
  add<T>(
    heading: string,
    items: readonly T[],
    lineOf: (item: T) => string,
    order?: (a: T, b: T) => number,
  ): void {
    const taken = new Map<string, T>();
    for (const item of items) {
      const headingCost = taken.size === 0 ? estimateTokens(`${heading}\n`) : 0;
      const free = this.#room - headingCost - 1;
      // One long message may take no more than half of the room, unless it is alone or the room is small.
      const fitted = cutToFit(
        `- ${asData(lineOf(item))}`,
        items.length > 1 && free > 4 * SHORTEST_CUT_LINE ? free / 2 : free,
      );
      if (fitted === null || taken.has(fitted.line)) continue;
      this.#room -= headingCost + fitted.cost + 1;
      taken.set(fitted.line, item);
    }
    const lines = [...taken].toSorted(([, a], [, b]) => order?.(a, b) ?? 0).map(([line]) => line);
    if (lines.length > 0) this.#lines.push(heading, ...lines);
  }

  #around(lines: readonly string[]): string {
    return ['<memory>', this.preamble, ...lines, '</memory>'].join('\n');
  }
}

/** Stored text stays on its line and holds no tag, so it can neither close the block nor pose as a turn. */
function asData(text: string): string {
  if (!/[^ -;=?-~]| {2}/.test(text)) return text;
  return text
    .replace(/[\p{Cc}\s]+/gu, ' ')
    .replace(/[\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu, '')
    .replace(/[<＜﹤]/g, '‹')
    .replace(/[>＞﹥]/g, '›');
}

function cutToFit(line: string, tokens: number): { line: string; cost: number } | null {
  const cost = estimateTokens(line);
  if (cost <= tokens) return { line, cost };
  if (tokens < SHORTEST_CUT_LINE) return null;
  const kept = line.slice(0, Math.floor((line.length * tokens) / cost) - 2);
  return cutToFit(
    `${kept.slice(0, Math.max(kept.lastIndexOf(' '), kept.length - 40)).toWellFormed()}…`,
    tokens,
  );
}
