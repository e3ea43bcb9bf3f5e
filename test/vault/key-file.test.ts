import { randomBytes } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { createKeyFile, readKeyFile } from '../../src/vault/keys/key-file.js';
import { fileWith, temporaryFolder } from '../support/files.js';

const newKey = () => ({ secret: randomBytes(32) });

it('gives all who write at once the same key, never replaces it, and leaves no copy behind', async () => {
  const path = join(temporaryFolder(), 'keys', 'master.key');
  const keys = Array.from({ length: 8 }, newKey);
  const seen = await Promise.all(keys.map((key) => createKeyFile(path, key).then(() => readKeyFile(path))));
  await createKeyFile(path, newKey());

  const kept = readKeyFile(path);
  expect(keys).toContainEqual(kept);
  expect(seen).toEqual(keys.map(() => kept));
  expect([readdirSync(dirname(path)), statSync(path).mode & 0o777]).toEqual([['master.key'], 0o600]);
});

it('names the file that it cannot write', async () => {
  await expect(createKeyFile(join(fileWith(''), 'master.key'), newKey())).rejects.toThrow(
    /master\.key cannot be written/,
  );
});
