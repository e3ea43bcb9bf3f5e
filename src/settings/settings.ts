import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { AuthSettings } from '../auth/authenticate.js';
import { TITAN } from '../models/bedrock-embedder.js';
import {
  BERT_NER,
  EMBEDDING_MODELS,
  ENCODER,
  RERANKER_MODEL,
  taggerInFolder,
} from '../models/hub/catalog.js';
import type { EmbedderChoice, ModelSettings } from '../models/models.js';
import { SetupError } from '../platform/errors.js';
import type { Policies } from '../policy/policy.js';
import type { StoreName } from '../stores/store.js';
import type { StoreSettings } from '../stores/stores.js';
import { parseStoreUrl, type StoreUrl } from '../stores/urls.js';
import type { TelemetrySettings } from '../telemetry/telemetry.js';
import { MASTER_KEY_FORMAT, parseMasterKey } from '../vault/keys/master-key.js';
import type { MasterSettings } from '../vault/keys/masters.js';
import { readPolicies } from './policy-file.js';
import type { TlsFiles } from './tls.js';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Settings {
  host: string;
  port: number;
  publicUrl: string | undefined;
  tls: TlsFiles | undefined;
  stores: StoreSettings;
  masters: MasterSettings;
  auth: AuthSettings;
  models: ModelSettings;
  policyFile: string | undefined;
  /** As they were at the start. */
  policies: Policies;
  telemetry: TelemetrySettings;
  sweepSeconds: number;
  rateLimit: number;
  /** From one address, in a minute. */
  failedSignIns: number;
  concurrency: number;
  logLevel: 'debug' | 'info' | 'warn' | 'error' | 'silent';
  /** Variables that look like ours and are not: probably typing mistakes. */
  unknown: string[];
}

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

