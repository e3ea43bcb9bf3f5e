/** Builds a page from rows that were fetched with `limit + 1`. The extra row shows whether another page follows. */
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

export const EMPTY_PAGE = { items: [], nextCursor: null };

/** Reads page after page until one is empty. `read` is given the last item of the page before. */
export async function* pagesOf<Item>(
  read: (last: Item | undefined) => Promise<Item[]>,
): AsyncGenerator<Item[]> {
  for (let page = await read(undefined); page.length > 0; page = await read(page.at(-1))) yield page;
}
