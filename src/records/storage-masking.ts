import type { Field } from '../detect/inspection.js';
import type { KnownValues } from '../detect/known-values/known-values.js';
import type { Blind, SpaceId } from '../domain/brands.js';
import { UNUSED_VALUE_LIFETIME } from '../domain/retention.js';
import { distinct } from '../platform/lists.js';
import { mapWithPauses } from '../platform/pause.js';
import type { Instant } from '../platform/time.js';
import type { Services } from '../services.js';
import type { Change, Ledger } from '../stores/ledger/port.js';
import { entityKey } from '../vault/entity-keys.js';
import type { OpenSpace } from '../vault/spaces.js';
import { sealEntry } from '../vault/tokens/entries.js';
import {
  withoutTokenNumbers,
  maskAndLearn,
  unlearntIn,
  valueIdsIn,
  type Masking,
} from '../vault/tokens/masking.js';

/** A masking whose values are to be kept. */
export interface StorageMasking extends Masking {
  /** A keyed hash by which a field is known again, whatever its spelling, and even where its tokens have been made bare. */
  keyOf(field: Field): Blind;
  /** The vault entries that these masked texts stand on. */
  valueIds(texts: readonly string[]): string[];
  /** The vault's part of the commit. A value that is `kept` stays for a while even when no record uses it. */
  change(uses: {
    kept: readonly string[];
    linked: readonly string[];
  }): Promise<Pick<Change, 'addValues' | 'keepValues'>>;
}

/** Masks what records will hold. No user's token enters a team's record, and one about a user holds no numbered token at all. */
export async function maskForRecords(
  services: Services,
  space: OpenSpace,
  fields: readonly Field[],
  userId: string | undefined,
): Promise<StorageMasking> {
  if (space.team === null) return maskForStorage(services, space, fields);
  if (space.owner.id === space.id)
    return withBareTokens(await maskForStorage(services, space, fields), { keepTeams: true });

  // Any value in it may be the user's, so no vault learns one. The user's id is such a value too.
  const { owner, tenant, policy } = space;
  const texts = fields.map(({ text }) => text).join('\n');
  const ids =
    userId === undefined ? await services.tenants.idsIn(texts, { tenant, lookup: owner.lookup }) : [userId];
  const declared = ids.map((text) => ({ text, type: 'ID', key: '', patternsOnly: true }));
  const masking = await maskAndLearn([...declared, ...fields], {
    values: owner.values,
    beside: space.values,
    policy,
    tagger: services.tagger,
  });
  return withBareTokens(
    {
      ...masking,
      values: space.values,
      added: [],
      keyOf: keysBy(space, masking),
      valueIds: () => [],
      change: async () => ({}),
    },
    { keepTeams: false },
  );
}

function keysBy({ owner }: OpenSpace, masking: Masking): StorageMasking['keyOf'] {
  return (field) => entityKey({ owner, values: masking.values }, masking.of(field).text);
}

function withBareTokens(masking: StorageMasking, options: { keepTeams: boolean }): StorageMasking {
  return {
    ...masking,
    of: (field) => ({ ...masking.of(field), text: withoutTokenNumbers(masking.of(field).text, options) }),
  };
}

export async function maskForStorage(
  services: Services,
  space: OpenSpace,
  fields: readonly Field[],
  beside?: KnownValues,
): Promise<StorageMasking> {
  const now = services.clock();
  const masking = await maskAndLearn(fields, { ...space, beside, tagger: services.tagger });

  // A token that is sent back must not revive a value which is forgotten and only waits to be purged.
  const sentBack = await mapWithPauses(fields, ({ text }) => valueIdsIn([text], space.values));
  const found = await mapWithPauses(fields, (field) =>
    valueIdsIn(distinct(masking.of(field).spans.map(({ token }) => token)), masking.values),
  );
  const live = await liveValueIds(services.stores.ledger, space.id, distinct(sentBack.flat()), now);
  const usable = new Set([...live, ...found.flat()]);

  return {
    ...masking,
    keyOf: keysBy(space, masking),
    valueIds: (texts) =>
      distinct([
        ...valueIdsIn(texts, masking.values).filter((id) => usable.has(id)),
        ...unlearntIn(texts, space.values),
      ]),
    async change({ kept, linked }) {
      // A value that nothing keeps is not stored. Only its token is, so that it stays taken.
      const stored = new Set([...kept, ...linked]);
      const entries = masking.added.map((entry) =>
        stored.has(entry.id) ? entry : { ...entry, spelling: null },
      );
      return {
        addValues: await mapWithPauses(entries, (entry) => sealEntry(space.cipher, entry)),
        keepValues: { ids: kept, until: now + UNUSED_VALUE_LIFETIME },
      };
    },
  };
}

/** The entries among these that a live record or a recent use keeps, whether or not the sweeper has run. */
export async function liveValueIds(
  ledger: Ledger,
  space: SpaceId,
  ids: readonly string[],
  now: Instant,
): Promise<string[]> {
  const uses = await ledger.values.uses(space, ids, { liveAt: now });
  return uses
    .filter(({ used, keptUntil }) => used || (keptUntil !== null && keptUntil > now))
    .map(({ id }) => id);
}
