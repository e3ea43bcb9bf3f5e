import type { Caller } from '../domain/access.js';
import { CLOSED_TO_WRITES, MemveilError, type ErrorCode } from '../platform/errors.js';
import type { Clock } from '../platform/time.js';
import type { Services } from '../services.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { Embedding } from './embedding.js';
import type { Report } from './report.js';
import type { Scratch } from './scratch.js';

/** The state that the steps of one import share. */
export interface Run {
  caller: Caller;
  clock: Clock;
  report: Report;
  scratch: Scratch;
  /** Null in a dry run for a tenant that has nothing yet. */
  services: Services | null;
  /** Null in a dry run. Its services leave the embedding to `embedding`. */
  writing: { services: Services; embedding: Embedding } | null;
}

/** Errors by which one row can fail its whole batch. */
const BAD_ROW = new Set<ErrorCode>(['invalid_request', 'source_conflict']);

/** Writes rows in one batch. If the batch is refused, writes each half, until only the bad rows are left for `reject`. */
export async function writeOrSplit<Row>(
  rows: readonly Row[],
  write: (rows: readonly Row[]) => Promise<void>,
  reject: (row: Row, error: MemveilError) => void,
): Promise<void> {
  if (rows.length === 0) return;
  try {
    await write(rows);
  } catch (error) {
    if (!(error instanceof MemveilError && (CLOSED_TO_WRITES.has(error.code) || BAD_ROW.has(error.code))))
      throw error;
    if (CLOSED_TO_WRITES.has(error.code) || rows.length === 1)
      return rows.forEach((row) => reject(row, error));
    const half = rows.length >> 1;
    await writeOrSplit(rows.slice(0, half), write, reject);
    await writeOrSplit(rows.slice(half), write, reject);
  }
}

/** The user's space, if there is one. In a dry run this throws the errors that a write would throw. */
export async function findSpace(
  { services, caller, writing }: Run,
  userId: string,
  sessionId?: string,
): Promise<OpenSpace | null> {
  if (!services) return null;
  const user = await services.tenants.user(caller.tenant, userId);
  if (!writing) await services.spaces.checkWritable(user, await services.tenants.session(user, sessionId));
  return services.spaces.find(user);
}

/** A file that has passed the first pass's checks. */
export interface Checked {
  rows: number;
  store(run: Run): Promise<void>;
}
