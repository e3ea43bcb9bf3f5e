import { MINUTE } from '../../src/platform/time.js';

export function download(name: string, type: string, parts: BlobPart[]): void {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), MINUTE);
}

/** Saved only once it has come whole. */
export async function downloadLines(name: string, lines: AsyncIterable<object>): Promise<void> {
  const parts: string[] = [];
  for await (const line of lines) parts.push(`${JSON.stringify(line)}\n`);
  download(`${name}-${new Date().toISOString().slice(0, 10)}.jsonl`, 'application/x-ndjson', parts);
}
