import type { StoreName } from './store.js';

export type ServiceName = 'postgres' | 'neo4j' | 'qdrant' | 's3vectors' | 'redis';

interface UrlForm {
  service: ServiceName;
  schemes: readonly string[];
  example: string;
  /** Matches the host with the path. */
  place: RegExp;
  /** The allowed query options, each with its pattern. Omitted if the driver parses its own options. */
  options?: Readonly<Record<string, RegExp>>;
}

const FLAG = /^(?:true|false)$/;
const METRIC = /^(?:cosine|euclidean)$/;

const POSTGRES: UrlForm = {
  service: 'postgres',
  schemes: ['postgres', 'postgresql'],
  example: 'postgres://user:password@host:5432/database',
  place: /^[^/]*\/[^/]+$/,
};

const FORMS: Readonly<Record<StoreName, readonly UrlForm[]>> = {
  ledger: [POSTGRES],
  keys: [POSTGRES],
  graph: [
    {
      service: 'neo4j',
      schemes: ['neo4j', 'neo4j+s', 'neo4j+ssc', 'bolt', 'bolt+s', 'bolt+ssc'],
      example: 'neo4j://user:password@host:7687',
      place: /^[^/]+(?:\/[\w.-]*)?$/,
      // The prefix becomes part of each label, and Cypher cannot take a label as a parameter.
      options: { prefix: /^[A-Za-z][A-Za-z\d]{0,39}$/ },
    },
  ],
  vector: [
    {
      service: 'qdrant',
      schemes: ['http', 'https', 'qdrant'],
      example: 'https://:api-key@host:6333',
      place: /^[^/]+/,
      options: { collection: /^[\w-]{1,200}$/, metric: METRIC },
    },
    {
      service: 's3vectors',
      schemes: ['s3vectors'],
      example: 's3vectors://bucket/index',
      // An index's name has at most 63 characters, of which a tenant's suffix takes 17.
      place: /^[a-z\d][a-z\d-]{1,61}[a-z\d]\/[a-z\d][a-z\d.-]{1,44}[a-z\d]$/,
      options: { region: /^[a-z\d-]+$/, endpoint: /^https?:\/\/\S+$/, indexPerTenant: FLAG, metric: METRIC },
    },
  ],
  cache: [
    {
      service: 'redis',
      schemes: ['redis', 'rediss'],
      example: 'redis://:password@host:6379',
      place: /^[^/]+(?:\/\d*)?$/,
      options: { prefix: /^[\w:.-]{1,100}$/, cluster: FLAG },
    },
  ],
};

export interface StoreUrl {
  service: ServiceName;
  url: URL;
}

/** Reads a store's URL, or says what is wrong with it without quoting any of it. */
export function parseStoreUrl(store: StoreName, text: string): StoreUrl | { fault: string } {
  const forms = FORMS[store];
  const form = forms.find(({ schemes }) => schemes.includes(text.split('://')[0] ?? ''));
  if (!form) return { fault: `must be a URL like ${forms.map(({ example }) => example).join(' or ')}` };

  const url = URL.canParse(text) ? new URL(text) : undefined;
  // A password with a bare "/", "?" or "#" would be taken for a part of the URL that may be printed.
  if (!url || /[@#]/.test(url.pathname + url.search + url.hash) || !isDecodable(url.username + url.password))
    return { fault: `must be a URL like ${form.example}, with special characters percent-encoded` };
  if (!form.place.test(url.host + url.pathname)) return { fault: `must be a URL like ${form.example}` };

  const { service, options } = form;
  for (const [name, value] of options ? url.searchParams : []) {
    const pattern = options && Object.hasOwn(options, name) ? options[name] : undefined;
    if (!pattern) return { fault: `takes only these options: ${Object.keys(options ?? {}).join(', ')}` };
    if (!pattern.test(value)) return { fault: `has a "${name}" that does not match ${pattern.source}` };
  }
  return { service, url };
}

function isDecodable(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}
