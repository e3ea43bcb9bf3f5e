import { randomUUID } from 'node:crypto';
import { MEMVEIL } from '../../domain/access.js';
import type { Blind, MaskedText } from '../../domain/brands.js';
import { SPECIAL_CATEGORIES } from '../../domain/categories.js';
import {
  isMemory,
  ofKind,
  type LedgerRecord,
  type RecordFields,
  type SourceStub,
} from '../../domain/records.js';
import { STANDING_KINDS } from '../../models/heads.js';
import { distinct } from '../../platform/lists.js';
import { pause } from '../../platform/pause.js';
import { originOf } from '../../records/kinds.js';
import type { Renaming } from '../../records/kinds/kind.js';
import { openMemory, openWork } from '../../vault/bodies.js';
import { categoryLabel } from '../../vault/categories.js';
import { entityKey } from '../../vault/entity-keys.js';
import { agentLabel, labelsOf, seriesKey, standingLabel, type Traits } from '../../vault/labels.js';
import type { OpenSpace } from '../../vault/spaces.js';
import type { Tenants } from '../../vault/tenants.js';
import { renumbered, type Renumbering } from './renumber-tokens.js';

/**
 * Translates ids, tokens and keyed hashes from the guest's key to the user's. `from` and `to` are the two users'
 * spaces, or one team's space opened about each of them.
 */
export class Copier implements Renaming {
  readonly #keys = new Map<Blind, Blind>();
  /** The keyed hash of each copied memory's text, by the memory's old id. */
  readonly #digests = new Map<string, Blind>();

  constructor(
    readonly from: OpenSpace,
    readonly to: OpenSpace,
    private readonly renumbering: Pick<Renumbering, 'tokens' | 'entries'>,
    /** The id of each record's copy, in all spaces. A record that the user already has maps to the user's. */
    readonly ids: Map<string, string>,
  ) {
    for (const category of SPECIAL_CATEGORIES)
      this.#pair(({ owner }) => categoryLabel(owner.cipher, category));
    for (const kind of STANDING_KINDS) this.#pair(({ cipher }) => standingLabel(cipher, kind));
  }

  /** A keyed hash cannot be reversed. So this hashes everything that the records name with both keys. */
  async learn(tenants: Tenants, records: readonly LedgerRecord[]): Promise<void> {
    for (const record of records) {
      await pause();
      this.ids.set(record.id, randomUUID());
      const { agent, sessionId, title, tags = [], metadata = {} } = originOf(this.from, record);
      const traits: Omit<Traits, 'session'>[] = [
        { agent },
        { kind: record.kind },
        ...tags.map((tag) => ({ tags: [tag] })),
        ...Object.entries(metadata).map(([key, value]) => ({ metadata: Object.fromEntries([[key, value]]) })),
      ];
      // Labels are made from the values and not the tokens, and the guest's vault has the values.
      for (const trait of traits)
        this.#pair(
          ({ cipher }) => labelsOf({ cipher, values: this.from.values }, { ...trait, session: null })[0],
        );
      if (title !== undefined)
        this.#pair(({ owner }) => seriesKey({ owner, values: this.from.values }, title));
      const session = await tenants.session(
        { tenant: this.to.tenant, lookup: this.to.owner.lookup },
        sessionId ?? undefined,
      );
      if (record.session && session) this.#keys.set(record.session, session);
      this.#learnTexts(record);
    }
  }

  readonly text = (masked: string): MaskedText => renumbered(masked, this.renumbering);

  /** An id that was not copied, such as that of a source which has aged out, stays as it is. */
  readonly id = (id: string): string => this.ids.get(id) ?? id;

  /** Equal hashes stay equal, even if nobody knows any more what they were made from. */
  readonly key = (key: Blind): Blind => this.#keys.get(key) ?? this.to.owner.cipher.blind('merged', key);

  /** The unsealed fields of a record's copy. */
  fieldsOf<R extends LedgerRecord>(record: R): R & RecordFields {
    return {
      ...record,
      id: this.id(record.id),
      owner: this.to.owner.id,
      session: record.session && this.key(record.session),
      agent: this.#keys.get(record.agent) ?? agentLabel(this.to.cipher, MEMVEIL),
      labels: this.#labels(record.labels),
      sourceKey: null,
      valueIds: distinct(record.valueIds.flatMap((id) => this.renumbering.entries.get(id)?.id ?? [])),
      vectorIds: record.vectorIds.map(() => randomUUID()),
      sources: record.sources.map((stub) => this.#stub(stub)),
      mergedInto: record.mergedInto && this.id(record.mergedInto),
    };
  }

  #learnTexts(record: LedgerRecord): void {
    const pairNames = (name: string | null): void => {
      if (name) this.#keys.set(entityKey(this.from, name), entityKey(this.to, this.text(name)));
    };
    if (isMemory(record)) {
      const { text, name } = openMemory(this.from, record);
      this.#digests.set(record.id, this.to.owner.cipher.blind('text', this.text(text)));
      pairNames(name);
    } else if (ofKind('task')(record)) pairNames(openWork<'task'>(this.from, record).currentStep);
  }

  #stub({ id, labels, digest, ...times }: SourceStub): SourceStub {
    return {
      ...times,
      id: this.id(id),
      labels: this.#labels(labels),
      digest: this.#digests.get(id) ?? this.key(digest),
    };
  }

  /** A label that no live record has cannot be translated. No filter could match it any more, so it is dropped. */
  #labels(labels: readonly Blind[]): Blind[] {
    return labels.flatMap((label) => this.#keys.get(label) ?? []);
  }

  #pair(hash: (space: OpenSpace) => Blind | undefined): void {
    const from = hash(this.from);
    const to = from && !this.#keys.has(from) && hash(this.to);
    if (to) this.#keys.set(from, to);
  }
}
