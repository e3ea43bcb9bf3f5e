import * as chrono from 'chrono-node/de';
import { list } from '../language.js';
import type { TimeWords } from '../time/time-words.js';

export const time: TimeWords = {
  parser: chrono.casual,
  units: {
    hour: 'stunde|stunden',
    day: 'tag|tage|tagen',
    weekend: 'wochenende',
    week: 'woche|wochen',
    month: 'monat|monate|monaten|monats',
    year: 'jahr|jahre|jahren|jahres',
  },
  words: list(
    `neulich, kürzlich, wochenende, woche, wochen, monat*, jahr*, tage, tagen, einem tag, stunde, stunden`,
  ),
  months: list(
    `januar|jänner, februar, märz, april, mai, juni, juli, august, september, oktober, november, dezember`,
  ),
  weekdays: list('montag, dienstag, mittwoch, donnerstag, freitag, samstag|sonnabend, sonntag'),
  seasons: list('frühling|frühjahr, sommer, herbst, winter'),
  numbers: list(
    `ein|eine|einem|einer, zwei, drei|ein paar|einigen|wenigen, vier, fünf, sechs, sieben, acht, neun, zehn, elf, zwölf, dreizehn, vierzehn`,
  ),
  days: list('vorgestern, gestern|gestern morgen|letzte nacht, heute|heute morgen, morgen, übermorgen'),
  doubtful: list('april, mai, august, sommer, herbst, winter'),
  verbs: [],
  idioms: list('guten morgen, am morgen, jeden morgen, der morgen, den morgen'),
  last: list('letzt*, vergangen*, vorig*'),
  current: list('diese, diesen, diesem, dieser, dieses'),
  next: list('nächst*, kommend*'),
  agoBefore: list('vor'),
  agoAfter: [],
  ahead: list('in'),
  leads: list('im, in, am, vom, von, zum, anfang, mitte, ende, jahr, jahre, für'),
  links: list('dem, den, der, des'),
  since: list('seit, ab, nach'),
  until: list('vor, bis, bis zum'),
  to: list('bis, bis zum'),
  between: list('zwischen'),
  and: list('und'),
  past: list(
    `war, waren, hatte, hatten, wurde, wurden, gewesen, umgezogen, gezogen, gekauft, gemacht, bekommen, ging, kam`,
  ),
  future: list(
    `werde, werden, wird, will, wollen, möchte, plane, planen, geplant, ziehe, ziehen, fahre, fahren, fliege, fliegen, beginnt, endet`,
  ),
  bareYears: true,
};
