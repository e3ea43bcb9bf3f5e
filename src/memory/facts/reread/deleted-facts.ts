/** A deleted fact leaves nothing but its id, on the audit trail. From that, this works out what must not be read again. */
import type { AuditEntry } from '../../../domain/audit.js';
import type { OpenFact } from '../../../domain/facts.js';
import { idsOf } from '../../../domain/lists.js';
import { pagesOf } from '../../../domain/paging.js';
import { LIMITS } from '../../../domain/limits.js';
import type { Instant } from '../../../domain/time.js';
import type { Claim } from '../../../language/fact-rules.js';
import type { Ledger } from '../../../stores/ledger/port.js';
import type { AuditQuery } from '../../../stores/ledger/tables/audit.js';
import type { OpenSpace } from '../../../vault/spaces.js';
import { namesValue } from '../corrections.js';
import type { Claiming } from '../extract.js';
import { claimsByRules } from '../rule-claims.js';

/** Nothing of these predicates may be read from a message that was stored by then. With none named, nothing at all. */
export interface Ban {
  until: Instant;
  predicates: string[];
}

/** The whole predicate is banned, so that the deleted value comes back from no other message, and nor does the one that it replaced. */
export async function bansIn(
  { audit }: Ledger,
  { id, tenant }: OpenSpace,
  messages: readonly Claiming[],
  facts: readonly OpenFact[],
): Promise<Ban[]> {
  async function entriesOf(query: Pick<AuditQuery, 'action' | 'agent'>): Promise<AuditEntry[]> {
    const entries = [];
    const pages = pagesOf<AuditEntry>((last) =>
      audit.list(tenant, { ...query, space: id, cursor: last?.seq, limit: LIMITS.pageSize }),
    );
    for await (const page of pages) entries.push(...page);
    return entries;
  }

  // A restore deletes again under memveil's own name, and does not say of what kind the records were.
  const deletions = [
    ...(await entriesOf({ action: 'fact.delete' })),
    ...(await entriesOf({ action: 'deletion', agent: 'memveil' })),
  ];
  if (deletions.length === 0) return [];
  const [writes, stated] = [
    await entriesOf({ action: 'memory.write' }),
    await entriesOf({ action: 'fact.write' }),
  ];

  return deletions.map(({ ids, at }) => {
    const concerns = (entry: AuditEntry): boolean => entry.ids.some((other) => ids.includes(other));
    const written = new Set(
      stated.some(concerns) ? [] : writes.filter(concerns).flatMap((entry) => entry.ids),
    );
    const lost = messages
      .filter(({ record }) => written.has(record.id))
      .flatMap((said) => claimsWithoutFact(said, facts));
    return { until: at, predicates: lost.flatMap(predicatesOf) };
  });
}

export function isBanned({ record }: Claiming, claim: Claim, bans: readonly Ban[]): boolean {
  return bans.some(
    ({ until, predicates }) =>
      record.createdAt <= until &&
      (predicates.length === 0 || predicatesOf(claim).some((predicate) => predicates.includes(predicate))),
  );
}

/** A message that the heads have not read had its facts from the rules. */
function claimsWithoutFact({ record, body, claims }: Claiming, facts: readonly OpenFact[]): Claim[] {
  const own = facts.filter((fact) => idsOf(fact.record.sources).includes(record.id));
  const isByRules = body.reading === undefined && record.vectorIds.length > 0;
  return (isByRules ? claimsByRules(body.text) : claims).filter(
    ({ about, value, ended }) =>
      !ended &&
      [value, about?.noun, about?.name].some(
        (said) => said && !own.some((fact) => namesValue(said, fact.body.value)),
      ),
  );
}

function predicatesOf({ predicate, about }: Claim): string[] {
  return [predicate, about?.link ?? ''].filter((name) => name !== '');
}
