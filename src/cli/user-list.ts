import { CallerId } from '../contract/common.js';
import { fieldNamed } from '../import/read/fields.js';
import { isFiller, linesOf, openSource, type Source } from '../platform/text-source.js';
import { findHeader, idDamage, plainName, rowsOf } from '../import/read/table.js';
import { SetupError } from '../platform/errors.js';

export interface ListedUser {
  line: number;
  userId: string;
  reference?: string | undefined;
}

/**
 * Reads a list of users: a table with a `userId` column, or else one id to a line. A misread id would get a receipt
 * saying that nothing was stored. So the whole list is checked first, and anything unclear is refused.
 */
export function readUserList(path: string, encoding?: string): ListedUser[] {
  const source = openSource(path, {
    encoding,
    isSmall: true,
    consequence: 'Nobody was erased.',
    note: console.error,
  });
  const distinct = new Map<string, ListedUser>();
  for (const user of rowsOfTable(source) ?? rowsOfList(source)) {
    const { line, userId, reference } = user;
    for (const [column, cell] of Object.entries({ userId, reference })) {
      const fault = CallerId.optional().safeParse(cell).error?.issues[0]?.message;
      if (fault) throw source.refusal(line, `${column} ${fault}`);
    }
    const damage = idDamage(userId);
    if (damage !== undefined) throw source.refusal(line, damage);
    const request = JSON.stringify([userId, reference]);
    if (!distinct.has(request)) distinct.set(request, user);
  }
  if (distinct.size === 0) throw new SetupError(`${path} names no user.`);
  return [...distinct.values()];
}

/** The columns named `userId`, or else one of its aliases. A word such as "user" is not enough: that column may hold names. */
function userColumns(names: readonly string[]): number[] {
  const where = (passes: (name: string) => boolean): number[] =>
    names.flatMap((name, i) => (passes(name) ? [i] : []));
  return names.includes('userid')
    ? where((name) => name === 'userid')
    : where((name) => fieldNamed(name) === 'userId' && name.includes('id'));
}

/** Undefined when no header is found. */
function rowsOfTable(source: Source): ListedUser[] | undefined {
  const header = findHeader(source, (names) =>
    names.includes('userid') ? 2 : Math.min(1, userColumns(names).length),
  );
  if (!header) return undefined;
  if (header.hasTitle && header.columns.length === 1)
    throw source.refusal(
      header.line,
      'a header stands below what may be ids. Remove it, or the lines above it',
    );
  const names = header.columns.map(plainName);
  const [column, another] = userColumns(names);
  if (column === undefined || another !== undefined)
    throw source.refusal(header.line, 'the header must have one userId column');

  return Array.from(rowsOf(source, header), (row) => {
    if ('fault' in row) throw source.refusal(row.line, row.fault);
    const { line, cells } = row;
    return { line, userId: cells[column] ?? '', reference: cells[names.indexOf('reference')] || undefined };
  });
}

function rowsOfList(source: Source): ListedUser[] {
  const lines = [...linesOf(source)].filter(({ text }) => !isFiller(text));
  const [first] = lines;
  if (first && (fieldNamed(first.text) || ['reference', 'email'].includes(plainName(first.text))))
    throw source.refusal(first.line, 'it looks like the header of another column. Head the ids with userId');
  return lines.map(({ line, text }) => {
    const userId = text.trim();
    if (/[,;\t"]/.test(userId))
      throw source.refusal(line, 'it looks like a row of a table. Add a header line with a userId column');
    return { line, userId };
  });
}
