/** Makes a page from rows that were asked for with a limit one higher, which shows whether more follow. */
export function takePage<Row extends { seq: number }>(
  rows: Row[],
  limit: number,
): { rows: Row[]; nextCursor: string | null } {
  return {
    rows: rows.slice(0, limit),
    nextCursor: rows.length > limit ? String(rows[limit - 1]?.seq) : null,
  };
}

export function readCursor(cursor: string | undefined): number | undefined {
  return cursor === undefined ? undefined : Number(cursor);
}
