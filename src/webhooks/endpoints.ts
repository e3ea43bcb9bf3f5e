import { createHash } from 'node:crypto';
import { toIso, type Instant } from '../platform/time.js';
import type { Webhook } from '../stores/ledger/port.js';

export const WEBHOOK_EVENTS = ['erasure.completed', 'deletion.completed', 'relay.sent'] as const;
export type WebhookEventType = (typeof WEBHOOK_EVENTS)[number];

/** A receiver that the operator has configured. */
export interface Endpoint {
  url: string;
  /** Each secret signs each webhook, so that a receiver can move from an old secret to a new one. */
  secrets: readonly Buffer[];
  events: readonly WebhookEventType[];
  /** Limits the endpoint to one tenant's events. */
  tenant: string | undefined;
  /** Limits the endpoint's relays to those for one agent. */
  agent: string | undefined;
}

/** Has only random ids, and names that the operator chose. A reference is left out, because it may be personal. */
export interface WebhookEvent {
  type: WebhookEventType;
  at: Instant;
  data: { id: string; tenant: string; ref: string | null; to?: string } & Record<
    string,
    string | boolean | null
  >;
}

/** The webhooks to commit together with an event. */
export function webhooksFor(endpoints: readonly Endpoint[], { type, at, data }: WebhookEvent): Webhook[] {
  const body = JSON.stringify({ type, timestamp: toIso(at), data });
  return endpoints
    .filter(({ events, tenant = data.tenant }) => events.includes(type) && tenant === data.tenant)
    .filter(({ agent }) => agent === undefined || data.to === undefined || agent === data.to)
    .map((endpoint) => ({ id: `msg_${data.id}`, endpoint: keyOf(endpoint), body, attempts: 0, dueAt: at }));
}

/** A URL may contain a secret, so the ledger gets only this hash. */
export function keyOf({ url }: Endpoint): string {
  return createHash('sha256').update(url).digest('hex').slice(0, 16);
}
