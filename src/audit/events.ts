import type { Caller } from '../domain/access.js';
import type { AuditAction } from '../domain/audit-actions.js';
import type { AuditEvent } from '../domain/audit.js';
import type { SpaceId } from '../domain/brands.js';
import type { Instant } from '../platform/time.js';

export function eventOf(
  { tenant, agent, credential, traceId }: Caller,
  action: AuditAction,
  space: SpaceId | null,
  ids: readonly string[],
  at: Instant,
): AuditEvent {
  return { tenant, at, action, agent, credential, space, ids, traceId };
}
