import type { Blind } from '../../domain/brands.js';
import { isFact, isLive, isMemory, type LedgerRecord, type Stored } from '../../domain/records.js';
import { cascadeFrom } from '../../forget/deletion/cascade.js';
import { distinct, idsOf } from '../../platform/lists.js';
import { pause } from '../../platform/pause.js';
import type { Instant } from '../../platform/time.js';
import { copiedBodyOf } from '../../records/kinds.js';
import type { Services } from '../../services.js';
import type { Change } from '../../stores/ledger/port.js';
import { sealBody } from '../../vault/bodies.js';
import type { Copier } from './copier.js';
import { copyFacts } from './copy-facts.js';
import { copyMemories, findRepeats } from './copy-memories.js';

const PAGE = 500;

export interface Copied extends Required<Pick<Change, 'put' | 'sessions'>> {
  /** The sessions whose rolling summary has to be made again. */
  summarised: Blind[];
}

/** Copies the guest's live records in one space. Each keeps its times and its expiry. */
export async function copyRecords(services: Services, copier: Copier, now: Instant): Promise<Copied> {
  const { ledger } = services.stores;
  const { from, to } = copier;
  const records: Stored[] = [];
  for await (const page of ledger.records.pages(from.id, PAGE, from.owner.id))
    records.push(...page.filter((record) => isLive(record, now)));
  await copier.learn(services.tenants, records);

  // Each step may find that the user already has a record, and the next step refers to that record by its id.
  const { fresh, outdated } = await findRepeats(copier, records.filter(isMemory), now);
  const { deleted, survivors } = await cascadeFrom(from, outdated);
  const [gone, rewritten] = [
    new Set(idsOf(deleted)),
    new Map(survivors.map((record) => [record.id, record])),
  ];
  for (const id of gone) if (!outdated.includes(id)) copier.ids.delete(id);
  const supported = records
    .filter(({ id }) => !gone.has(id))
    .map((record) => rewritten.get(record.id) ?? record);
  const facts = await copyFacts(copier, supported.filter(isFact), now);
  const memories = await copyMemories(
    copier,
    fresh.filter(({ record }) => !gone.has(record.id)),
    now,
  );
  const work: LedgerRecord[] = [];
  for (const record of supported.filter((other) => !isMemory(other) && !isFact(other))) {
    await pause();
    const [fields, body] = [copier.fieldsOf(record), copiedBodyOf(from, record, copier)];
    if (body) work.push({ ...fields, body: sealBody(to, fields, body) });
    else copier.ids.delete(record.id);
  }

  const sessions = [];
  for (const session of distinct(records.flatMap((record) => record.session ?? [])))
    sessions.push({
      session: copier.key(session),
      endedAt: (await ledger.sessions.endedAt(from.id, session)) ?? undefined,
    });
  return {
    put: [...memories, ...facts, ...work],
    sessions,
    summarised: records.flatMap(({ kind, session }) =>
      kind === 'digest' && session ? [copier.key(session)] : [],
    ),
  };
}
