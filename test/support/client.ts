import { expect } from 'vitest';

export const ROOT_KEY = 'root-key-for-tests-0123456789';

export interface Sent {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string | Buffer;
}

type Transport = (
  request: Sent,
) => Promise<{ status: number; headers: Record<string, unknown>; text: string }>;

/** Calls the API as one credential. The named helpers expect success, and speak for the user "anna" unless told otherwise. */
export function clientOver(transport: Transport, key: string | null = ROOT_KEY) {
  async function call(method: string, url: string, body?: unknown, headers: Record<string, string> = {}) {
    const response = await transport({
      method,
      url,
      headers: {
        ...(key && { authorization: `Bearer ${key}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    return { ...response, body: bodyOf(response.text, String(response.headers['content-type'])) };
  }

  async function ok(method: string, url: string, body?: object) {
    const response = await call(method, url, body);
    expect(response.status, response.text).toBeLessThan(300);
    return response.body;
  }
  const post = (url: string, body: object) => ok('POST', url, { userId: 'anna', ...body });
  const withQuery = (url: string, query: object) =>
    `${url}?${new URLSearchParams({ userId: 'anna', ...query }).toString()}`;

  return {
    call,
    ok,
    post,
    as: (other: string | null) => clientOver(transport, other),
    withKey: async (grant: object) =>
      clientOver(transport, (await ok('POST', '/keys', { agent: 'agent', ...grant })).key),
    remember: async (text: string, rest = {}) => (await post('/memories', { text, ...rest })).memories[0],
    state: async (fact: object, rest = {}) => (await post('/facts', { facts: [fact], ...rest })).facts[0],
    recall: (query: string, rest = {}) => post('/recall', { query, ...rest }),
    history: async (query: string, rest = {}) =>
      (await post('/recall', { query, intent: 'historical_context', ...rest })).memories.map(
        ({ text }) => text,
      ),
    list: async (url: string, query = {}) => (await ok('GET', withQuery(url, query))).items,
    remove: (url: string, query = {}) => ok('DELETE', withQuery(url, query)),
    export: (query = {}) => ok('GET', withQuery('/export', query)),
    search: (value: string, rest = {}) => ok('POST', '/people/search', { value, ...rest }),
    correct: (id: string, text: string, rest = {}) =>
      ok('PATCH', `/memories/${id}`, { userId: 'anna', text, ...rest }),
    mask: async (text: string, rest = {}) => (await post('/mask', { text, ...rest })).text,
    unmask: async (text: string, rest = {}) => (await post('/unmask', { text, ...rest })).text,
  };
}

function bodyOf(text: string, type: string) {
  if (type.includes('ndjson')) return text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  return type.includes('json') ? JSON.parse(text) : text || undefined;
}
