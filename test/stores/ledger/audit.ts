import { expect, it } from 'vitest';
import { CHAIN_START, linkAfter } from '../../../src/domain/audit.js';
import type { Ledger } from '../../../src/stores/ledger/port.js';
import { event, spaceIn } from './fixtures.js';

export function auditSuite(open: () => Promise<Ledger>) {
  it('chains audit entries for each tenant without gaps', async () => {
    const { audit } = await open();
    await Promise.all([
      audit.append([event, { ...event, tenant: 'other' }]),
      audit.append([event, { ...event, action: 'recall' }]),
    ]);
    expect((await audit.list('acme', { limit: 10 })).map(({ seq }) => seq)).toEqual([1, 2, 3]);
    expect(await audit.list('acme', { action: 'recall', limit: 10 })).toHaveLength(1);
    expect((await audit.chains()).map(({ tenant }) => tenant)).toEqual(['acme', 'other']);
  });

  it('keeps the chains whole when many commits and batches of two tenants come at once', async () => {
    const ledger = await open();
    const spaces = await Promise.all(['a', 'b', 'c', 'd', 'e', 'f'].map((name) => spaceIn(ledger, name)));
    const other = { ...event, tenant: 'other' };
    await Promise.all(
      spaces.flatMap((space, i) => [
        space.commit({ put: [space.record()], audit: [event] }),
        ledger.audit.append(i % 2 ? [event, other] : [other, event]),
      ]),
    );
    for (const [tenant, length] of [
      ['acme', 12],
      ['other', 6],
    ] as const) {
      const entries = await ledger.audit.list(tenant, { limit: 100 });
      expect(entries).toEqual(entries.map((entry, i) => linkAfter(entries[i - 1] ?? CHAIN_START, entry)));
      expect(await ledger.audit.chains(tenant)).toMatchObject([
        { head: { seq: length, hash: entries.at(-1).hash } },
      ]);
    }
  });
}