const Variables = z.object({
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
type Variables = z.infer<typeof Variables>;

export const SETTING_NAMES: readonly string[] = Object.keys(Variables.shape);

/** Reads the settings, or throws one line that names the variable and never its value. An empty one counts as unset. */
export function readSettings(environment: Environment): Settings {
  const given = Object.entries(environment).flatMap(([name, value]) =>
    name.startsWith('MEMVEIL_') && value?.trim() ? [[name, value.trim()] as const] : [],
  );
  const { data: variables, error } = Variables.safeParse(Object.fromEntries(given));
  if (!variables) throw new SetupError(`${String(error.issues[0]?.path[0])} ${error.issues[0]?.message}.`);

  const dataDir = resolve(variables.MEMVEIL_DATA_DIR);
  return {
    host: variables.MEMVEIL_HOST,
    port: variables.MEMVEIL_PORT,
    publicUrl: variables.MEMVEIL_PUBLIC_URL,
    tls: tlsOf(variables),
    stores: storesOf(variables, dataDir),
    masters: {
      current: masterKeyOf(variables, dataDir),
      next: variables.MEMVEIL_NEXT_MASTER_KEY,
      kms: { endpoint: variables.MEMVEIL_KMS_ENDPOINT },
    },
    auth: { rootKey: variables.MEMVEIL_API_KEY, jwt: jwtOf(variables) },
    models: {
      hub: hubOf(variables, environment),
      embedder: embedderOf(variables),
      tagger: taggerOf(variables.MEMVEIL_TAGGER),
      reranker: variables.MEMVEIL_RERANKER === 'none' ? null : RERANKER_MODEL,
      llm: llmOf(variables),
    },
    policyFile: variables.MEMVEIL_POLICY_FILE,
    policies: readPolicies(variables.MEMVEIL_POLICY_FILE),
    telemetry: telemetryOf(variables),
    sweepSeconds: variables.MEMVEIL_SWEEP_SECONDS,
    rateLimit: variables.MEMVEIL_RATE_LIMIT,
    failedSignIns: variables.MEMVEIL_FAILED_SIGN_INS,
    concurrency: variables.MEMVEIL_CONCURRENCY,
    logLevel: variables.MEMVEIL_LOG_LEVEL,
    unknown: given.map(([name]) => name).filter((name) => !SETTING_NAMES.includes(name)),
  };
}

function tlsOf({
  MEMVEIL_TLS_CERT_FILE: certFile,
  MEMVEIL_TLS_KEY_FILE: keyFile,
}: Variables): TlsFiles | undefined {
  if (certFile && keyFile) return { certFile, keyFile };
  if (certFile ?? keyFile)
    throw new SetupError('To serve HTTPS, set both MEMVEIL_TLS_CERT_FILE and MEMVEIL_TLS_KEY_FILE.');
  return undefined;
}

function storesOf(variables: Variables, dataDir: string): StoreSettings {
  const { MEMVEIL_LEDGER_URL: ledger, MEMVEIL_KEYS_URL: keys } = variables;
  const databaseIn = ({ url }: StoreUrl): string =>
    [url.hostname, url.port || '5432', url.pathname, url.searchParams.get('host')].join(' ');
  if (ledger && keys && databaseIn(ledger) === databaseIn(keys)) {
    throw new SetupError(
      'MEMVEIL_KEYS_URL must name another database than MEMVEIL_LEDGER_URL, so that a backup of the data holds no keys.',
    );
  }
  return {
    dataDir,
    urls: {
      ledger,
      keys,
      graph: variables.MEMVEIL_GRAPH_URL,
      vector: variables.MEMVEIL_VECTOR_URL,
      cache: variables.MEMVEIL_CACHE_URL,
    },
    deadline: variables.MEMVEIL_STORE_TIMEOUT_SECONDS * 1000,
    connections: variables.MEMVEIL_POSTGRES_CONNECTIONS,
  };
}

function masterKeyOf(
  { MEMVEIL_MASTER_KEY: key, MEMVEIL_MASTER_KEY_FILE: file }: Variables,
  dataDir: string,
): MasterSettings['current'] {
  if (key && file) throw new SetupError('Set MEMVEIL_MASTER_KEY or MEMVEIL_MASTER_KEY_FILE, not both.');
  // A named file that is missing is a secret that was not mounted: making another key would hide that.
  return key ?? { file: resolve(file ?? join(dataDir, 'keys', 'master.key')), isDefault: file === undefined };
}

function jwtOf(variables: Variables): AuthSettings['jwt'] {
  const {
    MEMVEIL_JWT_ISSUER: issuer,
    MEMVEIL_JWT_AUDIENCE: audience,
    MEMVEIL_JWT_JWKS_URL: jwksUrl,
  } = variables;
  if (issuer?.includes('{tenantid}') && variables.MEMVEIL_JWT_TENANT_CLAIM !== 'tid')
    throw new SetupError(
      'With {tenantid} in MEMVEIL_JWT_ISSUER, set MEMVEIL_JWT_TENANT_CLAIM=tid, or all organisations share one tenant.',
    );
  if (issuer && audience && jwksUrl) {
    return {
      issuer,
      audiences: audience.split(/\s*,\s*/),
      jwksUrl,
      userClaim: variables.MEMVEIL_JWT_USER_CLAIM,
      requireUser: variables.MEMVEIL_JWT_REQUIRE_USER,
      tenantClaim: variables.MEMVEIL_JWT_TENANT_CLAIM,
      scopeClaims: variables.MEMVEIL_JWT_SCOPE_CLAIM.split(/\s*,\s*/),
      scopePrefix: variables.MEMVEIL_JWT_SCOPE_PREFIX,
    };
  }
  if (issuer ?? audience ?? jwksUrl) {
    throw new SetupError(
      'To accept JWTs, set all of MEMVEIL_JWT_ISSUER, MEMVEIL_JWT_AUDIENCE and MEMVEIL_JWT_JWKS_URL.',
    );
  }
  return undefined;
}

/** It also reads the variables that Hugging Face's own clients do. */
function hubOf(variables: Variables, environment: Environment): ModelSettings['hub'] {
  const [endpoint, token] = ['HF_ENDPOINT', 'HF_TOKEN'].map((name) => environment[name]?.trim() || undefined);
  return {
    modelDir: resolve(variables.MEMVEIL_MODEL_DIR ?? join(cacheFolder(environment), 'memveil', 'models')),
    hubUrl: variables.MEMVEIL_MODEL_HUB ?? endpoint ?? 'https://huggingface.co',
    token,
    offline: variables.MEMVEIL_OFFLINE,
  };
}

function embedderOf(variables: Variables): EmbedderChoice {
  const {
    MEMVEIL_EMBEDDER: kind,
    MEMVEIL_EMBEDDER_URL: url,
    MEMVEIL_EMBEDDER_MODEL: name,
    MEMVEIL_EMBEDDER_DIMENSIONS: dimensions,
    MEMVEIL_EMBEDDER_REQUESTS_PER_MINUTE: requestsPerMinute,
  } = variables;
  if (kind === 'none') return { kind };
  if (kind === 'bedrock') {
    const size = TITAN.sizes.find((allowed) => allowed === (dimensions ?? allowed));
    if (!size)
      throw new SetupError(
        `MEMVEIL_EMBEDDER_DIMENSIONS must be one of ${TITAN.sizes.join(', ')} for Bedrock.`,
      );
    return { kind, model: name ?? TITAN.model, dimensions: size, endpoint: url, requestsPerMinute };
  }
  if (kind === 'openai') {
    if (!url)
      throw new SetupError(
        'MEMVEIL_EMBEDDER=openai needs MEMVEIL_EMBEDDER_URL, such as https://api.openai.com/v1.',
      );
    return {
      kind,
      url,
      model: name ?? 'text-embedding-3-small',
      dimensions,
      apiKey: variables.MEMVEIL_EMBEDDER_API_KEY,
      requestsPerMinute,
    };
  }

  if (url)
    throw new SetupError(
      'MEMVEIL_EMBEDDER_URL is set, but the embedder is local. Set MEMVEIL_EMBEDDER=openai to use it.',
    );
  const model = EMBEDDING_MODELS.find((known) => known.name === (name ?? ENCODER.name));
  if (!model) {
    throw new SetupError(
      `MEMVEIL_EMBEDDER_MODEL must be one of: ${EMBEDDING_MODELS.map((known) => known.name).join(', ')}.`,
    );
  }
  if ((dimensions ?? model.dimensions) !== model.dimensions) {
    throw new SetupError(`MEMVEIL_EMBEDDER_DIMENSIONS must be ${model.dimensions} for this model, or unset.`);
  }
  return { kind, model: name === undefined ? undefined : model };
}

function llmOf(variables: Variables): ModelSettings['llm'] {
  const { MEMVEIL_LLM_URL: url, MEMVEIL_LLM_MODEL: model, MEMVEIL_LLM_API_KEY: apiKey } = variables;
  if (url && model) return { url, model, apiKey, timeoutMs: variables.MEMVEIL_LLM_TIMEOUT_SECONDS * 1000 };
  if (url ?? model) throw new SetupError('To use an LLM, set both MEMVEIL_LLM_URL and MEMVEIL_LLM_MODEL.');
  return null;
}

function taggerOf(choice: string): ModelSettings['tagger'] {
  if (choice === 'none') return null;
  if (choice === 'auto') return choice;
  if (choice === BERT_NER.name) return BERT_NER;
  if (existsSync(choice)) return taggerInFolder(resolve(choice));
  throw new SetupError(
    `MEMVEIL_TAGGER must be auto, none, ${BERT_NER.name}, or a folder that holds a model.`,
  );
}

function telemetryOf(variables: Variables): TelemetrySettings {
  const {
    MEMVEIL_METRICS_KEY: metricsKey,
    MEMVEIL_OTLP_URL: collector,
    MEMVEIL_TRACE_RATIO: ratio,
  } = variables;
  if (metricsKey && metricsKey === variables.MEMVEIL_API_KEY)
    throw new SetupError(
      'MEMVEIL_METRICS_KEY must differ from MEMVEIL_API_KEY, or the scraper holds the root key.',
    );
  if (!collector) return { metricsKey, traces: undefined };
  const url = new URL(collector);
  url.pathname = url.pathname.replace(/(?:\/v1\/traces)?\/?$/, '/v1/traces');
  return { metricsKey, traces: { url: url.href, ratio } };
}

function cacheFolder({ XDG_CACHE_HOME, LOCALAPPDATA }: Environment): string {
  if (XDG_CACHE_HOME) return XDG_CACHE_HOME;
  if (process.platform === 'win32' && LOCALAPPDATA) return LOCALAPPDATA;
  return join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}
