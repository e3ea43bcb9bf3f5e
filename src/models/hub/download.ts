import { createHash } from 'node:crypto';
import { constants, createReadStream, existsSync } from 'node:fs';
import { mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { SetupError } from '../../platform/errors.js';
import { SECOND } from '../../platform/time.js';

/** A download has no overall deadline. It fails only if no bytes arrive for this long. */
const STALL_LIMIT = 30 * SECOND;

export interface Download {
  url: string;
  token: string | undefined;
  path: string;
  sha256: string;
  signal: AbortSignal;
  onBytes: (done: number, total: number | undefined) => void;
}

/** Downloads a file, resuming any earlier attempt. The file gets its final name only after its hash matches. */
export async function download(request: Download): Promise<void> {
  const { path, sha256, signal } = request;
  const partial = `${path}.partial`;
  await mkdir(dirname(path), { recursive: true });
  try {
    for (let isComplete = false; !isComplete;) {
      const before = await sizeOf(partial);
      isComplete = await fetchFrom(before, partial, request).then(
        () => true,
        async (error: unknown) => {
          if (signal.aborted || (await sizeOf(partial)) <= before) throw error;
          return false;
        },
      );
    }
    const hash = createHash('sha256');
    await pipeline(createReadStream(partial), hash);
    if (hash.digest('hex') === sha256) return await rename(partial, path);
  } catch (error) {
    // Another process may have finished it.
    if (existsSync(path)) return;
    throw error;
  }
  await rm(partial, { force: true });
  throw new SetupError('a downloaded file has the wrong checksum');
}

async function sizeOf(path: string): Promise<number> {
  return existsSync(path) ? (await stat(path)).size : 0;
}

/** Writes at explicit offsets, so two processes can fill the same file. */
async function fetchFrom(
  offset: number,
  partial: string,
  { url, token, signal, onBytes }: Download,
): Promise<void> {
  const { EnvHttpProxyAgent, fetch } = await import('undici');
  const dispatcher = new EnvHttpProxyAgent({ headersTimeout: STALL_LIMIT, bodyTimeout: STALL_LIMIT });
  try {
    // `fetch` drops the bearer token on a redirect to another host.
    const headers = {
      'accept-encoding': 'identity',
      ...(offset > 0 && { range: `bytes=${offset}-` }),
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const response = await fetch(url, { headers, signal, dispatcher });
    // The partial file is already complete.
    if (response.status === 416) return;
    if (!response.ok || !response.body)
      throw new SetupError(`the model hub answered HTTP ${response.status}`);

    let done = response.status === 206 ? offset : 0;
    const length = Number(response.headers.get('content-length'));
    const total = length > 0 ? done + length : undefined;
    const file = await open(partial, constants.O_WRONLY | constants.O_CREAT);
    try {
      for await (const bytes of response.body as AsyncIterable<Uint8Array>) {
        await file.write(bytes, 0, bytes.length, done);
        onBytes((done += bytes.length), total);
      }
      await file.sync();
    } finally {
      await file.close();
    }
    if (total === undefined) onBytes(done, done);
  } finally {
    await dispatcher.destroy();
  }
}
