import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Span } from '../../src/domain/pii.js';
import { linesOf } from '../support/files.js';
import type { Row } from './score.js';

export const LANGUAGES = ['en', 'ru', 'fr', 'de', 'es'];

/** The pii-*.jsonl files in a folder, and our own chat lines. */
export function readSets(folder: string): Record<string, Row[]> {
  const files = readdirSync(folder).filter((file) => /^pii-.+\.jsonl$/.test(file));
  const sets = files.map(
    (file) =>
      [file.slice(4, -6), linesOf(join(folder, file)).map((line) => JSON.parse(line) as Row)] as const,
  );
  const own = ['chat-ru', 'chat-ru-held-out', ...LANGUAGES.map((language) => `blind-${language}`)].map(
    (name) => [name, linesOf(new URL(`../data/pii-${name}.txt`, import.meta.url)).map(fromMarked)] as const,
  );
  return Object.fromEntries([...sets, ...own]);
}

/** Reads a line in which each value is marked as {TYPE:value}. */
function fromMarked(line: string): Row {
  const spans: Span[] = [];
  let removed = 0;
  const text = line.replace(/\{([A-Z_]+):([^}]*)\}/g, (mark, type: string, value: string, index: number) => {
    spans.push({ start: index - removed, end: index - removed + value.length, type });
    removed += mark.length - value.length;
    return value;
  });
  return { text, spans };
}
