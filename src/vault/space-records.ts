import type { KnownValues } from '../detect/known-values/known-values.js';
import type { Blind, SpaceId } from '../domain/brands.js';
import { pagesOf, takePage } from '../domain/paging.js';
import type { FactRecord, LedgerRecord, Stored } from '../domain/records.js';
import { distinct } from '../platform/lists.js';
import type { RecordQuery, RecordTable } from '../stores/ledger/port.js';
import type { Cipher } from './keys/cipher.js';

/** The space that owns a record. Its key seals the record, and its values are masked in the record. */
export interface Owner {
  id: SpaceId;
  lookup: Blind;
  cipher: Cipher;
  values: KnownValues;
}

/** A restricted user's records are hidden, except from the work that keeps, exports or removes them. */
export interface Access {
  evenRestricted?: boolean;
}

export const EVEN_RESTRICTED: Access = { evenRestricted: true };

/**
 * Reads one space's records for one request. For a team's record about a user, it also opens that user's key. It
 * leaves such a record out once the user is being erased.
 */
export class SpaceRecords {
  readonly #others = new Map<SpaceId, Owner>();
  readonly #uncommitted = new Map<string, LedgerRecord>();

  constructor(
    private readonly table: RecordTable,
    private readonly space: Owner,
    private readonly openOwner: (id: SpaceId, access: Access | undefined) => Promise<Owner | null>,
  ) {}

  async get(ids: readonly string[]): Promise<Stored[]> {
    return this.admit(await this.table.get(this.space.id, ids));
  }

  async list(query: RecordQuery): Promise<Stored[]> {
    return this.admit(await this.table.list(this.space.id, query));
  }

  /** A page may be short, and still be followed by another. */
  async page(query: RecordQuery): Promise<{ rows: Stored[]; nextCursor: string | null }> {
    const found = await this.table.list(this.space.id, { ...query, limit: query.limit + 1 });
    const { rows, nextCursor } = takePage(found, query.limit);
    return {
      rows: await this.admit(rows),
      nextCursor: nextCursor !== null && query.byTime ? `${nextCursor}.${rows.at(-1)?.at}` : nextCursor,
    };
  }

  /** Yields every matching record, a page at a time. */
  async *pages(query: RecordQuery): AsyncIterable<Stored[]> {
    const pages = pagesOf<Stored>((last) =>
      this.table.list(this.space.id, { ...query, cursor: last?.seq ?? query.cursor }),
    );
    for await (const page of pages) yield await this.admit(page);
  }

  async bySourceKey(keys: readonly Blind[]): Promise<Stored[]> {
    return this.admit(await this.table.bySourceKey(this.space.id, keys));
  }

  async factsAbout(subject: Blind): Promise<Stored<FactRecord>[]> {
    return this.admit(await this.table.factsAbout(this.space.id, subject));
  }

  async derivedFrom(sourceIds: readonly string[]): Promise<Stored[]> {
    return this.admit(await this.table.derivedFrom(this.space.id, sourceIds));
  }

  /** Opens each record's owner, and drops the records whose owner is being erased right now. */
  async admit<R extends LedgerRecord>(records: R[], access?: Access): Promise<R[]> {
    const open = new Set([this.space.id]);
    for (const id of distinct(records.map(({ owner }) => owner))) {
      const owner = open.has(id) ? null : await this.openOwner(id, access);
      if (!owner) continue;
      this.addOwner(owner);
      open.add(id);
    }
    const admitted = records.filter(({ owner }) => open.has(owner));
    if (this.#uncommitted.size === 0) return admitted;
    return admitted.map((record) => ({ ...record, ...this.#uncommitted.get(record.id) }));
  }

  /** Later reads show these stored records in their new state, so that one commit can build on its own changes. */
  assume(changed: readonly LedgerRecord[]): void {
    for (const record of changed) this.#uncommitted.set(record.id, record);
  }

  addOwner(owner: Owner): void {
    this.#others.set(owner.id, owner);
  }

  ownerOf(record: Pick<LedgerRecord, 'owner'>): Owner {
    const owner = record.owner === this.space.id ? this.space : this.#others.get(record.owner);
    if (!owner) throw new RangeError('The record was not read through its space');
    return owner;
  }
}
