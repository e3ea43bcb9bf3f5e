import { randomUUID } from 'node:crypto';
import { placeFor } from '../../auth/permissions.js';
import { endFact } from '../../domain/facts.js';
import { isLive, soleReaderOf, type FactRecord } from '../../domain/records.js';
import { edgeOf, factOf, type Statement } from '../../facts/statements.js';
import { Timelines } from '../../facts/timelines.js';
import { groupBy, itemAt } from '../../platform/lists.js';
import { hasPassed, type Instant } from '../../platform/time.js';
import { maskForRecords } from '../../records/storage-masking.js';
import { write } from '../../records/write.js';
import { openFact, sealFact } from '../../vault/bodies.js';
import { agentLabel } from '../../vault/labels.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { maskKnown } from '../../vault/tokens/masking.js';
import { reasonOf } from '../report.js';
import { findSpace, writeOrSplit, type Run } from '../run.js';
import { endOf, inPages, leftOutAs, linesOfType, type Export, type LineOf } from './lines.js';
import { exportedFact, statementOf, type ExportedFact } from './statement.js';

const PAGE = 100;

type Outcome = { id: string | undefined; isNew: boolean } | { reason: string };

/**
 * Current facts are stated anew, so that they join the timelines of the user's existing facts. Past facts are stored as
 * they were. They go second, because they would otherwise affect those statements.
 */
export async function storeFacts(run: Run, file: Export): Promise<void> {
  const now = run.clock();
  const spellings = new Map(file.values.map(({ token, value }) => [token, value]));
  function* facts(wantsHistory: boolean): Iterable<ExportedFact> {
    for (const line of linesOfType(file, 'fact')) {
      if (isHistory(line, now) !== wantsHistory) continue;
      const leftOut = leftOutAs(line, run.clock());
      // A fact must not bring back what an erased session said.
      const sources = line.sources.filter(({ memoryId }) => run.scratch.idOf(memoryId) !== null);
      if (leftOut !== undefined) run.report.count('skipped', leftOut);
      else if (!line.standalone && sources.length === 0)
        run.report.reject(line, 'none of its sources was imported');
      else yield exportedFact({ ...line, sources }, spellings);
    }
  }

  for (const wantsHistory of [false, true]) {
    for (const page of inPages(facts(wantsHistory), PAGE)) {
      for (const own of groupBy(page, ({ line }) => `${line.private} ${line.agent}`).values()) {
        await writeOrSplit(
          own,
          async (some) => {
            const outcomes = await (run.writing
              ? placed(run, run.writing, file, some, wantsHistory)
              : previewed(run, file, some));
            outcomes.forEach((outcome, i) => account(run, itemAt(some, i).line, outcome));
          },
          ({ line }, error) => run.report.reject(line, reasonOf(error)),
        );
      }
    }
  }
}

function isHistory({ retraction, validUntil, status }: LineOf<'fact'>, now: Instant): boolean {
  return retraction !== null || status === 'superseded' || hasPassed(endOf(validUntil), now);
}

function account({ report, scratch }: Run, line: LineOf<'fact'>, outcome: Outcome): void {
  if ('reason' in outcome) return report.reject(line, outcome.reason);
  if (outcome.id !== undefined) scratch.setId(line.id, outcome.id);
  report.count(outcome.isNew ? 'imported' : 'existing', 'fact');
}

async function previewed(run: Run, { userId }: Export, facts: readonly ExportedFact[]): Promise<Outcome[]> {
  const space = await findSpace(run, userId);
  const outcomes: Outcome[] = [];
  for (const fact of facts) {
    const statement = space && (await statementOf(run, space, fact, ({ text }) => maskKnown(text, space)));
    const copy = statement && (await storedCopyOf(space, fact.line, statement, run.clock()));
    outcomes.push({ id: copy?.id, isNew: !copy });
  }
  return outcomes;
}

/** Writes facts that share their agent and their privacy. */
async function placed(
  run: Run,
  { services }: NonNullable<Run['writing']>,
  { userId }: Export,
  facts: readonly ExportedFact[],
  areHistory: boolean,
): Promise<Outcome[]> {
  const { agent, private: isPrivate } = itemAt(facts, 0).line;
  const caller = { ...run.caller, agent };
  let outcomes: Outcome[] = [];
  await write(services, caller, {
    place: await placeFor(services.tenants, caller, { userId }, 'write'),
    session: null,
    action: 'fact.write',
    async draft(found, now) {
      const masking = await maskForRecords(
        services,
        found,
        facts.flatMap(({ fields }) => Object.values(fields)),
        userId,
      );
      const space = { ...found, values: masking.values };
      const timelines = new Timelines(space, now, isPrivate ? agentLabel(space.cipher, agent) : null);
      const history: FactRecord[] = [];
      outcomes = [];
      for (const fact of facts) {
        const { line, fields } = fact;
        const said = await statementOf(run, space, fact, (field) => masking.of(field).text);
        const reason = masking.of(fields.reason).text;
        const valueIds = masking.valueIds([said.subject, said.predicate, said.value, reason]);
        const statement = { ...said, id: randomUUID(), valueIds };
        let id: string | null | undefined = (await storedCopyOf(space, line, statement, now))?.id;
        if (id === undefined && areHistory) {
          const { record, body } = endFact(
            factOf(space, statement, now),
            endOf(line.validUntil),
            now,
            space.policy.lifetimes,
          );
          const retraction = line.retraction && { reason, at: Date.parse(line.retraction.at) };
          history.push(
            sealFact(space, {
              record: { ...record, private: isPrivate, status: retraction ? 'retracted' : 'active' },
              body: { ...body, retraction, historyUntil: now + space.policy.lifetimes.fact },
            }),
          );
          id = statement.id;
        }
        id ??= await timelines.state(statement);
        outcomes.push(
          id === null
            ? { reason: 'a system of record has stated another value here, or this one was retracted' }
            : { id, isNew: id === statement.id },
        );
      }

      // A statement has no field for `assertedAt` or `standalone`, so they are copied from the export afterwards.
      const lines = new Map(
        outcomes.flatMap((outcome, i) =>
          'id' in outcome && outcome.isNew ? [[outcome.id, itemAt(facts, i).line]] : [],
        ),
      );
      const put = [...timelines.changed.values(), ...history].map((stored) => {
        const line = lines.get(stored.id);
        if (!line) return stored;
        const { record, body } = openFact(space, stored);
        return sealFact(space, {
          record,
          body: { ...body, standalone: line.standalone, assertedAt: Date.parse(line.assertedAt) },
        });
      });
      return { masking, put, shown: [] };
    },
  });
  return outcomes;
}

/** Finds the same fact, stored by an earlier import or exported from here. It may have been retracted since. */
async function storedCopyOf(
  space: OpenSpace,
  line: LineOf<'fact'>,
  statement: Statement,
  now: Instant,
): Promise<FactRecord | undefined> {
  const { subject, predicate, object, validFrom } = edgeOf(space, statement);
  const privateTo = line.private ? agentLabel(space.cipher, line.agent) : null;
  return (await space.records.factsAbout(subject)).find(
    (other) =>
      isLive(other, now) &&
      other.edge.predicate === predicate &&
      other.edge.object === object &&
      other.edge.validFrom === validFrom &&
      soleReaderOf(other) === privateTo &&
      (line.retraction === null || other.status === 'retracted'),
  );
}
