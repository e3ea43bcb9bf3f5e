import { expect, it } from 'vitest';
import { cascadeFrom } from '../../src/forget/deletion/cascade.js';
import { forgetRulesOf, textsOf } from '../../src/records/kinds.js';

it('a record of a kind that this release does not know is not taken for one with no text', () => {
  expect(() => textsOf({}, { kind: 'sketch' })).toThrow('does not know records of the kind "sketch"');
});

it('a record of a kind that this release does not know is deleted with its source, and counted', async () => {
  const [message, sketch] = [
    { id: 'a', kind: 'message' },
    { id: 'b', kind: 'sketch' },
  ];
  const records = { get: async () => [message], derivedFrom: async () => [sketch] };
  expect(await cascadeFrom({ records }, ['a'])).toEqual({ deleted: [message, sketch], survivors: [] });
  expect(forgetRulesOf(sketch).countedAs).toBe('others');
});
