/** One look at the server. It always ends within a few seconds, and never gives an earlier answer again. */
import type { Memveil } from '../../../src/client/memveil.js';
import type { Part, Readiness, Status } from '../../../src/contract/health.js';
import { SECOND } from '../../../src/platform/time.js';
import { readOpen } from '../../session.js';

const PATIENCE = 4 * SECOND;

export interface Health {
  /** `silent`: the server does not answer. `slow`: it does, but its check of the stores has not come back. */
  state: Readiness['status'] | 'silent' | 'slow';
  parts: Part[];
  /** Undefined if it was not asked for, and null if it could not be read. */
  status: Status | null | undefined;
}

/** With a client, it also reads the background jobs. */
export async function checkHealth(api: Memveil | undefined): Promise<Health> {
  const [alive, readiness, status] = await Promise.all([
    readOpen('healthz', PATIENCE).catch(() => null),
    // `/readyz` has its report in a 503 too, but so may a proxy in front of a dead server.
    readOpen<Partial<Readiness>>('readyz', PATIENCE, [200, 503]).catch(() => null),
    api?.status({}, { timeoutMs: PATIENCE }).catch(() => null),
  ]);
  if (!readiness?.status || !readiness.parts)
    return { state: alive ? 'slow' : 'silent', parts: [], status: undefined };
  return { state: readiness.status, parts: [...readiness.parts, ...(status?.jobs ?? [])], status };
}
