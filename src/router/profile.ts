import { LRUCache } from 'lru-cache';
import type { SpaceId } from '../domain/brands.js';
import { holdsAt, THE_USER } from '../domain/facts.js';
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
import type { KeywordIndexes } from '../indexing/keywords/keyword-indexes.js';
import { STANDING_KINDS } from '../models/heads.js';
import { idsOf } from '../platform/lists.js';
import { hasPassed, type Instant } from '../platform/time.js';
import { isSingleValued } from '../policy/policy.js';
import type { Ledger } from '../stores/ledger/port.js';
import { entityKey, predicateKey } from '../vault/entity-keys.js';
import { standingLabel } from '../vault/labels.js';
import { IDLE_LIFETIME, type OpenSpace } from '../vault/spaces.js';

/**
 * The standing profile: the facts and messages that an agent must always respect, such as an allergy. They
 * are in the order of the policy's predicates, and then newest first.
 */
export type Profile = Stored<FactRecord | MemoryRecord>[];

const CACHED_SPACES = 20_000;
/** The most messages for each predicate. */
const MOST_MESSAGES = 10;
/** After this many changes, querying the ledger again is cheaper than reading the changes. */
const MOST_CHANGES = 50;

/**
 * Reads profiles from the ledger, with no ranking. Caches only the ids of the records that may belong to each.
 */
export class Profiles {
  readonly #known = new LRUCache<SpaceId, { standing: readonly string[]; version: number; ids: string[] }>({
    max: CACHED_SPACES,
    ttl: IDLE_LIFETIME,
  });

  constructor(
    private readonly ledger: Ledger,
    private readonly keywords: KeywordIndexes,
  ) {}

  async of(
    space: OpenSpace,
    reader: Reader,
    filter: RecordFilter,
    asOf: Instant | undefined,
  ): Promise<Profile> {
    const { standing } = space.policy;
    const ids = standing.length === 0 ? [] : await this.#idsIn(space, reader.now);
    if (ids.length === 0) return [];
    const records = (await space.records.get(ids)).toSorted((a, b) => b.at - a.at || b.seq - a.seq);
    const visible = records.filter((record) => isVisible(record, reader));
    const isValid = (fact: FactRecord): boolean =>
      isVisible(fact, reader) && holdsAt(fact.edge, asOf ?? reader.now);

    return standing.flatMap((predicate): Profile => {
      const [key, label] = [predicateKey(space, predicate), standingLabel(space.cipher, predicate)];
      const stated = records.filter(isFact).filter(({ edge }) => edge.predicate === key);
      const facts = stated.filter((fact) => isValid(fact) && factMatches(fact, filter));
      // A message leaves the profile when a fact that was read from it stops being valid.
      const ended = new Set(stated.flatMap((fact) => (isValid(fact) ? [] : idsOf(fact.sources))));
      const messages = visible
        .filter(isMemory)
        .filter(
          (record) => record.kind === 'message' && record.labels.includes(label) && !ended.has(record.id),
        )
        .filter((record) => record.at <= (asOf ?? Infinity) && matches(record, filter));
      return isSingleValued(space.policy, predicate)
        ? [...facts, ...messages.slice(0, 1).filter(({ at }) => facts.every((fact) => fact.at <= at))]
        : [...facts, ...messages];
    });
  }

  async #idsIn(space: OpenSpace, now: Instant): Promise<string[]> {
    const [{ standing }, last] = [space.policy, this.#known.get(space.id)];
    const known = last?.standing === standing ? last : undefined;
    if (known && known.version >= space.version) return known.ids;

    const user = entityKey(space, THE_USER);
    const predicates = standing.map((name) => predicateKey(space, name));
    const labels = STANDING_KINDS.map((kind) => standingLabel(space.cipher, kind));
    const belongs = (record: Stored): boolean =>
      isFact(record)
        ? record.edge.subject === user && predicates.includes(record.edge.predicate)
        : record.labels.some((label) => labels.includes(label));

    const changed = known && (await this.ledger.records.changedSince(space.id, known.version, MOST_CHANGES));
    let ids = known?.ids ?? [];
    if (!changed || changed.length >= MOST_CHANGES || changed.some(belongs)) {
      // The ledger has no index of labels, and would read every message.
      const [facts, index] = await Promise.all([space.records.factsAbout(user), this.keywords.of(space)]);
      const messages = labels.flatMap((label) =>
        index
          .withLabel(label)
          .filter(({ expiresAt }) => !hasPassed(expiresAt, now))
          .slice(0, MOST_MESSAGES),
      );
      ids = idsOf([...facts.filter(belongs), ...messages]);
    }
    this.#known.set(space.id, { standing, version: space.version, ids });
    return ids;
  }
}
