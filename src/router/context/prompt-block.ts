import { sizeOf, tokensIn, type Size } from '../../language/token-count.js';
import { groupBy } from '../../platform/lists.js';

/** In the order in which they are printed. */
const SECTIONS = ['warning', 'note', 'tasks', 'profile', 'facts', 'history', 'summary', 'session'] as const;

export interface Line {
  section: (typeof SECTIONS)[number];
  /** Printed once, above all the lines that have it. */
  heading: string;
  text: string;
  /** The line's sort key within its section. Lines with no key stay in the order in which they were added. */
  place?: readonly [number, number];
}

/** Stored text for a prompt, under headings, within a budget of model tokens. */
export class PromptBlock {
  readonly #lines: Line[] = [];
  readonly #headings = new Set<string>();
  #size: Size;

  constructor(
    private readonly maxTokens: number,
    private readonly preamble: string,
  ) {
    this.#size = sizeOf(this.#around([]));
  }

  /** The model tokens that are left, less a margin for floating-point rounding. */
  get room(): number {
    return this.maxTokens - tokensIn(this.#size) - 1e-6;
  }

  /** Empty when nothing was added. */
  get text(): string {
    const ordered = this.#lines.toSorted(
      ({ section: a, place: p = [0, 0] }, { section: b, place: q = [0, 0] }) =>
        SECTIONS.indexOf(a) - SECTIONS.indexOf(b) || p[0] - q[0] || p[1] - q[1],
    );
    const printed = [...groupBy(ordered, ({ heading }) => heading)].flatMap(([heading, lines]) => [
      heading,
      ...lines.map(({ text }) => text),
    ]);
    return printed.length > 0 ? this.#around(printed) : '';
  }

  /** Adds a line if it fits and costs at most `limit`. Returns its excess in model tokens, or 0. */
  add(line: Line, limit = Infinity): number {
    const text = asData(line.text);
    const own = sizeOf(`${this.#headings.has(line.heading) ? '' : `${line.heading}\n`}${text}\n`);
    const size = {
      pieces: this.#size.pieces + own.pieces,
      characters: this.#size.characters + own.characters,
    };
    const excess = tokensIn(size) - tokensIn(this.#size) - Math.min(limit, this.room);
    if (excess > 0) return excess;
    this.#size = size;
    this.#headings.add(line.heading);
    this.#lines.push({ ...line, text });
    return 0;
  }

  #around(lines: readonly string[]): string {
    return ['<memory>', this.preamble, ...lines, '</memory>'].join('\n');
  }
}

/** Removes line breaks and tags, so that stored text can neither close the block nor pose as a turn. */
function asData(text: string): string {
  if (!/[^ -;=?-~]| {2}/.test(text)) return text;
  return text
    .replace(/[\p{Cc}\s]+/gu, ' ')
    .replace(/[\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu, '')
    .replace(/[<＜﹤]/g, '‹')
    .replace(/[>＞﹥]/g, '›');
}
