import { presentEntry } from '../audit/list.js';
import type { ExportLine } from '../contract/compliance/export.js';
import type { User } from '../domain/access.js';
import type { SpaceId } from '../domain/brands.js';
import { formatToken } from '../domain/tokens.js';
import { holdsOf } from '../forget/holds.js';
import { isSuppressed } from '../forget/suppression.js';
import { jsonLines } from '../platform/json.js';
import { chunks } from '../platform/lists.js';
import { mapWithPauses } from '../platform/pause.js';
import { DAY, hasPassed, toIso } from '../platform/time.js';
import { exportLineOf } from '../records/kinds.js';
import type { Services } from '../services.js';
import type { OpenSpace } from '../vault/spaces.js';
import { auditTrailOf, keptRecords, reopen } from './kept.js';

const PAGE = 200;

/** Everything stored about a user, unmasked, as JSON lines. */
export async function* exportLines(
  services: Services,
  user: User,
  space: OpenSpace | null,
  about: { userId: string | null; beingErased: boolean },
): AsyncIterable<string> {
  let lines = 1;
  yield jsonLines([await headerOf(services, user, about)]);
  const sections = space
    ? [recordsOf(services, space.id), valuesOf(services, space.id), trailOf(services, space)]
    : [];
  for (const section of sections) {
    for await (const page of section) {
      lines += page.length;
      yield jsonLines(page);
    }
  }
  yield jsonLines([{ type: 'end', lines } satisfies ExportLine]);
}

async function headerOf(
  services: Services,
  user: User,
  about: { userId: string | null; beingErased: boolean },
): Promise<ExportLine> {
  const { tenant, lookup } = user;
  return {
    type: 'header',
    format: 'memveil-export',
    version: 1,
    tenant,
    ...about,
    exportedAt: toIso(services.clock()),
    retentionDays: Object.fromEntries(
      Object.entries(services.policies(tenant).lifetimes).map(([name, ms]) => [name, ms / DAY]),
    ),
    holds: await holdsOf(services, tenant, lookup),
    suppressed: await isSuppressed(services, user),
  };
}

async function* recordsOf(services: Services, id: SpaceId): AsyncIterable<ExportLine[]> {
  for await (const { view, records } of keptRecords(services, id, { reveal: true }))
    yield await mapWithPauses(records, (record) => exportLineOf(view, record));
}

async function* valuesOf(services: Services, id: SpaceId): AsyncIterable<ExportLine[]> {
  for (const entries of chunks((await reopen(services, id)).values.entries, PAGE)) {
    const now = services.clock();
    const uses = await services.stores.ledger.values.uses(
      id,
      entries.map((entry) => entry.id),
      { liveAt: now },
    );
    const { held, restrictedAt } = await reopen(services, id);
    yield entries.flatMap(({ id: entryId, token, spelling, unlearnt }): ExportLine[] => {
      const use = uses.find((other) => other.id === entryId);
      if (!use || spelling === null || unlearnt) return [];
      const keptUntil = hasPassed(use.keptUntil, now) ? null : use.keptUntil;
      if (!held && restrictedAt === null && !use.used && keptUntil === null) return [];
      return [
        {
          type: 'value',
          token: formatToken(token),
          valueType: token.type,
          value: spelling,
          keptUntil: toIso(keptUntil),
        },
      ];
    });
  }
}

async function* trailOf(services: Services, space: OpenSpace): AsyncIterable<ExportLine[]> {
  for await (const entries of auditTrailOf(services, space))
    yield entries.map((entry) => ({ type: 'audit', ...presentEntry(entry) }));
}
