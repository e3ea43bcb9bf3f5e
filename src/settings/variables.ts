/** Every `MEMVEIL_*` variable, with its format and its default. */
import { z } from 'zod';
import { RERANKER_MODEL } from '../models/hub/catalog.js';
import { SetupError } from '../platform/errors.js';
import type { StoreName } from '../stores/store.js';
import { parseStoreUrl, type StoreUrl } from '../stores/urls.js';
import { MASTER_KEY_FORMAT, parseMasterKey } from '../vault/keys/master-key.js';

export type Environment = Readonly<Record<string, string | undefined>>;

function whole(min: number, max: number): z.ZodType<number, string> {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.string().regex(/^\d+$/, error).transform(Number).pipe(z.number().min(min, error).max(max, error));
}

function oneOf<const Values extends readonly [string, ...string[]]>(
  ...values: Values
): z.ZodType<Values[number], string> {
  return z.enum(values, `must be one of: ${values.join(', ')}`);
}

const HttpUrl = z.url({ protocol: /^https?$/, error: 'must be an http or https URL' });
const Flag = z.stringbool({ error: 'must be 1 or 0' });
const MasterKey = z
  .string()
  .refine((text) => parseMasterKey(text) !== undefined, `must be ${MASTER_KEY_FORMAT}`)
  .transform(parseMasterKey)
  .optional();

