import type { KnownValue } from '../../detect/known-values/entry.js';
import type { KnownValues } from '../../detect/known-values/known-values.js';
import type { MaskedText } from '../../domain/brands.js';
import { bareToken, formatToken, TOKEN_PATTERN } from '../../domain/tokens.js';
import { idsOf } from '../../platform/lists.js';
import { mapWithPauses } from '../../platform/pause.js';
import { hasPassed, type Instant } from '../../platform/time.js';
import type { Change, Ledger } from '../../stores/ledger/port.js';
import { composeMasked } from '../../vault/passages.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { sealEntry } from '../../vault/tokens/entries.js';

/** The guest's live values, as the user's vault would number them. */
export interface Renumbering {
  /** The user's values, with the guest's added. */
  values: KnownValues;
  /** The user's entry for each of the guest's, by the id of the guest's. */
  entries: Map<string, KnownValue>;
  /** The user's token for each of the guest's. */
  tokens: Map<string, string>;
  /** The vault's part of the commit. `linked` are the entries that the copies use. */
  change(linked: readonly string[]): Promise<Pick<Change, 'addValues' | 'keepValues'>>;
}

/** A value that the user's vault already has keeps the user's token. */
export async function renumberTokens(
  ledger: Ledger,
  guest: OpenSpace,
  user: OpenSpace,
  now: Instant,
): Promise<Renumbering> {
  const uses = await ledger.values.uses(guest.id, idsOf(guest.values.entries), { liveAt: now });
  const kept = uses.filter(({ keptUntil }) => keptUntil !== null && !hasPassed(keptUntil, now));
  const live = new Set(idsOf([...uses.filter(({ used }) => used), ...kept]));
  const own = guest.values.entries
    .filter((entry): entry is KnownValue => entry.spelling !== null && live.has(entry.id))
    .toSorted((a, b) => a.token.number - b.token.number || a.token.variant - b.token.variant);

  const values = user.values.draft({ unstored: false });
  const pairs = await mapWithPauses(
    own,
    (entry) => [entry, values.learn(entry.token.type, entry.spelling, entry)] as const,
  );
  const entries = new Map(pairs.map(([from, to]) => [from.id, to]));
  // A value stays unlearnt only if the user's vault does not mask it already.
  const isNew = ({ token }: KnownValue): boolean => !user.values.entryOf(formatToken(token));
  const unlearnt = new Set(pairs.flatMap(([from, to]) => (from.unlearnt && isNew(to) ? [to.id] : [])));
  const until = kept.reduce((latest, { keptUntil }) => Math.max(latest, keptUntil ?? 0), 0);
  return {
    values,
    entries,
    tokens: new Map(pairs.map(([from, to]) => [formatToken(from.token), formatToken(to.token)])),
    async change(linked) {
      const ids = kept.flatMap(({ id }) => entries.get(id)?.id ?? []);
      // A value that nothing keeps is not stored. Its token is stored, so that the number is not reused.
      const stored = new Set([...ids, ...linked]);
      const addValues = await mapWithPauses(values.entries, (entry) =>
        sealEntry(user.cipher, {
          ...entry,
          spelling: stored.has(entry.id) ? entry.spelling : null,
          unlearnt: entry.unlearnt ?? unlearnt.has(entry.id),
        }),
      );
      return { addValues, keepValues: { ids, until } };
    },
  };
}

/** A token that stands for nothing any more loses its number, so that it cannot come to stand for one of the user's values. */
export function renumbered(text: string, { tokens }: Pick<Renumbering, 'tokens'>): MaskedText {
  return composeMasked(
    text.replace(TOKEN_PATTERN, (token, type: string, number: string | undefined) => {
      const isOfVault = number !== undefined && type !== 'SECRET' && !token.startsWith('[TEAM_');
      return tokens.get(token) ?? (isOfVault ? bareToken(type) : token);
    }),
  );
}
