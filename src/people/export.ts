import { eventOf } from '../audit/events.js';
import { presentEntry } from '../audit/list.js';
import { userFor } from '../auth/permissions.js';
import type { ExportLine } from '../contract/compliance/export.js';
import type { Caller, User } from '../domain/access.js';
import type { AuditEntry } from '../domain/audit.js';
import type { SpaceId } from '../domain/brands.js';
import { pagesOf } from '../domain/paging.js';
import { isFact, isLive, isMemory, type FactBody, type Stored, type WorkRecord } from '../domain/records.js';
import { formatToken } from '../domain/tokens.js';
import { holdsOf } from '../forget/holds.js';
import { isSuppressed } from '../forget/suppression.js';
import type { MemoryParts } from '../memory-parts.js';
import { MemveilError } from '../platform/errors.js';
import { jsonLines } from '../platform/json.js';
import { chunks } from '../platform/lists.js';
import { mapWithPauses } from '../platform/pause.js';
import { DAY, hasPassed, toIso, type Instant } from '../platform/time.js';
import { presentTask } from '../records/present-task.js';
import { presentDecision, presentRelay } from '../records/present-work.js';
import { presentFact, presentMemory, type View } from '../records/present.js';
import { presentDigest } from '../sessions/digest.js';
import { openFact, openWork } from '../vault/bodies.js';
import type { OpenSpace } from '../vault/spaces.js';

const PAGE = 200;

/** All that is held on a user, restored, as JSON lines. It is on the audit trail before the first of them. */
export async function exportUser(
  parts: MemoryParts,
  caller: Caller,
  userId: string | undefined,
): Promise<AsyncIterable<string>> {
  const user = await userFor(parts.tenants, caller, userId);
  const found = await parts.stores.ledger.spaces.find(user);
  const space = found && (await parts.spaces.forExport(found.id));
  const header = await headerOf(parts, user, { userId: userId ?? null, beingErased: found?.fenced ?? false });
  await parts.audit.flush([eventOf(caller, 'export', found?.id ?? null, [], parts.clock())]);

  return (async function* () {
    let lines = 1;
    yield jsonLines([header]);
    for (const section of space
      ? [recordsOf(parts, space.id), valuesOf(parts, space.id), trailOf(parts, space)]
      : []) {
      for await (const page of section) {
        lines += page.length;
        yield jsonLines(page);
      }
    }
    yield jsonLines([{ type: 'end', lines } satisfies ExportLine]);
  })();
}

async function headerOf(
  parts: MemoryParts,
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
    exportedAt: toIso(parts.clock()),
    retentionDays: Object.fromEntries(
      Object.entries(parts.policies(tenant).lifetimes).map(([name, ms]) => [name, ms / DAY]),
    ),
    holds: await holdsOf(parts, tenant, lookup),
    suppressed: await isSuppressed(parts, user),
  };
}

/** Asked after each page is read: it may use new tokens, and an erasure may have been accepted meanwhile. */
async function reopen({ spaces }: MemoryParts, id: SpaceId): Promise<OpenSpace> {
  const space = await spaces.forExport(id);
  if (!space) throw new MemveilError('forgotten', 'The user was erased during the export.');
  return space;
}

async function* recordsOf(parts: MemoryParts, id: SpaceId): AsyncIterable<ExportLine[]> {
  const { ledger } = parts.stores;
  for (const { id: home, team } of [{ id, team: null }, ...(await ledger.spaces.teamsOf(id))]) {
    // A team's record about the user is sealed by the user's key, and so opens as one of theirs.
    for await (const page of ledger.records.pages(home, PAGE, id)) {
      const [space, now] = [await reopen(parts, id), parts.clock()];
      const kept = page.filter((record) => space.held || isLive(record, now));
      yield await mapWithPauses(kept, (record) => recordLine({ ...space, team }, record, now));
    }
  }
}

function recordLine(space: OpenSpace, record: Stored, now: Instant): ExportLine {
  const view = { ...space, reveal: true, now };
  const state = {
    state: record.deletedAt !== null ? 'deleted' : isLive(record, now) ? 'live' : 'expired',
    deletedAt: toIso(record.deletedAt),
    explicitExpiry: record.explicitExpiry,
    private: record.private,
  } as const;
  const sourcesWith = (sourceIds: FactBody['sourceIds']) =>
    record.sources
      .filter(({ expiresAt }) => space.held || !hasPassed(expiresAt, now))
      .map(({ id, at, expiresAt }) => ({
        memoryId: id,
        sourceId: sourceIds[id] ?? null,
        at: toIso(at),
        expiresAt: toIso(expiresAt),
      }));
  if (isMemory(record))
    return { type: 'memory', ...presentMemory(view, record), ...state, sources: sourcesWith({}) };
  if (!isFact(record)) return workLine(view, record, state.state);

  const { assertedAt, standalone, keepUntil, entity, topic, sourceIds } = openFact(space, record).body;
  const times = {
    createdAt: toIso(record.createdAt),
    assertedAt: toIso(assertedAt),
    keepUntil: toIso(keepUntil),
  };
  return {
    type: 'fact',
    ...presentFact(view, record),
    ...state,
    ...times,
    sources: sourcesWith(sourceIds),
    standalone,
    entity,
    topic,
  };
}

function workLine(view: View, record: WorkRecord, state: 'live' | 'expired' | 'deleted'): ExportLine {
  const { kind } = record;
  switch (kind) {
    case 'task':
      return { type: kind, ...presentTask(view, { ...record, kind }), recordState: state };
    case 'relay':
      return { type: kind, ...presentRelay(view, { ...record, kind }), state };
    case 'decision': {
      const { traceId } = openWork(view, { ...record, kind });
      return {
        type: kind,
        ...presentDecision(view, { ...record, kind }),
        traceId,
        team: view.team ?? undefined,
        state,
      };
    }
    case 'digest': {
      const { sessionId } = openWork(view, { ...record, kind });
      return { type: kind, sessionId, text: presentDigest(view, { ...record, kind }), state };
    }
  }
}

async function* valuesOf(parts: MemoryParts, id: SpaceId): AsyncIterable<ExportLine[]> {
  for (const entries of chunks((await reopen(parts, id)).values.entries, PAGE)) {
    const now = parts.clock();
    const uses = await parts.stores.ledger.values.uses(
      id,
      entries.map((entry) => entry.id),
      { liveAt: now },
    );
    const { held } = await reopen(parts, id);
    yield entries.flatMap(({ id: entryId, token, spelling, unlearnt }): ExportLine[] => {
      const use = uses.find((other) => other.id === entryId);
      const keptUntil = use?.heldUntil !== undefined && !hasPassed(use.heldUntil, now) ? use.heldUntil : null;
      if (!use || spelling === null || unlearnt || !(held || use.used || keptUntil !== null)) return [];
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

async function* trailOf({ stores }: MemoryParts, { id, tenant }: OpenSpace): AsyncIterable<ExportLine[]> {
  const pages = pagesOf<AuditEntry>((last) =>
    stores.ledger.audit.list(tenant, { space: id, cursor: last?.seq, limit: PAGE }),
  );
  for await (const entries of pages) {
    yield entries.map((entry) => ({ type: 'audit', ...presentEntry(entry) }));
  }
}
