/** Sends webhooks as the Standard Webhooks specification describes (https://www.standardwebhooks.com). */
import { createHmac } from 'node:crypto';
import { safeMessage } from '../platform/errors.js';
import { HOUR, MINUTE, SECOND, type Instant } from '../platform/time.js';
import type { Services } from '../services.js';
import type { Webhook } from '../stores/ledger/port.js';
import { keyOf, type Endpoint } from './endpoints.js';

const TIMEOUT = 15 * SECOND;
/** After a crash, a webhook waits this long for another sender. */
const LEASE = 2 * TIMEOUT;
/** The pause after each failed attempt. Together they last about three days. */
const PAUSES = [5 * SECOND, 5 * MINUTE, 30 * MINUTE, ...[2, 5, 10, 14, 20, 24].map((hours) => hours * HOUR)];
const GONE = 410;

export interface Sent {
  delivered: number;
  failed: number;
}

export async function sendAllWebhooks(services: Services): Promise<Sent> {
  const each = await Promise.all(services.webhooks.map((endpoint) => sendWebhooks(services, endpoint)));
  const total = (name: keyof Sent): number => each.reduce((sum, sent) => sum + sent[name], 0);
  return { delivered: total('delivered'), failed: total('failed') };
}

/** Sends an endpoint's due webhooks, oldest first. Stops at a failure, so that a receiver which is down gets few calls. */
export async function sendWebhooks(
  services: Services,
  endpoint: Endpoint,
  stopping?: AbortSignal,
): Promise<Sent> {
  const { stores, clock, log } = services;
  const { webhooks } = stores.ledger;
  let delivered = 0;
  while (!stopping?.aborted) {
    const webhook = await webhooks.claim(keyOf(endpoint), clock(), clock() + LEASE);
    if (!webhook) break;
    const outcome = await post(endpoint, webhook, clock(), stopping).catch(safeMessage);
    if (typeof outcome === 'number' && outcome >= 200 && outcome < 300) {
      await webhooks.remove(webhook);
      delivered++;
      continue;
    }

    const pause = outcome === GONE ? undefined : PAUSES[webhook.attempts];
    const fields = { webhook: webhook.id, host: new URL(endpoint.url).host, outcome };
    if (pause === undefined) {
      log.error(fields, 'a webhook was not delivered, and is given up');
      await webhooks.remove(webhook);
    } else {
      log.warn(fields, 'a webhook was not delivered, and will be tried again');
      await webhooks.retryAt(webhook, clock() + Math.round(pause * (1 + Math.random() / 10)));
    }
    return { delivered, failed: 1 };
  }
  return { delivered, failed: 0 };
}

/** Returns the reply's status. A redirect is not followed: it would lead to a URL that nobody configured. */
async function post(
  { url, secrets }: Endpoint,
  { id, body }: Webhook,
  now: Instant,
  stopping?: AbortSignal,
): Promise<number> {
  const timestamp = String(Math.floor(now / SECOND));
  const signatures = secrets.map(
    (secret) => `v1,${createHmac('sha256', secret).update(`${id}.${timestamp}.${body}`).digest('base64')}`,
  );
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': timestamp,
      'webhook-signature': signatures.join(' '),
    },
    body,
    redirect: 'manual',
    signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT), ...(stopping ? [stopping] : [])]),
  });
  await response.body?.cancel();
  return response.status;
}
