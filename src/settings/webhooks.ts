import { z } from 'zod';
import { Name } from '../contract/common.js';
import { SetupError } from '../platform/errors.js';
import { WEBHOOK_EVENTS, type Endpoint } from '../webhooks/endpoints.js';
import { WebhookSecrets, WebhookUrl, type Variables } from './variables.js';
import { readYamlFile } from './yaml-file.js';

const WebhooksFile = z.array(
  z.strictObject({
    url: WebhookUrl,
    secret: WebhookSecrets,
    events: z.array(z.enum(WEBHOOK_EVENTS)).min(1, 'must not be empty').optional(),
    tenant: Name.optional(),
    agent: Name.optional(),
  }),
);

/** The endpoint of the two variables, which gets every event, and those of the file. */
export function webhooksOf(variables: Variables): Endpoint[] {
  const { MEMVEIL_WEBHOOK_URL: url, MEMVEIL_WEBHOOK_SECRET: secret, MEMVEIL_WEBHOOKS_FILE: file } = variables;
  if (!url !== !secret)
    throw new SetupError('To send webhooks, set both MEMVEIL_WEBHOOK_URL and MEMVEIL_WEBHOOK_SECRET.');
  const entries: z.infer<typeof WebhooksFile> = [
    ...(url && secret ? [{ url, secret }] : []),
    ...(file ? readYamlFile(file, 'MEMVEIL_WEBHOOKS_FILE', WebhooksFile, (listed) => listed) : []),
  ];
  if (new Set(entries.map((entry) => entry.url)).size < entries.length)
    throw new SetupError('Two webhook endpoints have the same URL. Give each its own path or query.');
  return entries.map(({ secret: secrets, events = WEBHOOK_EVENTS, tenant, agent, ...entry }) => ({
    ...entry,
    secrets,
    events,
    tenant,
    agent,
  }));
}
