import { randomBytes } from 'node:crypto';
import { expect, it } from 'vitest';
import type { WrappedKey } from '../../src/domain/brands.js';
import type { KeyKind } from '../../src/stores/keys/port.js';
import { filesIn, temporaryFolder } from '../support/files.js';
import { isEmbedded } from '../support/stack.js';
import { conformance, newSpace, storesWith } from './adapters.js';

const key = (kind: KeyKind, id: string, createdAt = 1) => ({
  kind,
  id,
  createdAt,
  master: 'local:1',
  wrapped: randomBytes(61) as WrappedKey,
});

conformance('keys', (open) => {
  it('lets the first of two keys with one name stand', async () => {
    const store = await open();
    const [first, second] = await Promise.all([
      store.add(key('tenant', 'acme')),
      store.add(key('tenant', 'acme')),
    ]);
    expect(second).toEqual(first);
    expect(await store.get({ kind: 'tenant', id: 'acme' })).toEqual(first);
    expect(await store.get({ kind: 'space', id: 'acme' })).toBeNull();
  });

  it('lists the keys of a kind, oldest first', async () => {
    const store = await open();
    for (const added of [key('signing', 'b', 2), key('signing', 'c', 1), key('space', 'a')])
      await store.add(added);
    expect((await store.list('signing')).map(({ id }) => id)).toEqual(['c', 'b']);
  });

  it('destroys one key, and is content to do so twice', async () => {
    const store = await open();
    const [doomed, kept] = [await store.add(key('space', 'a')), await store.add(key('space', 'b'))];
    expect([await store.destroy(doomed), await store.destroy(doomed)]).toEqual([true, true]);
    expect(await store.list('space')).toEqual([kept]);
  });

  it('takes new keys under the current master alone, and never writes a destroyed key back', async () => {
    const store = await open();
    const [a, b] = [await store.add(key('space', 'a')), await store.add(key('space', 'b'))];
    await store.masters.setCurrent('local:2');
    expect(await store.add(key('space', 'c'))).toBeNull();
    expect([await store.masters.inUse(), await store.masters.countOthers('local:2')]).toEqual([
      ['local:1', 'local:2'],
      2,
    ]);

    await store.destroy(b);
    const wrapping = { wrapped: key('space', 'a').wrapped, master: 'local:2' };
    expect([
      await store.replace(a, wrapping),
      await store.replace(a, wrapping),
      await store.replace(b, wrapping),
    ]).toEqual([true, false, false]);
    expect([await store.list('space'), await store.masters.listOthers('local:2', 9)]).toEqual([
      [{ ...a, ...wrapping }],
      [],
    ]);
  });

  it('numbers journal entries in order, also when they come at once', async () => {
    const { journal } = await open();
    const space = newSpace();
    await Promise.all(
      [1, 2, 3, 4].map((at) => journal.append({ kind: 'deletion', tenant: 'acme', space, ids: ['x'], at })),
    );
    expect((await journal.after(0, 10)).map(({ seq }) => seq)).toEqual([1, 2, 3, 4]);
    expect(await journal.after(2, 1)).toMatchObject([{ seq: 3, kind: 'deletion', space, ids: ['x'] }]);
  });
});

it.runIf(isEmbedded)(
  'no destroyed or replaced wrapping is left in any file, however the rows came and went',
  async () => {
    const folder = temporaryFolder();
    const { keys: store } = storesWith({ MEMVEIL_DATA_DIR: folder });
    await store.prepare('installation-1');
    const [standing, gone] = [[], []];
    for (let i = 0; i < 1500; i++) {
      standing.push(await store.add(key('space', newSpace())));
      const [chosen] = i > 500 ? standing.splice((i * 7919) % standing.length, 1) : [];
      if (!chosen) continue;
      gone.push(chosen.wrapped);
      // A key wrapped by KMS is longer.
      const wrapping = { wrapped: randomBytes(184) as WrappedKey, master: 'local:1' };
      if (i % 2) await store.destroy(chosen);
      else if (await store.replace(chosen, wrapping)) standing.push({ ...chosen, ...wrapping });
    }
    await store.scrub();
    const bytes = Buffer.concat([...filesIn(folder).values()]);
    expect([
      gone.filter((wrapped) => bytes.includes(wrapped)),
      standing.every(({ wrapped }) => bytes.includes(wrapped)),
    ]).toEqual([[], true]);
  },
);
