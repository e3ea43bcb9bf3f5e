import type { Detection } from '../detect/detector.js';
import type { Field } from '../detect/inspection.js';
import { hasScope, type Caller } from '../domain/access.js';
import type { Blind } from '../domain/brands.js';
import { SENT_VALUE_LIFETIME, UNUSED_VALUE_LIFETIME } from '../domain/retention.js';
import { distinct } from '../platform/lists.js';
import { mapWithPauses } from '../platform/pause.js';
import type { Instant } from '../platform/time.js';
import type { Services } from '../services.js';
import type { Change } from '../stores/ledger/port.js';
import { entityKey } from '../vault/entity-keys.js';
import { senderLabel } from '../vault/labels.js';
import type { OpenSpace } from '../vault/spaces.js';
import { sealEntry } from '../vault/tokens/entries.js';
import { liveValueIds } from '../vault/tokens/live-values.js';
import {
  maskAndLearn,
  unlearntIn,
  valueIdsIn,
  withoutTokenNumbers,
  type Masking,
} from '../vault/tokens/masking.js';

/** A masking whose values will be stored in the vault. */
export interface StorageMasking extends Masking {
  /** A keyed hash that identifies a field under any spelling, even if its tokens have lost their numbers. */
  keyOf(field: Field): Blind;
  /** The ids of the vault entries that these masked texts use. */
  valueIds(texts: readonly string[]): string[];
  /** The ids of the vault entries whose values the call spelled out. A token that was sent back does not count. */
  spelledOut: string[];
  /**
   * The vault's part of the commit. `linked` values are used by records. `kept` values stay for a while even
   * if no record uses them.
   */
  change(uses: {
    kept: readonly string[];
    linked: readonly string[];
  }): Promise<Pick<Change, 'addValues' | 'keepValues'>>;
}

/**
 * Masks the fields of new records. A team's record never contains a user's token. A team's record about a
 * user contains no numbered token at all.
 */
export async function maskForRecords(
  services: Services,
  space: OpenSpace,
  fields: readonly Field[],
  userId: string | undefined,
): Promise<StorageMasking> {
  if (space.team === null) return maskForStorage(services, space, fields);
  if (space.owner.id === space.id)
    return withBareTokens(await maskForStorage(services, space, fields), { keepTeams: true });

  // Any value in a record about a user may be that user's, so no vault learns it. The user's id is masked
  // too.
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
      spelledOut: [],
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
  more: Pick<Detection, 'beside' | 'earlier'> = {},
): Promise<StorageMasking> {
  const now = services.clock();
  const masking = await maskAndLearn(fields, { ...space, ...more, tagger: services.tagger });

  // A token that the caller sends back must not revive a forgotten value that awaits its purge.
  const sentBack = await mapWithPauses(fields, ({ text }) => valueIdsIn([text], space.values));
  const found = await mapWithPauses(fields, (field) =>
    valueIdsIn(distinct(masking.of(field).spans.map(({ token }) => token)), masking.values),
  );
  const live = await liveValueIds(services.stores.ledger, space.id, distinct(sentBack.flat()), now);
  const usable = new Set([...live, ...found.flat()]);

  return {
    ...masking,
    keyOf: keysBy(space, masking),
    spelledOut: distinct(found.flat()),
    valueIds: (texts) =>
      distinct([
        ...valueIdsIn(texts, masking.values).filter((id) => usable.has(id)),
        ...unlearntIn(texts, space.values),
      ]),
    async change({ kept, linked }) {
      // A value that nothing keeps is not stored. Its token is stored, so that the number is not reused.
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

/** For a caller who may restore only its own conversation's tokens: notes which values it has sent. */
export function sentBy(
  caller: Caller,
  { cipher }: OpenSpace,
  { masking, session, now }: { masking: StorageMasking | undefined; session: Blind | null; now: Instant },
): Change['sent'] {
  if (!masking || hasScope(caller, 'pii:reveal') || !hasScope(caller, 'pii:restore')) return undefined;
  const sender = senderLabel(cipher, caller.agent, session);
  return { sender, ids: masking.spelledOut, until: now + SENT_VALUE_LIFETIME };
}
