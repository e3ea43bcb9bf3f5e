import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { systemCaller } from '../../src/auth/permissions.js';
import { applyRetention, deleteEverywhere } from '../../src/forget/deletion/delete-everywhere.js';
import { finishRestore } from '../../src/forget/restore/finish-restore.js';
import { restoreBackup } from '../../src/forget/restore/restore.js';
import { DAY, HOUR } from '../../src/platform/time.js';
import { readSettings } from '../../src/settings/settings.js';
import { snapshot } from '../../src/stores/backup.js';
import { Masters } from '../../src/vault/keys/masters.js';
import { storesWith } from '../stores/adapters.js';
import { temporaryFolder } from '../support/files.js';
import { DESK, fillLayers } from '../support/layers.js';
import { startService } from '../support/service.js';
import { isEmbedded } from '../support/stack.js';

/** Backups and restores on the test's clock. `site.service` is the one that is running. */
async function newSite() {
  const service = await startService();
  const { dataDir, time } = service;
  const environment = { MEMVEIL_DATA_DIR: dataDir };
  const { stores: settings, masters } = readSettings(environment);
  const site = {
    service,
    backUp: async () => {
      const [data, keys] = ['data', 'keys'].map((name) => join(temporaryFolder(), name));
      await snapshot(settings, 'ledger', data);
      await snapshot(settings, 'keys', keys);
      return { data, keys };
    },
    restore: async (order: object) => {
      await site.service.close();
      time.now++;
      await restoreBackup(
        { settings, inPlace: storesWith(environment), masters: new Masters(masters), clock: () => time.now },
        { ...order, replace: true },
      );
      site.service = await startService({ dataDir, time, restore: true });
      await finishRestore(site.service.services, () => {});
      return site.service;
    },
  };
  return site;
}

