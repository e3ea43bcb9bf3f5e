import * as chrono from 'chrono-node/en';
import { list } from '../language.js';
import type { TimeWords } from '../time/time-words.js';

export const time: TimeWords = {
  parser: chrono.casual,
  units: {
    hour: 'hour|hours',
    day: 'day|days',
    weekend: 'weekend',
    week: 'week|weeks',
    month: 'month|months',
    year: 'year|years',
  },
  words: list('ago, recently, morning, weekend, week, weeks, month, months, year, years, days'),
  months: list(`january|jan, february|feb, march|mar, april|apr, may, june|jun, july|jul, august|aug
    september|sep|sept, october|oct, november|nov, december|dec`),
  weekdays: list('monday, tuesday|tues, wednesday, thursday|thurs, friday|fri, saturday, sunday'),
  seasons: list('spring, summer, autumn|fall, winter'),
  numbers: list(
    `one|a|an, two|couple|a couple|a couple of|couple of, three|few|a few|several, four, five, six, seven, eight, nine, ten, eleven, twelve`,
  ),
  days: list(
    `day before yesterday, yesterday|last night, today|tonight|this morning|this afternoon|this evening, tomorrow, day after tomorrow`,
  ),
  doubtful: list(
    `jan, mar, march, april, may, june, august, sep, sept, dec, spring, summer, autumn, fall, winter`,
  ),
  verbs: list('may, march, mar, spring, fall'),
  idioms: list('black friday'),
  last: list('last, past, previous, this past'),
  current: list('this'),
  next: list('next, coming, this coming'),
  agoBefore: [],
  agoAfter: list('ago, back'),
  ahead: list('in'),
  leads: list('in, on, during, over, of, from, around, through, throughout, early, mid, late'),
  links: list('the, of'),
  since: list('since, after'),
  until: list('before, until, till, by'),
  to: list('to, through, until, till'),
  between: list('between'),
  and: list('and'),
  past: list(
    `was, were, had, did, went, got, came, left, took, bought, met, saw, began, made, lost, broke, paid, sent, won, back in`,
  ),
  future:
    list(`will, ll, won t, going to, gonna, plan, plans, planning, planned, scheduled, booked for, due, want to, hope, upcoming
    m moving, re moving, is moving, am moving, are moving, m going, re going, starts, begins, ends, expires`),
  monthFirst: true,
  amountUnits: 'eur|dollar|km',
};
