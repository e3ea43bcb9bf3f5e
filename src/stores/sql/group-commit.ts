import { setImmediate } from 'node:timers/promises';
import type { Kysely } from 'kysely';
import { MemveilError } from '../../platform/errors.js';
import type { SqlDatabase } from './database.js';

/** A group of this size commits without waiting for more members. */
const FULL_GROUP = 16;

interface Member<Schema> {
  /** Runs the member's work. Returns the function that resolves the member's promise after the commit. */
  run(tx: Kysely<Schema>): Promise<() => void>;
  reject(error: unknown): void;
}

/**
 * Lets concurrent transactions share one commit, and so one disk sync. A group stays open only while each turn of
 * the event loop adds a member. No member resolves before the commit.
 */
export function groupCommit<Schema>(db: Kysely<Schema>): SqlDatabase<Schema>['transact'] {
  const gathering: Member<Schema>[] = [];

  async function gather(): Promise<void> {
    for (let seen = 0; seen < gathering.length && gathering.length < FULL_GROUP; await setImmediate())
      seen = gathering.length;
    await commit(gathering.splice(0));
  }

  async function commit(group: readonly Member<Schema>[]): Promise<void> {
    const acknowledgements: (() => void)[] = [];
    try {
      await db.transaction().execute(async (tx) => {
        for (const member of group) acknowledgements.push(await member.run(tx));
      });
    } catch (error) {
      // A database that is locked or full would fail each of them again.
      if (group.length === 1 || error instanceof MemveilError) {
        for (const member of group) member.reject(error);
        return;
      }
      // Retries each member alone, so that one failure does not fail the others.
      for (const member of group) await commit([member]);
      return;
    }
    for (const acknowledge of acknowledgements) acknowledge();
  }

  return (work) =>
    new Promise((resolve, reject) => {
      const run = (tx: Kysely<Schema>) => work(tx).then((result) => () => resolve(result));
      if (gathering.push({ run, reject }) === 1) void gather();
    });
}
