import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { temporaryFolder } from '../support/files.js';
import { embeddingServer } from '../support/loopback.js';
import { eventually, runCommand, startServer } from '../support/process.js';

/** A file system of four megabytes that only a holder process, and whoever joins it, can see. Null where Linux gives none. */
async function smallDisk() {
  const folder = temporaryFolder();
  const script = 'mount -t tmpfs -o size=4m tmpfs "$0" && echo mounted && read _';
  const holder = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, folder]);
  onTestFinished(() => void holder.kill());
  const mounted = await Promise.race([
    once(holder.stdout, 'data').then(() => true),
    once(holder, 'close').then(
      () => false,
      () => false,
    ),
  ]);
  const inside = ['nsenter', `--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials'];
  return mounted ? { folder, inside, fromOutside: `/proc/${holder.pid}/root${folder}` } : null;
}

it('a full disk is a clear error, and all that was acknowledged is whole afterwards', async (context) => {
  const disk = await smallDisk();
  context.skip(disk === null, 'needs a mount namespace');
  const environment = {
    ...(await embeddingServer()).environment,
    MEMVEIL_DATA_DIR: join(disk.folder, 'data'),
  };
  const ballast = join(disk.fromOutside, 'ballast');
  writeFileSync(ballast, Buffer.alloc(2.5 * 2 ** 20));
  const server = await startServer(environment, disk.inside);
  await server.remember('Write to me@example.org', { userId: 'ben' });

  const acknowledged = [];
  const write = () =>
    server.call('POST', '/memories', {
      userId: 'anna',
      text: `Entry ${acknowledged.length} about the router`,
    });
  let reply;
  while ((reply = await write()).status === 201) acknowledged.push(reply.body.memories[0].id);
  expect([acknowledged.length > 0, reply.body]).toMatchObject([
    true,
    { status: 507, detail: expect.stringMatching(/disk .* is full. Free some space/) },
  ]);
  expect(await server.list('/memories')).toHaveLength(acknowledged.length);
  const ready = await server.call('GET', '/readyz');
  expect([ready.status, ready.body.parts[0].fix]).toEqual([503, expect.stringContaining('is full')]);
  const backup = await runCommand(
    ['backup', '--data', join(disk.folder, 'copy.db')],
    environment,
    disk.inside,
  );
  expect([backup.code, backup.stderr]).toEqual([
    1,
    expect.stringMatching(/^memveil: .*disk .*full[^\n]*\n$/),
  ]);
  await server.stop('SIGKILL');

  rmSync(ballast);
  const again = await startServer(environment, disk.inside);
  expect((await again.list('/memories')).map(({ id }) => id)).toEqual(acknowledged);
  await eventually(async () =>
    expect((await again.post('/erasures', { userId: 'ben' })).status).toBe('completed'),
  );
  expect((await runCommand(['audit', 'verify'], environment, disk.inside)).code).toBe(0);
});
