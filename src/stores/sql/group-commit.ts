import { setImmediate } from 'node:timers/promises';
import type { Kysely } from 'kysely';
import { MemveilError } from '../../platform/errors.js';
import type { SqlDatabase } from './database.js';

/** With so many, a group waits for no more. */
const ENOUGH = 16;

interface Member<Schema> {
  /** Does the member's work, and gives the function that tells it so. */
  run(tx: Kysely<Schema>): Promise<() => void>;
  reject(error: unknown): void;
}

/**
 * Lets transactions that arrive together share one commit, and so one wait for the disk. A group gathers only while
 * each turn of the event loop adds to it. Nobody hears of success before the commit.
 */
export function groupCommit<Schema>(db: Kysely<Schema>): SqlDatabase<Schema>['transact'] {
  const gathering: Member<Schema>[] = [];

  async function gather(): Promise<void> {
    for (let seen = 0; seen < gathering.length && gathering.length < ENOUGH; await setImmediate())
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
      // One member's failure is not the others'.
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
