/** The keys, strings and numbers of valid JSON text. A masked span stays within one of them, so that the JSON stays valid. */
import type { Range, Span } from '../domain/pii.js';
import { TOKEN_PATTERN } from '../domain/tokens.js';
import { jsonIn } from '../platform/json.js';
import { countWhile } from '../platform/lists.js';

/** A key or an index, with the way to the object or list that it is in. */
interface Step {
  name: string | number;
  above: Step | undefined;
}

/** A string's range leaves out its quotes. */
export interface Cell extends Range {
  kind: 'key' | 'string' | 'number';
  step: Step | undefined;
}

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const JSON_TOKEN = new RegExp(String.raw`[{}[\],]|-?\d[\d.eE+-]*|(${STRING})(\s*:)?`, 'g');
const STRING_OR_TOKEN = new RegExp(`${STRING}|${TOKEN_PATTERN.source}`, 'g');

/** A key such as `first_name`, or a schema's choice such as `celsius` or `CELSIUS`. */
export const PROGRAMMERS_WORD = /^(?:[a-z_$][\w$.-]*|[A-Z\d_]+)$/;

export function isJsonText(text: string): boolean {
  return /^\s*[[{]/.test(text) && jsonIn(text) !== undefined;
}

export function cellsOf(json: string): Cell[] {
  const cells: Cell[] = [];
  let step: Step | undefined;
  for (const { 0: token, 1: quoted, 2: colon, index } of json.matchAll(JSON_TOKEN)) {
    if (token === '{' || token === '[') step = { name: 0, above: step };
    else if (token === '}' || token === ']') step = step?.above;
    else if (token === ',') step = { name: Number(step?.name) + 1, above: step?.above };
    else if (quoted === undefined)
      cells.push({ start: index, end: index + token.length, kind: 'number', step });
    else {
      if (colon) step = { name: quoted, above: step?.above };
      cells.push({ start: index + 1, end: index + quoted.length - 1, kind: colon ? 'key' : 'string', step });
    }
  }
  return cells;
}

/** Cuts a span at the edges of the cells that it covers. */
export function withinCells<S extends Span>(json: string, cells: readonly Cell[], span: S): S[] {
  const covered = cells.slice(
    countWhile(cells, ({ end }) => end <= span.start),
    countWhile(cells, ({ start }) => start < span.end),
  );
  const isStructure = ({ kind, start, end }: Cell): boolean =>
    covered.length > 1 && kind === 'key' && PROGRAMMERS_WORD.test(json.slice(start, end));
  // A secret is read up to the next space, which in compact JSON is far beyond its cell. A `null` or `true` is no secret.
  const own = (
    span.type === 'SECRET' ? covered.slice(0, 1).filter(({ start }) => start <= span.start + 1) : covered
  ).filter((cell) => !isStructure(cell));
  return own.map((cell) => {
    const [start, end] = [Math.max(cell.start, span.start), Math.min(cell.end, span.end)];
    // A secret with a quote in it is read only up to that quote.
    const isCutShort =
      span.type === 'SECRET' && start === cell.start && /^\\"\S*$/.test(json.slice(end, cell.end));
    if (cell.kind === 'number' || isCutShort) return { ...span, start: cell.start, end: cell.end };
    return {
      ...span,
      start: start - Number(isInEscape(json, start)),
      end: end + Number(isInEscape(json, end)),
    };
  });
}

function isInEscape(json: string, position: number): boolean {
  let first = position;
  while (json[first - 1] === '\\') first--;
  return (position - first) % 2 === 1;
}

/** The text that a piece of a JSON string stands for. */
export function unescaped(piece: string): string {
  return piece.includes('\\') ? String(JSON.parse(`"${piece}"`)).toWellFormed() : piece;
}

/** A token in the place of a number needs quotes. */
export function quoteBareTokens(json: string): string {
  return json.replace(STRING_OR_TOKEN, (match) => (match.startsWith('"') ? match : `"${match}"`));
}

/** Where a span of JSON text lies in the value that the text stands for. */
export function placeInValue(
  json: string,
  cells: readonly Cell[],
  span: Range,
): Range & { path: (string | number)[]; isKey: boolean } {
  const cell = cells[countWhile(cells, ({ end }) => end <= span.start)];
  const path = [];
  for (let step = cell?.step; step; step = step.above)
    path.unshift(typeof step.name === 'string' ? unescaped(step.name.slice(1, -1)) : step.name);
  const start = unescaped(json.slice(cell?.start, span.start)).length;
  return {
    start,
    end: start + unescaped(json.slice(span.start, span.end)).length,
    path,
    isKey: cell?.kind === 'key',
  };
}
