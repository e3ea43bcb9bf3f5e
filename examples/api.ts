/** The least that calls memveil. Both examples need MEMVEIL_API_KEY, with `admin`, to make their agents' keys. */
const url = process.env['MEMVEIL_URL'] ?? 'http://127.0.0.1:7700';

export type Call = <Reply>(path: string, body?: object) => Promise<Reply>;

export function callerWith(key = process.env['MEMVEIL_API_KEY']): Call {
  return async <Reply>(path: string, body?: object) => {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    const response = await fetch(
      url + path,
      body ? { method: 'POST', headers, body: JSON.stringify(body) } : { headers },
    );
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()) as Reply;
  };
}

export async function keyFor(agent: string, teams = {}): Promise<string> {
  return (
    await callerWith()<{ key: string }>('/keys', { agent, scopes: ['memory:read', 'memory:write'], teams })
  ).key;
}
