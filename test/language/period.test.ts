import { expect, it } from 'vitest';
import { mentionsTime, periodIn, periodsTold } from '../../src/language/time/period.js';
import { toIso } from '../../src/platform/time.js';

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
  ['De quoi a-t-on parlé en mars ?', '2025-03-01 2025-04-01'],
  ['im März', '2025-03-01 2025-04-01'],
  ['Was war im Maerz?', '2025-03-01 2025-04-01'],
  ['en marzo', '2025-03-01 2025-04-01'],
  ['в марте', '2025-03-01 2025-04-01'],
  ['what did we do in march', '2025-03-01 2025-04-01'],
  ['letzte Woche', '2026-02-02 2026-02-09'],
  ['la semana pasada', '2026-02-02 2026-02-09'],
  ['vor zwei Tagen', '2026-02-09 2026-02-10'],
  ['hace dos meses', '2025-12-01 2026-01-01'],
  ['le mois dernier', '2026-01-01 2026-02-01'],
  ['el mes pasado', '2026-01-01 2026-02-01'],
  ["l'an dernier", '2025-01-01 2026-01-01'],
  ['seit Januar', '2026-01-01 2026-02-11T12:00:00.000Z'],
  ['desde enero', '2026-01-01 2026-02-11T12:00:00.000Z'],
  ['с января', '2026-01-01 2026-02-11T12:00:00.000Z'],
  ['antes de diciembre', 'ever 2025-12-01'],
  ['vor dem 3. Mai 2023', 'ever 2023-05-03'],
  ['Was habe ich 2023 gekauft?', '2023-01-01 2024-01-01'],
  ['в 2023 году', '2023-01-01 2024-01-01'],
  ['on 3 May 2023', '2023-05-03 2023-05-04'],
  ['May 3rd, 2023', '2023-05-03 2023-05-04'],
  ['Friday, 5 May 2023', '2023-05-05 2023-05-06'],
  ['el 3 de mayo de 2023', '2023-05-03 2023-05-04'],
  ['le 1er mai', '2025-05-01 2025-05-02'],
  ['2023-05-03', '2023-05-03 2023-05-04'],
  ['am 03.05.2023', '2023-05-03 2023-05-04'],
  ['on 5/3/2023', '2023-05-03 2023-05-04'],
  ['in May 2023', '2023-05-01 2023-06-01'],
  ['the last week of May 2023', '2023-05-01 2023-06-01'],
  ['в январе прошлого года', '2025-01-01 2025-02-01'],
  ['from March to May 2023', '2023-03-01 2023-06-01'],
  ['between March and May', '2025-03-01 2025-06-01'],
  ['с марта по май', '2025-03-01 2025-06-01'],
  ['in the last 3 days', '2026-02-08 2026-02-12'],
  ['last weekend', '2026-02-07 2026-02-09'],
  ['last winter', '2024-12-01 2025-03-01'],
  ['this winter', '2025-12-01 2026-03-01'],
  ['im Sommer', '2025-06-01 2025-09-01'],
  ['летом', '2025-06-01 2025-09-01'],
  ["l'été dernier", '2025-06-01 2025-09-01'],
  ['неделю назад', '2026-02-02 2026-02-09'],
  ['3-5 March', '2025-03-03 2025-03-06'],
  ['du 3 au 5 mars', '2025-03-03 2025-03-06'],
  ['letztes Jahr im Mai', '2025-05-01 2025-06-01'],
  ["Qu'ai-je fait cet été ?", '2025-06-01 2025-09-01'],
  ['on 8December, 2023', '2023-12-08 2023-12-09'],
])('reads %j as %s', (query, period) => expect(read(query)).toBe(period));

it.each([
  'May I see my plan?',
  'what did we try last time',
  'where do I live now',
  'I waited for two weeks',
  'version 2.4 of the app',
  'this may be wrong',
  'we march on',
  'the two may differ',
  'how far is Mars',
  'did I fall',
  'what did April say',
  'Ich bin hier',
  'Guten Morgen',
  '¿Qué tomo por la mañana?',
  'ça a été réparé',
  'on 31.02.2023',
  'order 2023',
  'my last day at work',
])('finds no period in %j', (query) => expect(read(query)).toBeUndefined());

it("reads days by the caller's calendar, also across a change of clocks", () => {
  expect(read('yesterday', 'Pacific/Auckland')).toBe('2026-02-10T11:00:00.000Z 2026-02-11T11:00:00.000Z');
  expect(read('yesterday', 'Europe/Paris', Date.parse('2026-03-30T10:00:00Z'))).toBe(
    '2026-03-28T23:00:00.000Z 2026-03-29T22:00:00.000Z',
  );
});

/** A Wednesday. */
const SAID = Date.parse('2026-03-18T12:00:00Z');

const told = (text: string) =>
  periodsTold(text, SAID).map(
    ({ from, until }) => `${toIso(from).slice(0, 10)} ${toIso(until).slice(0, 10)}`,
  );

it.each([
  ['We moved last month', ['2026-02-01 2026-03-01']],
  ['Wir sind letzten Monat umgezogen', ['2026-02-01 2026-03-01']],
  ['On a déménagé le mois dernier', ['2026-02-01 2026-03-01']],
  ['Nos mudamos el mes pasado', ['2026-02-01 2026-03-01']],
  ['Мы переехали в прошлом месяце', ['2026-02-01 2026-03-01']],
  ['It broke yesterday. I called last Friday.', ['2026-03-17 2026-03-18', '2026-03-13 2026-03-14']],
  ['I ran two weeks ago', ['2026-03-02 2026-03-09']],
  ['I start next month', ['2026-04-01 2026-05-01']],
  ['Уезжаю через неделю', ['2026-03-23 2026-03-30']],
  ['We married in June', ['2025-06-01 2025-07-01']],
  ['We will marry in December', ['2026-12-01 2027-01-01']],
  ['Voy a viajar en noviembre', ['2026-11-01 2026-12-01']],
  ['Ich war im Juni in Rom', ['2025-06-01 2025-07-01']],
  ['The exam is in May', ['2026-05-01 2026-06-01']],
  ['I have lived here since June', ['2025-06-01 2025-07-01']],
  ['Signed on 2024-07-01', ['2024-07-01 2024-07-02']],
  ['I was there in 2019 and 2024', ['2019-01-01 2020-01-01', '2024-01-01 2025-01-01']],
])('finds what time %j speaks of', (text, periods) => {
  expect(mentionsTime(text)).toBe(true);
  expect(told(text)).toEqual(periods);
});

it.each(['You may be right', 'I have an idea', 'Ich bin hier', 'Ce sont mes clés', 'It is version 2.4', ''])(
  'finds no time in the message %j',
  (text) => {
    expect(mentionsTime(text)).toBe(false);
    expect(told(text)).toEqual([]);
  },
);

it('gives a period once, and four at most', () => {
  expect(told('yesterday '.repeat(2000))).toHaveLength(1);
  expect(told('In 2018, in 2019, in 2020, in 2021, in 2022')).toHaveLength(4);
});
