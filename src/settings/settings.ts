import { join, resolve } from 'node:path';
import type { AuthSettings } from '../auth/authenticate.js';
import type { ModelSettings } from '../models/models.js';
import { SetupError } from '../platform/errors.js';
import type { Policies } from '../policy/policy.js';
import type { Upstreams } from '../proxy/upstream.js';
import type { StoreSettings } from '../stores/stores.js';
import type { StoreUrl } from '../stores/urls.js';
import type { TelemetrySettings } from '../telemetry/telemetry.js';
import type { MasterSettings } from '../vault/keys/masters.js';
import type { Endpoint } from '../webhooks/endpoints.js';
import { modelsOf } from './models.js';
import { readPolicies } from './policy-file.js';
import type { TlsFiles } from './tls.js';
import { readVariables, Variables, type Environment } from './variables.js';
import { webhooksOf } from './webhooks.js';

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
  /** The policies at start-up. `App.reloadPolicies` does not change this field. */
  policies: Policies;
  upstreams: Upstreams;
  webhooks: readonly Endpoint[];
  telemetry: TelemetrySettings;
  sweepSeconds: number;
  rateLimit: number;
  /** How many wrong credentials one address may send in a minute. */
  failedSignIns: number;
  concurrency: number;
  logLevel: 'debug' | 'info' | 'warn' | 'error' | 'silent';
  /** `MEMVEIL_*` variables that are not settings. They are probably typing mistakes. */
  unknown: string[];
}

export const SETTING_NAMES: readonly string[] = Object.keys(Variables.shape);

/** Reads the settings from the environment. An error names the variable, and never quotes its value. */
export function readSettings(environment: Environment): Settings {
  const { variables, names } = readVariables(environment);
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
    models: modelsOf(variables, environment),
    policyFile: variables.MEMVEIL_POLICY_FILE,
    policies: readPolicies(variables.MEMVEIL_POLICY_FILE),
    upstreams: upstreamsOf(variables),
    webhooks: webhooksOf(variables),
    telemetry: telemetryOf(variables),
    sweepSeconds: variables.MEMVEIL_SWEEP_SECONDS,
    rateLimit: variables.MEMVEIL_RATE_LIMIT,
    failedSignIns: variables.MEMVEIL_FAILED_SIGN_INS,
    concurrency: variables.MEMVEIL_CONCURRENCY,
    logLevel: variables.MEMVEIL_LOG_LEVEL,
    unknown: names.filter((name) => !SETTING_NAMES.includes(name)),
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

function upstreamsOf(variables: Variables): Upstreams {
  const { MEMVEIL_UPSTREAM_URL: openai, MEMVEIL_ANTHROPIC_URL: anthropic } = variables;
  return {
    ...(openai && {
      openai: { provider: 'openai', url: openai, apiKey: variables.MEMVEIL_UPSTREAM_API_KEY },
    }),
    ...(anthropic && {
      anthropic: { provider: 'anthropic', url: anthropic, apiKey: variables.MEMVEIL_ANTHROPIC_API_KEY },
    }),
  };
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
  // Only the default file is ever created. If a named file is missing, a new key would hide an unmounted secret.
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
      'With {tenantid} in MEMVEIL_JWT_ISSUER, set MEMVEIL_JWT_TENANT_CLAIM=tid, or all organisations would share one tenant.',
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

function telemetryOf(variables: Variables): TelemetrySettings {
  const {
    MEMVEIL_METRICS_KEY: metricsKey,
    MEMVEIL_OTLP_URL: collector,
    MEMVEIL_TRACE_RATIO: ratio,
  } = variables;
  if (metricsKey && metricsKey === variables.MEMVEIL_API_KEY)
    throw new SetupError(
      'MEMVEIL_METRICS_KEY must differ from MEMVEIL_API_KEY, so that the metrics scraper does not get the root key.',
    );
  if (!collector) return { metricsKey, traces: undefined };
  const url = new URL(collector);
  url.pathname = url.pathname.replace(/(?:\/v1\/traces)?\/?$/, '/v1/traces');
  return { metricsKey, traces: { url: url.href, ratio } };
}
