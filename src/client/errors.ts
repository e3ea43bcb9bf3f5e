import type { Problem } from '../contract/common.js';
import type { ErrorCode } from '../platform/errors.js';

/** The server's codes, and three for a call that got no answer from it. Later servers may add more. */
export type MemveilErrorCode = ErrorCode | 'timeout' | 'unreachable' | 'bad_reply';

export class MemveilError extends Error {
  override readonly name = 'MemveilError';
  /** Undefined when no reply came. The request may then have been carried out, or not. */
  readonly status: number | undefined;
  readonly field: string | undefined;
  readonly traceId: string | undefined;
  /** With `stale_checkpoint`. */
  readonly currentVersion: number | undefined;
  /** With `effect_claimed`. */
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
