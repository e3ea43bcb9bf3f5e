import type { Page } from '../contract/common.js';

/** A list that is fetched a page at a time, as it is read. */
export class Listing<Item> implements AsyncIterable<Item> {
  constructor(
    /** The first page, or the one after a `nextCursor`. */
    readonly page: (cursor?: string) => Promise<Page<Item>>,
  ) {}

  async *[Symbol.asyncIterator](): AsyncIterator<Item> {
    for (let page = await this.page(); ; page = await this.page(page.nextCursor)) {
      yield* page.items;
      if (page.nextCursor === null) return;
    }
  }

  async all(): Promise<Item[]> {
    const items: Item[] = [];
    for await (const item of this) items.push(item);
    return items;
  }
}
