import { presentEntry } from '../audit/list.js';
import { userFor } from '../auth/permissions.js';
import type { ExportLine } from '../contract/compliance/export.js';
import type { Caller, User } from '../domain/access.js';
import { eventOf, type AuditEntry } from '../domain/audit.js';
import type { SpaceId } from '../domain/brands.js';
import { pagesOf } from '../domain/paging.js';
import { isLive } from '../domain/records.js';
import { formatToken } from '../domain/tokens.js';
import { holdsOf } from '../forget/holds.js';
import { isSuppressed } from '../forget/suppression.js';
import { MemveilError } from '../platform/errors.js';
import { jsonLines } from '../platform/json.js';
import { chunks } from '../platform/lists.js';
import { mapWithPauses } from '../platform/pause.js';
import { DAY, hasPassed, toIso } from '../platform/time.js';
import { exportLineOf } from '../records/kinds.js';
import type { Services } from '../services.js';
import type { OpenSpace } from '../vault/spaces.js';

const PAGE = 200;

/** Everything stored about a user, unmasked, as JSON lines. The export is audited before its first line. */
export async function exportUser(
  services: Services,
  caller: Caller,
  userId: string | undefined,
): Promise<AsyncIterable<string>> {
  const user = await userFor(services.tenants, caller, userId);
  const found = await services.stores.ledger.spaces.find(user);
  const space = found && (await services.spaces.forExport(found.id));
  const header = await headerOf(services, user, {
    userId: userId ?? null,
    beingErased: found?.fenced ?? false,
  });
  await services.audit.flush([eventOf(caller, 'export', found?.id ?? null, [], services.clock())]);

  return (async function* () {
    let lines = 1;
    yield jsonLines([header]);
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
  })();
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

/**
 * Called after each page is read. The page may use new tokens, and an erasure may have begun in the meantime.
 */
async function reopen({ spaces }: Services, id: SpaceId): Promise<OpenSpace> {
  const space = await spaces.forExport(id);
  if (!space) throw new MemveilError('forgotten', 'The user was erased during the export.');
  return space;
}

async function* recordsOf(services: Services, id: SpaceId): AsyncIterable<ExportLine[]> {
  const { ledger } = services.stores;
  for (const { id: home, team } of [{ id, team: null }, ...(await ledger.spaces.teamsOf(id))]) {
    // A team's record about the user is sealed with the user's key, so the user's space can open it.
    for await (const page of ledger.records.pages(home, PAGE, id)) {
      const [space, now] = [await reopen(services, id), services.clock()];
      const kept = page.filter((record) => space.held || isLive(record, now));
      yield await mapWithPauses(kept, (record) =>
        exportLineOf({ ...space, team, reveal: true, now }, record),
      );
    }
  }
}

async function* valuesOf(services: Services, id: SpaceId): AsyncIterable<ExportLine[]> {
  for (const entries of chunks((await reopen(services, id)).values.entries, PAGE)) {
    const now = services.clock();
    const uses = await services.stores.ledger.values.uses(
      id,
      entries.map((entry) => entry.id),
      { liveAt: now },
    );
    const { held } = await reopen(services, id);
    yield entries.flatMap(({ id: entryId, token, spelling, unlearnt }): ExportLine[] => {
      const use = uses.find((other) => other.id === entryId);
      if (!use || spelling === null || unlearnt) return [];
      const keptUntil = hasPassed(use.keptUntil, now) ? null : use.keptUntil;
      if (!held && !use.used && keptUntil === null) return [];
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

async function* trailOf({ stores }: Services, { id, tenant }: OpenSpace): AsyncIterable<ExportLine[]> {
  const pages = pagesOf<AuditEntry>((last) =>
    stores.ledger.audit.list(tenant, { space: id, cursor: last?.seq, limit: PAGE }),
  );
  for await (const entries of pages) {
    yield entries.map((entry) => ({ type: 'audit', ...presentEntry(entry) }));
  }
}
