/** Reads stored messages again, so that existing users benefit from a better facts head. */
import { systemCaller } from '../../auth/permissions.js';
import { eventOf } from '../../domain/audit.js';
import type { OpenFact } from '../../domain/facts.js';
import { isFact, soleReaderOf, statesFacts, type FactRecord } from '../../domain/records.js';
import { applyLease } from '../../indexing/outbox.js';
import { groupBy, idsOf } from '../../platform/lists.js';
import type { Progress } from '../../platform/progress.js';
import type { Services } from '../../services.js';
import { leaseFor } from '../../stores/ledger/jobs.js';
import { openFact, unchangedAmong } from '../../vault/bodies.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { bansIn, claimsWithoutFact, isBanned } from './deleted-facts.js';
import { readMessages, recordsOf } from './messages.js';
import { isNew, placeClaims } from './place-claims.js';
import { saveScores } from './save-scores.js';

export interface Rereading {
  users: number;
  messages: number;
  /** `added`, `ended` and `retracted` count facts. */
  added: number;
  ended: number;
  retracted: number;
  /** Messages with a claim that was skipped, because it could have brought back a deleted fact. */
  skipped: number;
}

/** Each user's facts change in one commit, so a run that breaks off can simply be run again. */
export async function rereadFacts(
  services: Services,
  { dryRun }: { dryRun: boolean },
  progress: Progress,
): Promise<Rereading> {
  const { ledger } = services.stores;
  const ids = [];
  for (const { tenant } of await ledger.audit.chains())
    for await (const { id, team } of ledger.spaces.each(tenant)) if (team === null) ids.push(id);

  const total: Rereading = { users: 0, messages: 0, added: 0, ended: 0, retracted: 0, skipped: 0 };
  for (const [done, id] of ids.entries()) {
    const space = await services.spaces.get(id);
    const own = space && (await rereadUser(services, space, dryRun));
    for (const [name, count] of Object.entries(own ?? {})) total[name as keyof Rereading] += count;
    progress('reading facts again', done + 1, ids.length);
  }
  return total;
}

async function rereadUser(services: Services, opened: OpenSpace, dryRun: boolean): Promise<Rereading | null> {
  const read = await readMessages(services, opened);
  // Reading took time, in which messages and facts may have been deleted or corrected.
  const outcome = await services.spaces.change(opened.id, async (space) => {
    const now = services.clock();
    const live = new Set(idsOf(await unchangedAmong(space, read, now)));
    const messages = read.filter(({ record }) => live.has(record.id));
    const before = (await recordsOf(space, ['fact'], now))
      .filter(isFact)
      .map((fact) => openFact(space, fact));
    const bans = await bansIn(services.stores.ledger, space, messages, before, now);
    const skipped = new Set(
      messages.filter((message) => message.claims.some((claim) => isBanned(message, claim, bans))),
    );
    const fresh = messages.filter(statesFacts).map((message) => ({
      ...message,
      claims: message.claims.filter(
        (claim) => !isBanned(message, claim, bans) && isNew(space, message, claim, before),
      ),
    }));

    const put: FactRecord[] = [];
    for (const own of groupBy(fresh, ({ record }) => soleReaderOf(record)).values())
      put.push(...(await placeClaims(space, own, now)));
    const lease = dryRun || put.length === 0 ? null : leaseFor(space.id, put, now);
    const audit = [eventOf(systemCaller('memveil', space.tenant), 'fact.write', space.id, idsOf(put), now)];
    const counts = { users: 1, messages: fresh.length, skipped: skipped.size, ...tally(before, put) };
    // A message whose fact is gone gets no head scores, so that the next run also sees that the fact is gone.
    const unread = messages.filter(
      (message) =>
        message.scores &&
        !message.body.reading &&
        !skipped.has(message) &&
        claimsWithoutFact(message, before).length === 0,
    );
    return { change: lease && { put, index: lease, audit }, result: { lease, counts, unread } };
  });
  if (outcome?.lease) await applyLease(services, outcome.lease);
  if (outcome && !dryRun) await saveScores(services, opened, outcome.unread);
  return outcome?.counts ?? null;
}

function tally(
  before: readonly OpenFact[],
  after: readonly FactRecord[],
): Pick<Rereading, 'added' | 'ended' | 'retracted'> {
  const old = new Map(before.map(({ record }) => [record.id, record]));
  const count = (test: (fact: FactRecord, was: OpenFact['record']) => boolean): number =>
    after.filter((fact) => old.has(fact.id) && test(fact, old.get(fact.id)!)).length;
  return {
    added: after.filter(({ id }) => !old.has(id)).length,
    ended: count(({ edge }, was) => edge.validUntil !== null && was.edge.validUntil === null),
    retracted: count(({ status }, was) => status === 'retracted' && was.status !== 'retracted'),
  };
}
