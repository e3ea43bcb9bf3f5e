import { ExportLine } from '../../contract/compliance/export.js';
import { parse } from '../../contract/parse.js';
import { MemveilError } from '../../platform/errors.js';
import { isObject } from '../../platform/json.js';
import { hasPassed, type Instant } from '../../platform/time.js';
import { jsonLinesOf, type Source } from '../../platform/text-source.js';
import { reasonOf, type Problem } from '../report.js';

export type LineOf<Type extends ExportLine['type']> = Extract<ExportLine, { type: Type }> & { line: number };

/** An export whose header and end have been checked. */
export interface Export {
  source: Source;
  userId: string;
  /** The vault's values come last in the file and are needed first. Any write for the user also loads them all. */
  values: LineOf<'value'>[];
}

export function readLine(line: number, value: unknown): LineOf<ExportLine['type']> | Problem {
  if (value === undefined) return { line, reason: 'it is not valid JSON' };
  try {
    return { ...parse(ExportLine, value, 'the line'), line };
  } catch (error) {
    if (error instanceof MemveilError) return { line, reason: reasonOf(error) };
    throw error;
  }
}

/** The valid lines of one type. */
export function* linesOfType<Type extends ExportLine['type']>(
  { source }: Export,
  type: Type,
): Iterable<LineOf<Type>> {
  for (const { line, value } of jsonLinesOf(source)) {
    const read = isObject(value) && value['type'] === type && readLine(line, value);
    if (read && 'type' in read) yield read as LineOf<Type>;
  }
}

/** The label under which a record is skipped, if it is. A record that only a hold kept is forgotten, and a team's record is not the user's. */
export function leftOutAs(
  { type, state, team, explicitExpiry, expiresAt }: LineOf<'memory' | 'fact'>,
  now: Instant,
): string | undefined {
  if (state !== 'live') return `${state} ${type}`;
  if (team !== undefined) return `team ${type}`;
  return explicitExpiry && hasPassed(endOf(expiresAt), now) ? `expired ${type}` : undefined;
}

export const endOf = (time: string | null): Instant | null => (time === null ? null : Date.parse(time));

export function* inPages<T>(items: Iterable<T>, size: number): Iterable<T[]> {
  let page: T[] = [];
  for (const item of items) {
    if (page.push(item) < size) continue;
    yield page;
    page = [];
  }
  if (page.length > 0) yield page;
}
