import { writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { fileWith } from '../support/files.js';
import { startService } from '../support/service.js';

it('a known value that was shown while the policy allowed it is masked once the policy no longer does', async () => {
  const file = fileWith('all: {}');
  const service = await startService({ environment: { MEMVEIL_POLICY_FILE: file } });
  async function shownUnder(policy: string) {
    writeFileSync(file, policy);
    service.app.reloadPolicies();
    return (await service.list('/memories')).map(({ text }) => text);
  }
  await service.mask('help@example.org');
  await shownUnder('all: { allow: [help@example.org] }');
  await service.remember('Write to help@example.org');
  expect(await shownUnder('all: { allow: [help@example.org] }')).toEqual(['Write to help@example.org']);
  expect(await shownUnder('all: {}')).toEqual(['Write to [EMAIL_1]']);
});
