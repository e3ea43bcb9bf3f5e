/** Works out which claims must not be read again. A deleted fact leaves only its id, in the audit trail. */
import type { AuditEntry } from '../../domain/audit.js';
import type { OpenFact } from '../../domain/facts.js';
import { LIMITS } from '../../domain/limits.js';
import { pagesOf } from '../../domain/paging.js';
import { statesFacts } from '../../domain/records.js';
import type { Claim } from '../../language/facts/rules.js';
import { idsOf } from '../../platform/lists.js';
import type { Instant } from '../../platform/time.js';
import type { Ledger } from '../../stores/ledger/port.js';
import type { AuditQuery } from '../../stores/ledger/port/audit.js';
import { LONGEST_READ } from '../../understanding/apply-heads.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { namesValue } from '../claims/corrections.js';
import { claimsByRules } from '../claims/rule-claims.js';
import type { MessageWithClaims } from '../extract.js';

/** Bans claims like `lost` in the messages stored by `until`. An empty `lost` bans every claim. */
export interface Ban {
  until: Instant;
  lost: Claim[];
}

export async function bansIn(
  { audit }: Ledger,
  { id, tenant }: OpenSpace,
  messages: readonly MessageWithClaims[],
  facts: readonly OpenFact[],
  now: Instant,
): Promise<Ban[]> {
  async function entriesOf(query: Pick<AuditQuery, 'action' | 'agent'>): Promise<AuditEntry[]> {
    const entries = [];
    const pages = pagesOf<AuditEntry>((last) =>
      audit.list(tenant, { ...query, space: id, cursor: last?.seq, limit: LIMITS.pageSize }),
    );
    for await (const page of pages) entries.push(...page);
    return entries;
  }

  // A restore replays deletions under the agent "memveil", and does not record the kinds of the records.
  const deletions = [
    ...(await entriesOf({ action: 'fact.delete' })),
    ...(await entriesOf({ action: 'deletion', agent: 'memveil' })),
  ];
  // A fact that the rules read may also be missing because it expired on request, or was deleted before an
  // export.
  const vanished = messages
    .filter(
      (message) => isByRules(message) && statesFacts(message) && message.body.text.length <= LONGEST_READ,
    )
    .flatMap((message) => claimsWithoutFact(message, facts));
  const bans = vanished.length > 0 ? [{ until: now, lost: vanished }] : [];
  if (deletions.length === 0) return bans;
  const [writes, stated] = [
    await entriesOf({ action: 'memory.write' }),
    await entriesOf({ action: 'fact.write' }),
  ];

  const traced = deletions.map(({ ids, at }) => {
    const concerns = (entry: AuditEntry): boolean => entry.ids.some((other) => ids.includes(other));
    const written = new Set(
      stated.some(concerns) ? [] : writes.filter(concerns).flatMap((entry) => entry.ids),
    );
    const lost = messages
      .filter(({ record }) => written.has(record.id))
      .flatMap((message) => claimsWithoutFact(message, facts));
    return { until: at, lost };
  });
  return [...bans, ...traced];
}

/**
 * A lost claim's value is banned under any predicate, because the rules and the head may choose different
 * predicates. Its whole predicate is banned too, or the value that it replaced would become current again.
 */
export function isBanned({ record }: MessageWithClaims, claim: Claim, bans: readonly Ban[]): boolean {
  const isLike = (other: Claim): boolean =>
    predicatesOf(claim).some((predicate) => predicatesOf(other).includes(predicate)) ||
    valuesOf(claim).some((value) => valuesOf(other).some((lost) => namesValue(value, lost)));
  return bans.some(
    ({ until, lost }) => record.createdAt <= until && (lost.length === 0 || lost.some(isLike)),
  );
}

/** A message with no head scores got its facts from the rules. */
function isByRules({ record, body }: MessageWithClaims): boolean {
  return body.reading === undefined && record.vectorIds.length > 0;
}

export function claimsWithoutFact(message: MessageWithClaims, facts: readonly OpenFact[]): Claim[] {
  const own = facts.filter((fact) => idsOf(fact.record.sources).includes(message.record.id));
  return (isByRules(message) ? claimsByRules(message.body.text) : message.claims).filter(
    (claim) =>
      !claim.ended &&
      valuesOf(claim).some((value) => !own.some((fact) => namesValue(value, fact.body.value))),
  );
}

function valuesOf({ value, about }: Claim): string[] {
  return [value, about?.ofTurnBefore ? '' : (about?.noun ?? ''), about?.name ?? ''].filter(
    (text) => text !== '',
  );
}

function predicatesOf({ predicate, about }: Claim): string[] {
  return [predicate, about?.link ?? ''].filter((name) => name !== '');
}
