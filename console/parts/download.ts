import { jsonLines } from '../../src/platform/json.js';
import { MINUTE } from '../../src/platform/time.js';

export function download(name: string, type: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), MINUTE);
}

/** A file is saved only once it has come whole. */
export async function gather<Line>(lines: AsyncIterable<Line>): Promise<Line[]> {
  const all: Line[] = [];
  for await (const line of lines) all.push(line);
  return all;
}

/** Names the file by the words given and the time, so that no two downloads share a name. Returns the name. */
export function downloadLines(words: (string | undefined)[], lines: readonly object[]): string {
  const stem = ['memveil', ...words, new Date().toISOString().slice(0, 19)].filter(Boolean).join('-');
  const name = `${stem.replace(/[^A-Za-z\d]+/g, '-')}.jsonl`;
  download(name, 'application/x-ndjson', jsonLines(lines));
  return name;
}
