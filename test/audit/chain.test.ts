import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, it } from 'vitest';
import { readHead } from '../../src/audit/checkpoints.js';
import { verifyChains } from '../../src/audit/verify.js';
import { linkAfter } from '../../src/domain/audit.js';
import { DAY } from '../../src/platform/time.js';
import { policyFile } from '../support/files.js';
import { startService } from '../support/service.js';
import { isEmbedded } from '../support/stack.js';

/** Six entries, with stored checkpoints at the second and the fourth, and a kept one at the last. */
async function withChain() {
  const service = await startService({ environment: policyFile('all: {retention: {audit: {days: 10}}}') });
  for (let i = 1; i <= 6; i++) {
    await service.remember('Some words', { userId: `user-${i}` });
    if (i === 2 || i === 4) await service.sweep();
    service.pass(DAY);
  }
  const kept = [
    await readHead(service.services, 'checkpoint', (await service.ok('GET', '/audit/checkpoint')).jws),
  ];
  const tamper = (statements: string) =>
    new Database(join(service.dataDir, 'ledger.db')).exec(statements).close();
  return {
    service,
    kept,
    tamper,
    verify: async (against = []) => (await verifyChains(service.services, against))[0],
  };
}

/** The statements that change an entry and compute every later hash anew. */
async function rewritingFrom(service, seq: number) {
  const entries = await service.stores.ledger.audit.list('default', { limit: 100 });
  let head = entries[seq - 2];
  const updates = entries.slice(seq - 1).map((entry) => {
    head = linkAfter(head, { ...entry, agent: 'someone' });
    return `update audit set agent = 'someone', hash = '${head.hash}' where seq = ${head.seq};`;
  });
  return `${updates.join('')} update chains set hash = '${head.hash}';`;
}

describe.runIf(isEmbedded)('verifying names', () => {
  it.each([
    ["update audit set agent = 'someone' where seq in (3, 5)", 3, /Entry 3 was changed/],
    ["update audit set ids = 'not json' where seq = 1", 1, /Entry 1 was changed/],
    ['delete from audit where seq = 3', 3, /Entry 3 was removed/],
    ['delete from audit where seq <= 2', 1, /Entry 1 was removed/],
    [
      'update audit set seq = -seq where seq in (2, 3); update audit set seq = 5 + seq where seq < 0',
      2,
      /Entry 2 .* moved/,
    ],
    ['delete from audit where seq = 6', 6, /cut: the entries from 6 on/],
    ['update checkpoints set jws = (select jws from checkpoints where seq = 2)', 3, /checkpoint of entry 4/],
    [
      'update chains set start = (select jws from checkpoints where seq = 2); delete from audit where seq <= 2',
      1,
      /signed start/,
    ],
  ])('the first entry that is wrong after: %s', async (tampering, brokenAt, fault) => {
    const { tamper, verify } = await withChain();
    tamper(tampering);
    expect(await verify()).toMatchObject({ brokenAt, fault: expect.stringMatching(fault) });
  });

  it('the stretch between two checkpoints in which a chain was computed anew', async () => {
    const { service, tamper, verify } = await withChain();
    tamper(await rewritingFrom(service, 4));
    expect(await verify()).toMatchObject({ verified: 2, fault: expect.stringContaining('between 3 and 4') });
  });

  it('what was done with care only against a kept checkpoint', async () => {
    const { service, kept, tamper, verify } = await withChain();
    const faults = async () => [(await verify())?.fault ?? null, (await verify(kept)).fault];
    expect(await faults()).toEqual([null, null]);
    tamper(await rewritingFrom(service, 5));
    expect(await faults()).toEqual([null, expect.stringContaining('between 5 and 6')]);
    tamper(
      'delete from audit where seq > 4; update chains set (seq, hash) = (select seq, hash from audit where seq = 4)',
    );
    expect(await faults()).toEqual([null, expect.stringContaining('from 5 on are missing')]);
    tamper('delete from audit; delete from chains; delete from checkpoints');
    expect(await faults()).toEqual([null, expect.stringContaining('from 1 on are missing')]);
  });

  it('a changed entry after its time, since it does not age out', async () => {
    const { service, tamper, verify } = await withChain();
    tamper("update audit set agent = 'someone' where seq = 3");
    service.pass(30 * DAY);
    expect([(await service.sweep()).removed.auditEntries, await verify()]).toMatchObject([
      2,
      { agedOut: 2, brokenAt: 3 },
    ]);
  });
});

it('still verifies after an erasure, and after old entries have aged out, up to all of them', async () => {
  const { service, kept, verify } = await withChain();
  await service.post('/erasures', { userId: 'user-5' });
  service.pass(6 * DAY);
  expect((await service.sweep()).removed.auditEntries).toBe(3);
  expect(await verify(kept)).toMatchObject({ agedOut: 3, verified: 5, fault: null });
  service.pass(10 * DAY);
  await service.sweep();
  expect(await verify(kept)).toMatchObject({ agedOut: 8, verified: 0, fault: null });
  await service.remember('Some more');
  expect(await verify(kept)).toMatchObject({ agedOut: 8, verified: 1, fault: null });
});

it("keeps a held user's entries past their time", async () => {
  const { service } = await withChain();
  await service.post('/holds', { userId: 'user-2' });
  service.pass(30 * DAY);
  expect((await service.sweep()).removed.auditEntries).toBe(1);
});
