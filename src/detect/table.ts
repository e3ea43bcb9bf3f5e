import { countWhile } from '../platform/lists.js';

const SEPARATORS = ['\t', '|', ';', ','];
const LONGEST_HEADER = 500;

interface Cell<T> {
  start: number;
  end: number;
  meaning: readonly T[];
}

/** Finds pasted tables (Markdown, CSV, or cells from a spreadsheet), and gives for any position what its column's heading means. */
export function tableIn<T>(
  text: string,
  meaningOf: (heading: string) => readonly T[],
): (position: number) => readonly T[] {
  const cells: Cell<T>[] = [];
  let header: { separator: string; meanings: (readonly T[])[] } | undefined;

  for (const { 0: line, index } of text.includes('\n') ? text.matchAll(/[^\n]+/g) : []) {
    const row = header && line.split(header.separator);
    if (header && row?.length === header.meanings.length) {
      let start = index;
      for (const [column, cell] of row.entries()) {
        cells.push({ start, end: start + cell.length, meaning: header.meanings[column] ?? [] });
        start += cell.length + 1;
      }
      continue;
    }
    // A header is short words with no digits, where a sentence with commas in it has longer parts.
    const separator =
      line.length <= LONGEST_HEADER && !/\d/.test(line)
        ? SEPARATORS.find((mark) => line.includes(mark))
        : undefined;
    const headings = separator === undefined ? [] : line.split(separator);
    const isHeader =
      separator !== undefined && headings.every((heading) => heading.trim().split(' ').length <= 3);
    header = isHeader ? { separator, meanings: headings.map(meaningOf) } : undefined;
  }

  return (position) => {
    const cell = cells[countWhile(cells, ({ start }) => start <= position) - 1];
    return cell && position < cell.end ? cell.meaning : [];
  };
}
