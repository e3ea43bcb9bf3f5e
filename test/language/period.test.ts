import { expect, it } from 'vitest';
import { toIso } from '../../src/domain/time.js';
import { periodIn } from '../../src/language/period.js';

/** A Wednesday. */
const NOW = Date.parse('2026-02-11T12:00:00Z');

function read(query: string, timeZone = 'UTC', now = NOW) {
  const period = periodIn(query, now, timeZone);
  return (
    period &&
    [period.from, period.until]
      .map((end) => (Number.isFinite(end) ? toIso(end).replace('T00:00:00.000Z', '') : 'ever'))
      .join(' ')
  );
}

it.each([
  ['What did we try in March?', '2025-03-01 2025-04-01'],
  ['what happened in February', '2026-02-01 2026-03-01'],
  ['the call two days ago', '2026-02-09 2026-02-10'],
  ['what did I order last week', '2026-02-02 2026-02-09'],
  ['last month', '2026-01-01 2026-02-01'],
  ['last year', '2025-01-01 2026-01-01'],
  ['on Friday', '2026-02-06 2026-02-07'],
  ['on 3 June, 2023', '2023-06-03 2023-06-04'],
  ['the trip in 2023', '2023-01-01 2024-01-01'],
  ['since January', '2026-01-01 2026-02-11T12:00:00.000Z'],
  ['before December', 'ever 2025-12-01'],
  ['что было на прошлой неделе', '2026-02-02 2026-02-09'],
  ['что я заказывал в марте', '2025-03-01 2025-04-01'],
  ['о чём говорили вчера', '2026-02-10 2026-02-11'],
  ['два дня назад', '2026-02-09 2026-02-10'],
  ["qu'est-ce que j'ai dit la semaine dernière", '2026-02-02 2026-02-09'],
  ['la panne en mars', '2025-03-01 2025-04-01'],
  ['il y a 2 jours', '2026-02-09 2026-02-10'],
])('reads %j as %s', (query, period) => expect(read(query)).toBe(period));

it.each([
  'May I see my plan?',
  'what did we try last time',
  'where do I live now',
  'I waited for two weeks',
  'version 2.4 of the app',
])('finds no period in %j', (query) => expect(read(query)).toBeUndefined());

it("reads days by the caller's calendar, also across a change of clocks", () => {
  expect(read('yesterday', 'Pacific/Auckland')).toBe('2026-02-10T11:00:00.000Z 2026-02-11T11:00:00.000Z');
  expect(read('yesterday', 'Europe/Paris', Date.parse('2026-03-30T10:00:00Z'))).toBe(
    '2026-03-28T23:00:00.000Z 2026-03-29T22:00:00.000Z',
  );
});