export const WebhookUrl = HttpUrl.refine(
  (url) => !/^https?:\/\/[^/?#]*@/i.test(url),
  'must have no user or password in it, because the signature proves the sender',
);

/** Anthropic's clients are given a URL without `/v1`, so a URL with no path gets it here. */
const UpstreamUrl = HttpUrl.refine(
  (url) => !/[?#]|^https?:\/\/[^/]*@/i.test(url),
  'must have no user, password or query in it',
).transform((url) => url.replace(/\/+$/, '').replace(/^https?:\/\/[^/]+$/i, '$&/v1'));

const WEBHOOK_SECRET = /^whsec_[A-Za-z\d+/]{32,86}={0,2}$/;

/** One secret, or several with spaces between them. */
export const WebhookSecrets = z
  .string()
  .transform((text) => text.trim().split(/\s+/))
  .refine(
    (secrets) => secrets.every((secret) => WEBHOOK_SECRET.test(secret)),
    'must be whsec_ followed by 24 to 64 random bytes in base64, as from "echo whsec_$(openssl rand -base64 32)"',
  )
  .transform((secrets) => secrets.map((secret) => Buffer.from(secret.replace('whsec_', ''), 'base64')));

function storeUrl(store: StoreName): z.ZodType<StoreUrl | undefined, string | undefined> {
  return z
    .string()
    .transform((text, { issues }) => {
      const parsed = parseStoreUrl(store, text);
      if ('url' in parsed) return parsed;
      issues.push({ code: 'custom', message: parsed.fault, input: undefined });
      return z.NEVER;
    })
    .optional();
}

export const Variables = z.object({
  MEMVEIL_HOST: z.string().default('127.0.0.1'),
  MEMVEIL_PORT: whole(0, 65535).default(7700),
  MEMVEIL_PUBLIC_URL: HttpUrl.transform((url) => new URL(url).href.replace(/\/+$/, '')).optional(),
  MEMVEIL_TLS_CERT_FILE: z.string().optional(),
  MEMVEIL_TLS_KEY_FILE: z.string().optional(),
  MEMVEIL_DATA_DIR: z.string().default('./memveil-data'),
  MEMVEIL_API_KEY: z
    .string()
    .regex(/^[!-~]+$/, 'must be printable ASCII with no spaces')
    .optional(),
  MEMVEIL_MASTER_KEY: MasterKey,
  MEMVEIL_NEXT_MASTER_KEY: MasterKey,
  MEMVEIL_KMS_ENDPOINT: HttpUrl.optional(),
  MEMVEIL_MASTER_KEY_FILE: z.string().optional(),
  MEMVEIL_JWT_ISSUER: z.string().optional(),
  MEMVEIL_JWT_AUDIENCE: z.string().optional(),
  MEMVEIL_JWT_JWKS_URL: HttpUrl.optional(),
  MEMVEIL_JWT_USER_CLAIM: z.string().default('user_id'),
  MEMVEIL_JWT_REQUIRE_USER: Flag.default(false),
  MEMVEIL_JWT_TENANT_CLAIM: z.string().optional(),
  MEMVEIL_JWT_SCOPE_CLAIM: z.string().default('scope,scp'),
  MEMVEIL_JWT_SCOPE_PREFIX: z.string().default(''),
  MEMVEIL_FAILED_SIGN_INS: whole(0, 1_000_000).default(60),
  MEMVEIL_MODEL_DIR: z.string().optional(),
  MEMVEIL_MODEL_HUB: HttpUrl.optional(),
  MEMVEIL_OFFLINE: Flag.default(false),
  MEMVEIL_TAGGER: z.string().default('auto'),
  MEMVEIL_RERANKER: oneOf('none', RERANKER_MODEL.name).default('none'),
  MEMVEIL_POLICY_FILE: z.string().optional(),
  MEMVEIL_EMBEDDER: oneOf('local', 'openai', 'bedrock', 'none').default('local'),
  MEMVEIL_EMBEDDER_URL: HttpUrl.optional(),
  MEMVEIL_EMBEDDER_MODEL: z.string().optional(),
  MEMVEIL_EMBEDDER_DIMENSIONS: whole(1, 16384).optional(),
  MEMVEIL_EMBEDDER_API_KEY: z.string().optional(),
  MEMVEIL_EMBEDDER_REQUESTS_PER_MINUTE: whole(1, 10_000_000).optional(),
  MEMVEIL_LLM_URL: HttpUrl.optional(),
  MEMVEIL_LLM_MODEL: z.string().optional(),
  MEMVEIL_LLM_API_KEY: z.string().optional(),
  MEMVEIL_LLM_TIMEOUT_SECONDS: whole(1, 600).default(60),
  MEMVEIL_UPSTREAM_URL: UpstreamUrl.optional(),
  MEMVEIL_UPSTREAM_API_KEY: z.string().optional(),
  MEMVEIL_ANTHROPIC_URL: UpstreamUrl.optional(),
  MEMVEIL_ANTHROPIC_API_KEY: z.string().optional(),
  MEMVEIL_WEBHOOK_URL: WebhookUrl.optional(),
  MEMVEIL_WEBHOOK_SECRET: WebhookSecrets.optional(),
  MEMVEIL_WEBHOOKS_FILE: z.string().optional(),
  MEMVEIL_LEDGER_URL: storeUrl('ledger'),
  MEMVEIL_KEYS_URL: storeUrl('keys'),
  MEMVEIL_GRAPH_URL: storeUrl('graph'),
  MEMVEIL_VECTOR_URL: storeUrl('vector'),
  MEMVEIL_CACHE_URL: storeUrl('cache'),
  // A write to an index must end within its lease.
  MEMVEIL_STORE_TIMEOUT_SECONDS: whole(1, 10).default(5),
  MEMVEIL_POSTGRES_CONNECTIONS: whole(1, 500).default(10),
  MEMVEIL_SWEEP_SECONDS: whole(0, 86_400).default(60),
  MEMVEIL_RATE_LIMIT: whole(0, 1_000_000).default(5000),
  MEMVEIL_CONCURRENCY: whole(0, 100_000).default(64),
  MEMVEIL_LOG_LEVEL: oneOf('debug', 'info', 'warn', 'error', 'silent').default('info'),
  MEMVEIL_METRICS_KEY: z
    .string()
    .regex(/^[!-~]{24,}$/, 'must be 24 or more printable ASCII characters with no spaces')
    .optional(),
  MEMVEIL_OTLP_URL: HttpUrl.optional(),
  MEMVEIL_TRACE_RATIO: z
    .string()
    .regex(/^(?:0?\.\d+|0|1(?:\.0+)?)$/, 'must be a number from 0 to 1')
    .transform(Number)
    .default(1),
});
export type Variables = z.infer<typeof Variables>;

/** Checks each variable by itself. An empty variable counts as unset. `names` lists all that are set, known or not. */
export function readVariables(environment: Environment): { variables: Variables; names: string[] } {
  const given = Object.entries(environment).flatMap(([name, value]) =>
    name.startsWith('MEMVEIL_') && value?.trim() ? [[name, value.trim()] as const] : [],
  );
  const { data: variables, error } = Variables.safeParse(Object.fromEntries(given));
  if (!variables) throw new SetupError(`${String(error.issues[0]?.path[0])} ${error.issues[0]?.message}.`);
  return { variables, names: given.map(([name]) => name) };
}
