import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { MemveilError } from '../../src/client/index.js';
import { openMemveil } from '../../src/embedded.js';
import { temporaryFolder } from '../support/files.js';

const settings = { MEMVEIL_EMBEDDER: 'none', MEMVEIL_TAGGER: 'none' };

it('has the interface of the client, with its checks and errors, and keeps what it stored', async () => {
  const dataDir = temporaryFolder();
  const first = await openMemveil({ dataDir, settings, agent: 'helper' });
  const writing = first.remember({ userId: 'anna', text: 'I live in Lyon, write to me@example.org' });
  await expect(first.recall({ userId: 'anna', query: '' })).rejects.toBeInstanceOf(MemveilError);
  await first.close();
  expect((await writing).memories).toMatchObject([
    { text: 'I live in Lyon, write to [EMAIL_1]', agent: 'helper' },
  ]);
  await expect(first.recall({ userId: 'anna', query: 'Lyon' })).rejects.toThrow(/closed/);

  const memveil = await openMemveil({ dataDir, settings });
  onTestFinished(() => memveil.close());
  const reader = memveil.as((await memveil.keys.create({ agent: 'reader', scopes: ['memory:read'] })).key);
  expect((await reader.recall({ userId: 'anna', query: 'Where do I live?' })).facts).toMatchObject([
    { value: 'Lyon' },
  ]);
  await expect(reader.erase({ userId: 'anna' })).rejects.toMatchObject({ code: 'forbidden' });
  expect((await memveil.erase({ userId: 'anna' })).receipt.keyDestroyed).toBe(true);
});

it('opens no port, and lets the process end once it is closed', async () => {
  const program = `
    import { openMemveil } from 'memveil/embedded';
    const memveil = await openMemveil();
    await memveil.remember({ userId: 'anna', text: 'Some words' });
    console.log(process.getActiveResourcesInfo().includes('TCPServerWrap'));
    await memveil.close();`;
  const env = { ...settings, MEMVEIL_DATA_DIR: temporaryFolder() };
  expect(
    await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program], { env }),
  ).toEqual({ stdout: 'false\n', stderr: '' });
});
