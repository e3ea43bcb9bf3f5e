import { createHash, randomUUID } from 'node:crypto';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { SetupError } from '../../domain/errors.js';
import { SECOND } from '../../domain/time.js';

/** A download may take as long as it likes, so long as bytes keep coming. */
const STALL_LIMIT = 30 * SECOND;

export interface Download {
  url: string;
  path: string;
  sha256: string;
  signal: AbortSignal;
  onBytes: (done: number, total: number | undefined) => void;
}

/** Fetches a file. It appears under its name only when it is whole and has the expected hash. */
export async function download({ url, path, sha256, signal, onBytes }: Download): Promise<void> {
  const stalled = new AbortController();
  const watchdog = setTimeout(
    () => stalled.abort(new SetupError('the model hub stopped answering')),
    STALL_LIMIT,
  );
  try {
    const response = await fetch(url, { signal: AbortSignal.any([signal, stalled.signal]) });
    if (!response.ok || !response.body)
      throw new SetupError(`the model hub answered HTTP ${response.status}`);
    const body = response.body as AsyncIterable<Uint8Array>;
    const compressed = response.headers.has('content-encoding');
    const total = compressed ? undefined : Number(response.headers.get('content-length')) || undefined;

    await writeModelFile(path, async (write) => {
      const hash = createHash('sha256');
      let done = 0;
      for await (const bytes of body) {
        watchdog.refresh();
        hash.update(bytes);
        await write(bytes);
        onBytes((done += bytes.length), total);
      }
      if (hash.digest('hex') !== sha256) throw new SetupError('a downloaded file has the wrong checksum');
      if (total === undefined) onBytes(done, done);
    });
  } finally {
    clearTimeout(watchdog);
  }
}

/** Neither a crash nor a second process leaves half a file. Models are public, so other accounts may read it. */
export async function writeModelFile(
  path: string,
  fill: (write: (bytes: Uint8Array) => Promise<void>) => Promise<void>,
): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const partial = `${path}.${randomUUID()}.partial`;
  const file = await open(partial, 'w');
  try {
    await fill((bytes) => file.writeFile(bytes));
    await file.sync();
    await file.close();
    await rename(partial, path);
  } finally {
    await file.close();
    await rm(partial, { force: true });
  }
}
