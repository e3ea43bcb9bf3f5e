import type { Caller, User } from '../domain/access.js';
import { MemveilError, type ErrorCode } from '../domain/errors.js';
import type { Clock } from '../domain/time.js';
import type { MemoryParts } from '../memory/parts.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { Embedding } from './embedding.js';
import type { Report } from './report.js';
import type { Scratch } from './scratch.js';

/** What the steps of one import share. */
export interface Run {
  caller: Caller;
  clock: Clock;
  report: Report;
  scratch: Scratch;
  /** Null in a dry run for a tenant that has nothing yet. */
  parts: MemoryParts | null;
  /** Null in a dry run. Its parts leave the embedding to `embedding`. */
  writing: { parts: MemoryParts; embedding: Embedding } | null;
}

/** Refusals that hold for a whole batch. */
const CLOSED = new Set<ErrorCode>(['user_suppressed', 'session_erased', 'erasure_in_progress']);
/** Refusals that one row can bring on its batch. */
const BAD_ROW = new Set<ErrorCode>(['invalid_request', 'source_conflict']);

/** Writes rows together. If that is refused it writes each half, until only the rows at fault are left to `reject`. */
export async function together<Row>(
  rows: readonly Row[],
  write: (rows: readonly Row[]) => Promise<void>,
  reject: (row: Row, error: MemveilError) => void,
): Promise<void> {
  if (rows.length === 0) return;
  try {
    await write(rows);
  } catch (error) {
    if (!(error instanceof MemveilError && (CLOSED.has(error.code) || BAD_ROW.has(error.code)))) throw error;
    if (CLOSED.has(error.code) || rows.length === 1) return rows.forEach((row) => reject(row, error));
    const half = rows.length >> 1;
    await together(rows.slice(0, half), write, reject);
    await together(rows.slice(half), write, reject);
  }
}

/** The user's memory as it stands, if they have any. In a dry run it refuses what a write would refuse. */
export async function lookAt(
  { parts, caller, writing }: Run,
  userId: string,
  sessionId?: string,
): Promise<OpenSpace | null> {
  if (!parts) return null;
  const user = await parts.tenants.user(caller.tenant, userId);
  if (!writing) await checkOpen(parts, user, sessionId);
  return parts.spaces.find(user);
}

async function checkOpen(
  { stores, tenants, clock }: MemoryParts,
  user: User,
  sessionId?: string,
): Promise<void> {
  if ((await stores.ledger.spaces.find(user))?.fenced)
    throw new MemveilError('erasure_in_progress', 'This user is being erased.');
  const session = await tenants.session(user, sessionId);
  const barred = await stores.ledger.bars.among(
    user.tenant,
    [user.lookup, ...(session ? [session] : [])],
    clock(),
  );
  if (barred.includes(user.lookup))
    throw new MemveilError(
      'user_suppressed',
      'This user was erased with "suppress", so nothing is stored for them.',
    );
  if (barred.length > 0)
    throw new MemveilError('session_erased', 'This session was erased, and stays closed for a day.');
}

/** A file that has been read through once, and found fit to import. */
export interface Checked {
  rows: number;
  store(run: Run): Promise<void>;
}
