import type { Idempotency } from '../../auth/idempotency.js';
import type { Caller } from '../../domain/access.js';
import { eventOf } from '../../domain/audit.js';
import { INDEXES, isLive, type IndexName } from '../../domain/records.js';
import { withTeams } from '../../forget/deletion/find-targets.js';
import { erasureToBegin, journalEntryOf, type ErasureOrder } from '../../forget/erasure/fence.js';
import { applyLease, isInUse } from '../../indexing/outbox.js';
import { idsOf } from '../../platform/lists.js';
import type { Services } from '../../services.js';
import { saveDigest } from '../../sessions/advance.js';
import { leaseFor } from '../../stores/ledger/jobs.js';
import type { Change } from '../../stores/ledger/port.js';
import { aboutUser, type OpenSpace } from '../../vault/spaces.js';
import { Copier } from './copier.js';
import { copyRecords, type Copied } from './copy-records.js';
import { renumberTokens } from './renumber-tokens.js';

/** With more index jobs than this, the request leaves them to the background. */
const MOST_JOBS_IN_REQUEST = 500;

export interface Committed {
  spaces: { space: OpenSpace; change: Change; copied: Copied }[];
  ids: Map<string, string>;
  tokens: Map<string, string>;
}

/** Returns null if any of the spaces has changed in the meantime. */
export async function commitMerge(
  services: Services,
  caller: Caller,
  { guest, user: found }: { guest: OpenSpace; user: OpenSpace },
  order: ErasureOrder,
  idempotency: Idempotency,
): Promise<Committed | null> {
  const [{ ledger }, now] = [services.stores, services.clock()];
  const renumbering = await renumberTokens(ledger, guest, found, now);
  const { values } = renumbering;
  const user = { ...found, values, owner: { ...found.owner, values } };

  const [spaces, ids]: [Committed['spaces'], Committed['ids']] = [[], new Map()];
  for (const from of await withTeams(services, guest)) {
    const to = from.team === null ? user : aboutUser(from, user.owner);
    const copied = await copyRecords(services, new Copier(from, to, renumbering, ids), now);
    const { put, sessions } = copied;
    const lease = leaseFor(
      to.id,
      put.filter((record) => isLive(record, now)),
      now,
    );
    const jobs = lease.jobs.length > MOST_JOBS_IN_REQUEST ? { queue: lease.jobs } : { index: lease };
    const vault = to === user && (await renumbering.change(put.flatMap(({ valueIds }) => valueIds)));
    const audit = [eventOf(caller, 'person.merge', to.id, [order.id, ...idsOf(put)], now)];
    spaces.push({
      space: to,
      copied,
      change: { put, sessions, audit, ...jobs, ...vault },
    });
  }

  const target = { ...order, space: guest.id };
  const extras = {
    journal: await journalEntryOf(ledger, target, guest),
    request: idempotency.remember([order.id, ...[...ids].flat()]),
  };
  const isCommitted = await ledger.merge({
    guest,
    changes: spaces,
    ...erasureToBegin(services, caller, target, extras),
  });
  return isCommitted ? { spaces, ids, tokens: renumbering.tokens } : null;
}

/** Returns the indexes that do not have all the copies yet. */
export async function indexCopies(services: Services, spaces: Committed['spaces']): Promise<IndexName[]> {
  const behind: IndexName[] = [];
  for (const { space, change, copied } of spaces) {
    behind.push(
      ...(change.index
        ? await applyLease(services, change.index)
        : (change.queue ?? []).flatMap(({ index }) => (index === 'llm' ? [] : [index]))),
    );
    for (const session of copied.summarised) await saveDigest(services, space.id, session);
  }
  return INDEXES.filter((index) => isInUse(services, index) && behind.includes(index));
}
