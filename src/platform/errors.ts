/** Every stable error code, with its HTTP status and title. */
export const PROBLEMS = {
  invalid_json: [400, 'The body is not valid JSON'],
  invalid_request: [400, 'The request is not valid'],
  unauthenticated: [401, 'A valid credential is needed'],
  forbidden: [403, 'The credential does not allow this'],
  not_found: [404, 'Not found'],
  source_conflict: [409, 'The source id holds another text'],
  fact_conflict: [409, 'The fact cannot be stated'],
  erasure_in_progress: [409, 'The user is being erased'],
  user_suppressed: [409, 'Writes for the user are suppressed'],
  user_restricted: [409, 'Processing of the user is restricted'],
  search_incomplete: [409, 'Some users cannot be searched yet'],
  nothing_to_hold: [409, 'The user has no key to keep'],
  stale_checkpoint: [409, 'The task has a newer checkpoint'],
  stale_decision: [409, 'What was to be decided has changed'],
  task_blocked: [409, 'The state of the task does not allow this'],
  effect_claimed: [409, 'The effect has been claimed'],
  session_erased: [410, 'The session was erased'],
  forgotten: [410, 'What the request wrote has been forgotten'],
  body_too_large: [413, 'The body is too large'],
  unsupported_media_type: [415, 'The body must be JSON'],
  idempotency_mismatch: [422, 'The idempotency key was used for another request'],
  media_refused: [422, 'The tenant refuses media that cannot be masked'],
  rate_limited: [429, 'Too many requests'],
  internal: [500, 'Internal error'],
  unreadable: [500, 'Stored data cannot be opened'],
  upstream_failed: [502, 'The model provider gave no usable answer'],
  unavailable: [503, 'A service that memveil needs is unavailable'],
  overloaded: [503, 'The server is too busy'],
  storage_full: [507, 'The disk is full'],
} as const satisfies Record<string, readonly [number, string]>;

export type ErrorCode = keyof typeof PROBLEMS;

/** The refusals that follow an erasure or a restriction by design. They apply to every write for that user or session. */
export const CLOSED_TO_WRITES: ReadonlySet<string> = new Set<ErrorCode>([
  'erasure_in_progress',
  'user_suppressed',
  'user_restricted',
  'session_erased',
]);

/** The details that a caller needs to resolve a conflict. */
export interface ErrorDetails {
  currentVersion?: number;
  effectStatus?: string;
}

/** An error whose message is safe to show and to log: it may name a field, never a value. */
export class MemveilError extends Error {
  override readonly name = 'MemveilError';
  readonly field: string | undefined;
  readonly details: ErrorDetails;

  constructor(
    readonly code: ErrorCode,
    message: string,
    options: ErrorOptions & { field?: string; details?: ErrorDetails } = {},
  ) {
    super(message, options);
    this.field = options.field;
    this.details = options.details ?? {};
  }
}

/** Something that memveil needs is down or full. Any other error is a bug, and must not be treated as an outage. */
export function isOutage(error: unknown): error is MemveilError {
  return error instanceof MemveilError && (error.code === 'unavailable' || error.code === 'storage_full');
}

/** For a `catch`: gives `fallback` after an outage, and throws any other error again. */
export function ifDown<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (isOutage(error)) return fallback;
    throw error;
  };
}

/** For a `catch`: gives `fallback` if a key is missing or stored data does not open, and throws any other error again. */
export function ifUnreadable<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (codeOf(error) === 'unreadable') return fallback;
    throw error;
  };
}

export function invalidField(field: string, reason: string): MemveilError {
  return new MemveilError('invalid_request', `${field}: ${reason}`, { field });
}

/** Stops a start or a command. The message is one line that tells the operator what to do. */
export class SetupError extends Error {
  override readonly name = 'SetupError';
}

/** The `code` of a system or driver error, such as `ENOENT`, also when it is wrapped as a cause. */
export function codeOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return 'code' in error && typeof error.code === 'string' ? error.code : codeOf(error.cause);
}

/** Describes an error without any user content. Other libraries' messages may quote their input, so only their code is used. */
export function safeMessage(error: unknown): string {
  if (error instanceof MemveilError || error instanceof SetupError) return error.message;
  return codeOf(error) ?? (error instanceof Error ? error.name : 'unknown error');
}
