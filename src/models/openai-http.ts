/** Calls an OpenAI-compatible server. The body of an error is not read: it may quote the input. */
export async function postJson(
  { url, apiKey }: { url: string; apiKey: string | undefined },
  path: string,
  body: object,
  signal: AbortSignal,
): Promise<{ status: number; reply: unknown; retryAfterSeconds?: number }> {
  const response = await fetch(`${url.replace(/\/+$/, '')}/${path}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
    body: JSON.stringify(body),
    // A redirect would send the text somewhere that the operator did not name.
    redirect: 'error',
    signal,
  });
  if (response.ok) return { status: response.status, reply: await response.json() };
  await response.body?.cancel();
  const retryAfterSeconds = Number(response.headers.get('retry-after') ?? NaN);
  return { status: response.status, reply: undefined, ...(retryAfterSeconds >= 0 && { retryAfterSeconds }) };
}