describe.runIf(isEmbedded)('a restore', () => {
  it('keeps what expired under a later hold, though an earlier one was lifted', async () => {
    const { service, backUp, restore } = await newSite();
    await service.remember('A brief word', { ttlSeconds: 20 });
    const first = await service.post('/holds', { reference: 'A' });
    const { data } = await backUp();
    await service.ok('DELETE', `/holds/${first.id}`);
    await service.post('/holds', { reference: 'B' });
    service.pass(HOUR);
    expect(JSON.stringify(await (await restore({ data })).export())).toContain('A brief word');
  });

  it('brings back no text from before a correction, and keeps a correction that its backup has', async () => {
    const { service, backUp, restore } = await newSite();
    const [early, late] = [
      await service.remember('I work at Renault'),
      await service.remember('I live in Lyon, at old@example.org'),
    ];
    await service.correct(early.id, 'I work at Michelin');
    const { data } = await backUp();
    const { requestId } = await service.correct(late.id, 'I live in Lille', { reference: 'DSR-3' });
    const request = await service.ok('GET', `/requests/${requestId}`);
    const restored = await restore({ data });
    expect([await restored.ok('GET', `/requests/${requestId}`), restored.logged.join()]).toEqual([
      request,
      expect.stringContaining(late.id),
    ]);
    const kept = JSON.stringify(await restored.export());
    expect([/Renault|Lyon|old@/.test(kept), kept.includes('I work at Michelin')]).toEqual([false, true]);
  });

  it('keeps the last restriction or lifting, finishes a deletion everywhere, and makes the people index anew', async () => {
    const { service, backUp, restore } = await newSite();
    for (const userId of ['anna', 'ben', 'cleo'])
      await service.remember(`Write to all@example.org`, { userId });
    await service.remember('Or to ben@example.org', { userId: 'ben' });
    await service.post('/restrictions', { userId: 'ben' });
    const { data } = await backUp();
    await service.remove('/restrictions', { userId: 'ben' });
    await service.post('/restrictions', { userId: 'cleo' });
    await service.remember('Or to later@example.org');
    const request = { value: 'all@example.org', everywhere: true, reference: 'DSR-9' };
    const { id } = await deleteEverywhere(service.services, systemCaller('cli', 'default'), request, {
      shouldContinue: () => false,
    });

    const restored = await restore({ data });
    await restored.remember('Or to again@example.org');
    const holdersOf = async (name: string) =>
      (await restored.search(`${name}@example.org`)).items.map(({ userId }) => userId);
    expect([
      await holdersOf('all'),
      await holdersOf('ben'),
      await holdersOf('later'),
      await holdersOf('again'),
    ]).toEqual([[], ['ben'], [], ['anna']]);
    expect([
      (await restored.ok('GET', '/people?only=restricted')).items,
      await restored.ok('GET', `/deletions/${id}`),
    ]).toMatchObject([[{ userId: 'cleo' }], { status: 'completed', reference: 'DSR-9' }]);
  });

  it('purges again what retention had purged, though the user was restricted or held afterwards', async () => {
    const { service, backUp, restore } = await newSite();
    for (const userId of ['anna', 'ben'])
      await service.remember('I live in Lyon', { userId, retention: 'episode' });
    const { data } = await backUp();
    service.pass(40 * DAY);
    const policy = service.services.policies('default');
    const policies = () => ({ ...policy, lifetimes: { ...policy.lifetimes, episode: 30 * DAY } });
    await applyRetention({ ...service.services, policies }, systemCaller('cli', 'default'), {});
    await service.post('/restrictions', {});
    await service.post('/holds', { userId: 'ben' });
    const restored = await restore({ data });
    for (const userId of ['anna', 'ben'])
      expect((await restored.export({ userId })).flatMap(({ text, value }) => text ?? value ?? [])).toEqual([
        'Lyon',
      ]);
  });

  it('keeps both references of two erasures under one hold', async () => {
    const { service, backUp, restore } = await newSite();
    await service.remember('Hello');
    await service.post('/holds', {});
    const { data } = await backUp();
    for (const reference of ['DSR-1', 'DSR-2']) await service.post('/erasures', { reference });
    expect(
      (await (await restore({ data })).ok('GET', '/requests')).items
        .map(({ reference }) => reference)
        .toSorted(),
    ).toEqual(['DSR-1', 'DSR-2']);
  });

  it("has nothing in a data backup that confirms a guess at an erased user's value", async () => {
    const { service, backUp } = await newSite();
    await service.remember('Write to me@example.org');
    await service.search('me@example.org');
    const files = await backUp();
    const bucket = (await service.services.tenants.cipher('default')).bucket('value me@example.org');
    // SQLite stores a row's columns side by side.
    const row = `default${bucket}${(await service.spaceOf()).id}`;
    await service.post('/erasures', {});
    const later = await backUp();
    expect(
      [files.data, files.keys, later.data, later.keys].map((file) => readFileSync(file).includes(row)),
    ).toEqual([false, true, false, false]);
  });

  it('brings back no earlier form of a summary, and writes none anew', async () => {
    const { service, backUp, restore } = await newSite();
    for (const text of ['The parcel went to old@example.org', 'The invoice is wrong']) {
      await service.remember(text, { sessionId: 'chat', retention: 'transient' });
      service.pass(DAY);
    }
    service.pass(5 * DAY);
    await service.sweep();
    const { data } = await backUp();
    service.pass(DAY);
    await service.sweep();
    await service.post('/deletions', { value: 'old@example.org' });
    const restored = await restore({ data });
    await restored.sweep();
    expect(JSON.stringify(await restored.export())).not.toMatch(/old@|invoice/);
  });

  it('makes open tasks unsafe to resume, until their effects have been checked', async () => {
    const { service, backUp, restore } = await newSite();
    const { id } = await service.post('/tasks', { goal: 'Refund the order', currentStep: 'refund' });
    const { data } = await backUp();
    await service.post(`/tasks/${id}/effects`, { key: 'refund-1' });
    const restored = await restore({ data });
    const claim = async () =>
      (await restored.call('POST', `/tasks/${id}/effects`, { userId: 'anna', key: 'refund-1' })).body.code;
    const resume = (task = id) => restored.post(`/tasks/${task}/resumption`, {});
    expect([await resume(), await claim()]).toMatchObject([
      { safeToResume: false, reasons: [{ code: 'restored' }] },
      'task_blocked',
    ]);
    expect((await resume((await restored.post('/tasks', { goal: 'Another' })).id)).safeToRepeat).toBe(true);

    await restored.post(`/tasks/${id}/outcomes`, { key: 'refund-1', status: 'confirmed' });
    await restored.post(`/tasks/${id}/checkpoints`, { version: 1, reconciled: true });
    expect([await resume(), await claim()]).toMatchObject([
      { safeToResume: true, safeToRepeat: false },
      'effect_claimed',
    ]);
  });

  it('brings back no deleted value in an earlier checkpoint', async () => {
    const { service, backUp, restore } = await newSite();
    const { id } = await service.post('/tasks', {
      goal: 'Send the parcel',
      state: { to: 'old@example.org' },
    });
    const { data } = await backUp();
    await service.post(`/tasks/${id}/checkpoints`, { version: 1, state: {} });
    service.pass(HOUR);
    await service.post('/deletions', { value: 'old@example.org' });
    expect(JSON.stringify(await (await restore({ data })).export())).not.toContain('old@');
  });

  it("brings back neither a rejected proposal nor a team's records about an erased user", async () => {
    const { service, backUp, restore } = await newSite();
    await fillLayers(service);
    const { ids, owner } = await fillLayers(service, { userId: 'ben' });
    const { data } = await backUp();
    await service.post('/erasures', {});
    await owner.ok('POST', `/proposals/${ids.rejected}/rejection`, { team: 'desk' });
    const restored = await restore({ data });
    const listed = async (url: string) =>
      (await restored.ok('GET', `${url}?team=desk`)).items.map(({ id }) => id);
    expect([await listed('/memories'), await listed('/proposals')]).toEqual([[ids.shared], [ids.proposal]]);
    expect(await restored.history('marmalade', DESK)).toHaveLength(1);
  });

  it('keeps a deleted session closed', async () => {
    const { service, backUp, restore } = await newSite();
    await service.remember('Some words', { sessionId: 'chat' });
    const { data } = await backUp();
    await service.post('/deletions', { sessionId: 'chat' });
    const again = { userId: 'anna', sessionId: 'chat', text: 'Some words' };
    expect((await (await restore({ data })).call('POST', '/memories', again)).status).toBe(410);
  });

  it('of newer data does not bring back a user who was erased while older data stood', async () => {
    const site = await newSite();
    const older = await site.backUp();
    for (const userId of ['anna', 'ben']) await site.service.remember('Some words', { userId });
    const newer = await site.backUp();
    expect((await (await site.restore({ data: older.data })).post('/erasures', {})).receipt.users).toBe(0);
    const restored = await site.restore({ data: newer.data });
    expect([
      (await restored.list('/memories')).length,
      (await restored.list('/memories', { userId: 'ben' })).length,
    ]).toEqual([0, 1]);

    await restored.remember('A fresh start');
    expect(await (await site.restore({ data: (await site.backUp()).data })).list('/memories')).toHaveLength(
      1,
    );
  });

  it('does not replace keys that the data needs with a backup that lacks them', async () => {
    const { service, backUp, restore } = await newSite();
    const { keys } = await backUp();
    await service.remember('Some words');
    await expect(restore({ keys })).rejects.toThrow(/Leave out --keys/);
    expect(await (await startService({ dataDir: service.dataDir })).list('/memories')).toHaveLength(1);
  });

  it("completes the erasure of a tenant that is newer than the keys' backup", async () => {
    const { service, backUp, restore } = await newSite();
    const { data, keys } = await backUp();
    await (await service.withKey({ tenant: 'acme', scopes: ['memory:write'] })).remember('Some words');
    const { id } = await service.ok('POST', '/erasures/tenant', { tenant: 'acme', reference: 'END' });
    expect(await (await restore({ data, keys })).ok('GET', `/erasures/${id}`)).toMatchObject({
      status: 'completed',
      reference: null,
    });
  });

  it('that was interrupted stops the start, since it left a copy of old keys', async () => {
    const { dataDir } = await startService();
    writeFileSync(join(dataDir, 'keys', 'keys.db.restoring'), '');
    await expect(startService({ dataDir })).rejects.toThrow(/was interrupted.*keys.db.restoring/);
  });
});
