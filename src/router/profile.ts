import { LRUCache } from 'lru-cache';
import type { Blind, SpaceId } from '../domain/brands.js';
import { holdsAt, THE_USER } from '../domain/facts.js';
import { distinct, groupBy, idsOf } from '../domain/lists.js';
import {
  factMatches,
  isFact,
  isMemory,
  isVisible,
  matches,
  type FactRecord,
  type MemoryRecord,
  type Reader,
  type RecordFilter,
  type Stored,
} from '../domain/records.js';
import type { Instant } from '../domain/time.js';
import { entityKey, predicateKey } from '../memory/facts/entities.js';
import type { Ledger } from '../stores/ledger/port.js';
import { openMemory } from '../vault/bodies.js';
import { standingLabel } from '../vault/labels.js';
import { isSingleValued } from '../vault/policy/policy.js';
import { IDLE_LIFETIME, type OpenSpace } from '../vault/spaces.js';

/** What an agent must always respect. Each list is in the order of the policy's predicates, and then newest first. */
export interface Profile {
  facts: Stored<FactRecord>[];
  /** Messages that say such a thing, where no fact was read from them. */
  messages: Stored<MemoryRecord>[];
}

export const NO_PROFILE: Profile = { facts: [], messages: [] };

const CACHED_SPACES = 20_000;
const MOST_MESSAGES = 30;
/** After more changes than this, asking the ledger anew is less work than reading them. */
const MOST_CHANGES = 50;

/** Reads profiles from the ledger, with no search. It keeps only which records may belong to each, by their ids. */
export class Profiles {
  readonly #known = new LRUCache<SpaceId, { version: number; ids: string[] }>({
    max: CACHED_SPACES,
    ttl: IDLE_LIFETIME,
  });

  constructor(private readonly ledger: Ledger) {}

  async of(
    space: OpenSpace,
    reader: Reader,
    filter: RecordFilter,
    asOf: Instant | undefined,
  ): Promise<Profile> {
    const { standing } = space.policy;
    const ids = standing.length === 0 ? [] : await this.#idsIn(space, reader.now);
    if (ids.length === 0) return NO_PROFILE;
    const records = (await space.records.get(ids)).toSorted((a, b) => b.at - a.at || b.seq - a.seq);
    const stated = records.filter(isFact);
    const visible = records.filter((record) => isVisible(record, reader));

    // A message that a fact came from follows that fact, also when the fact has ended.
    const read = new Set(stated.flatMap(({ sources }) => idsOf(sources)));
    const facts = visible
      .filter(isFact)
      .filter((fact) => holdsAt(fact.edge, asOf ?? reader.now) && factMatches(fact, filter));
    const messages = groupBy(
      visible
        .filter(isMemory)
        .filter(
          (record) => !read.has(record.id) && record.at <= (asOf ?? Infinity) && matches(record, filter),
        ),
      (record) => openMemory(space, record).reading?.standing,
    );

    const profile: Profile = { facts: [], messages: [] };
    for (const predicate of standing) {
      const key = predicateKey(space, predicate);
      const own = facts.filter(({ edge }) => edge.predicate === key);
      const said = messages.get(predicate) ?? [];
      profile.facts.push(...own);
      profile.messages.push(
        ...(isSingleValued(space.policy, predicate)
          ? said.slice(0, 1).filter(({ at }) => own.every((fact) => fact.at <= at))
          : said),
      );
    }
    return profile;
  }

  async #idsIn(space: OpenSpace, now: Instant): Promise<string[]> {
    const known = this.#known.get(space.id);
    if (known && known.version >= space.version) return known.ids;

    const user = entityKey(space, THE_USER);
    const label = standingLabel(space.cipher);
    const predicates = new Set<Blind>(space.policy.standing.map((name) => predicateKey(space, name)));
    const changed = known && (await this.ledger.records.changedSince(space.id, known.version, MOST_CHANGES));
    const isWhole = known && changed && changed.length < MOST_CHANGES;
    const records = isWhole
      ? changed
      : [
          ...(await space.records.about(user)),
          ...(await space.records.list({
            kinds: ['message'],
            labels: [label],
            liveAt: now,
            newestFirst: true,
            limit: MOST_MESSAGES,
          })),
        ];
    const standing = records.filter((record) =>
      isFact(record)
        ? record.edge.subject === user && predicates.has(record.edge.predicate)
        : record.labels.includes(label),
    );
    const ids = distinct([...(isWhole ? known.ids : []), ...idsOf(standing)]);
    this.#known.set(space.id, { version: space.version, ids });
    return ids;
  }
}
