import type { Problem } from '../contract/common.js';
import type { ErrorCode } from '../platform/errors.js';

/** The server's codes, plus three for a call that got no valid reply. Later servers may add more. */
export type MemveilErrorCode = ErrorCode | 'timeout' | 'unreachable' | 'bad_reply';

export class MemveilError extends Error {
  override readonly name = 'MemveilError';
  /** Undefined when no reply came. The server may or may not have carried out the request. */
  readonly status: number | undefined;
  readonly field: string | undefined;
  readonly traceId: string | undefined;
  /** Set when `code` is `stale_checkpoint` or `stale_decision`. */
  readonly currentVersion: number | undefined;
  /** Set when `code` is `effect_claimed`. */
  readonly effectStatus: string | undefined;

  constructor(
    readonly code: MemveilErrorCode,
    message: string,
    { cause, ...problem }: Partial<Problem> & { cause?: unknown } = {},
  ) {
    super(message, cause === undefined ? undefined : { cause });
    this.status = problem.status;
    this.field = problem.field;
    this.traceId = problem.traceId;
    this.currentVersion = problem.currentVersion;
    this.effectStatus = problem.effectStatus;
  }
}
