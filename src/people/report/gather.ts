/** Gathers what a report for the person shows (GDPR article 15), and counts what it leaves out. */
import type { ExportLine } from '../../contract/compliance/export.js';
import type { KnownValue } from '../../detect/known-values/entry.js';
import type { User } from '../../domain/access.js';
import type { AuditEntry } from '../../domain/audit.js';
import type { Lifetimes } from '../../domain/retention.js';
import { likenessOf, wantedBy } from '../../indexing/people/terms.js';
import { valuesOf } from '../../indexing/people/update-index.js';
import { distinct, idsOf } from '../../platform/lists.js';
import { pause } from '../../platform/pause.js';
import type { Instant } from '../../platform/time.js';
import { exportLineOf } from '../../records/kinds.js';
import type { Services } from '../../services.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { liveValueIds } from '../../vault/tokens/live-values.js';
import { auditTrailOf, keptRecords, reopen } from '../kept.js';
import { Ownership, valueKeyOf } from '../ownership.js';

/** For the officer. The person does not see these counts. */
export type LeftOut = Record<'maskedValues' | 'privateRecords' | 'holds', number>;

export interface Report {
  userId: string | null;
  state: 'unknown' | 'stored' | 'being_erased';
  restrictedAt: Instant | null;
  lifetimes: Lifetimes;
  /** Masked. */
  lines: ExportLine[];
  /** Every spelling of the person's own identifiers. */
  own: KnownValue[];
  /** The entries that showed personal values to somebody, oldest first. */
  disclosures: AuditEntry[];
  leftOut: LeftOut;
}

export async function gatherReport(
  services: Services,
  { tenant, lookup }: User,
  space: OpenSpace | null,
  {
    userId,
    own: named,
    hide,
    beingErased,
  }: { userId: string | null; own: readonly string[]; hide: readonly string[]; beingErased: boolean },
): Promise<Report> {
  const holds = (await services.stores.ledger.holds.list(tenant, { lookup })).length;
  const report: Report = {
    userId,
    state: beingErased ? 'being_erased' : space ? 'stored' : 'unknown',
    restrictedAt: space?.restrictedAt ?? null,
    lifetimes: services.policies(tenant).lifetimes,
    lines: [],
    own: [],
    disclosures: [],
    leftOut: { maskedValues: 0, privateRecords: 0, holds },
  };
  if (!space) return report;

  const ownership = new Ownership(space);
  for await (const { view, records } of keptRecords(services, space.id, { reveal: false })) {
    for (const record of records) {
      await pause();
      ownership.read(record);
      if (record.private) report.leftOut.privateRecords++;
      else report.lines.push(exportLineOf(view, record));
    }
  }

  const values = await keptValues(services, await reopen(services, space.id));
  const keysOf = (texts: readonly string[]): string[] => {
    const wanted = texts.map(wantedBy);
    return values.filter((value) => wanted.some((one) => likenessOf(one, value) === 'same')).map(valueKeyOf);
  };
  const given = values.filter((value) => ownership.relationOf(value) === 'own').map(valueKeyOf);
  const ownKeys = new Set([...given, ...keysOf(userId === null ? named : [...named, userId])]);
  for (const key of keysOf(hide)) ownKeys.delete(key);
  report.own = values.filter((value) => ownKeys.has(valueKeyOf(value)));
  report.leftOut.maskedValues = distinct(values.map(valueKeyOf)).length - ownKeys.size;

  for (const action of ['reveal', 'export'] as const)
    for await (const entries of auditTrailOf(services, space, action))
      report.disclosures.push(...entries.filter(({ ids }) => action === 'export' || ids.length > 0));
  report.disclosures.sort((a, b) => a.seq - b.seq);
  return report;
}

async function keptValues({ stores, clock }: Services, space: OpenSpace): Promise<KnownValue[]> {
  const values = valuesOf(space).filter(({ unlearnt }) => !unlearnt);
  if (space.held || space.restrictedAt !== null) return values;
  const live = new Set(await liveValueIds(stores.ledger, space.id, idsOf(values), clock()));
  return values.filter(({ id }) => live.has(id));
}
