import { expect, it } from 'vitest';
import { forgetRulesOf, textsOf } from '../../src/records/kinds.js';

it('a record of a kind that this release does not know is not taken for one with no text', () => {
  expect(() => textsOf({}, { kind: 'sketch' })).toThrow('does not know records of the kind "sketch"');
});

it('a record of a kind that this release does not know is deleted with its source, and counted', () => {
  const sketch = { kind: 'sketch' };
  const rules = forgetRulesOf(sketch);
  expect([rules.withoutSources({}, sketch, new Set()), rules.countedAs]).toEqual([null, 'others']);
});
