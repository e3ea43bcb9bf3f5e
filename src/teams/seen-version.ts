/** A reviewer decides on what they saw. The version tells whether that has changed since. */
import { createHash } from 'node:crypto';
import type { Stored } from '../domain/records.js';
import { MemveilError } from '../platform/errors.js';

/** A hash and not a counter, so that it also changes when a record leaves the set. */
export function versionOf(records: readonly Stored[]): number {
  const states = records.map(({ id, version }) => `${id} ${version}`).toSorted();
  return createHash('sha256').update(states.join()).digest().readUIntBE(0, 6);
}

export function requireSeen(seen: number | undefined, records: readonly Stored[], what: string): void {
  const currentVersion = versionOf(records);
  if (seen === undefined || seen === currentVersion) return;
  throw new MemveilError(
    'stale_decision',
    `The ${what} has changed since you read it, so nothing was decided. Read it again.`,
    { field: 'version', details: { currentVersion } },
  );
}
