import * as chrono from 'chrono-node/fr';
import { list } from '../language.js';
import type { TimeWords } from '../time/time-words.js';

export const time: TimeWords = {
  parser: chrono.casual,
  units: {
    hour: 'heure|heures',
    day: 'jour|jours',
    weekend: 'week end|weekend',
    week: 'semaine|semaines',
    month: 'mois',
    year: 'an|ans|année|années',
  },
  words: list('il y a, semaine*, mois, année*, ans, l an, un an, un jour, jours, week end, heure, heures'),
  months: list(
    `janvier|janv, février|févr, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre, décembre`,
  ),
  weekdays: list('lundi, mardi, mercredi, jeudi, vendredi, samedi, dimanche'),
  seasons: list('printemps, été, automne, hiver'),
  numbers: list(
    `un|une, deux, trois|quelques, quatre, cinq, six, sept, huit, neuf, dix, onze, douze, treize, quatorze, quinze`,
  ),
  days: list('avant hier, hier, aujourd hui|ce matin|ce soir|cet après midi, demain, après demain'),
  doubtful: list('mars, avril, mai, été, hier'),
  verbs: [],
  idioms: list('a été, ai été, as été, ont été, avez été, avons été, avait été'),
  last: list('dernier, dernière, derniers, dernières, passé, passée'),
  current: list('ce, cet, cette'),
  next: list('prochain, prochaine, prochains, prochaines'),
  agoBefore: list('il y a, y a'),
  agoAfter: [],
  ahead: list('dans'),
  leads: list('en, au, le, l, de, d, du, pendant, durant, début, mi, fin, pour'),
  links: list('le, la, l, de, d, du, mois de, mois d'),
  since: list('depuis, après, à partir de, à partir du, dès'),
  until: list('avant, jusqu en, jusqu à, jusqu au'),
  to: list('à, au, jusqu en, jusqu à, jusqu au'),
  between: list('entre'),
  and: list('et'),
  past: list(
    `ai, avons, on a, il a, elle a, ont, était, étais, étions, avait, avais, sommes allés, suis allé, suis allée`,
  ),
  future: list(
    `vais, va, allons, vont, sera, serai, serons, aura, aurai, irai, irons, prévu, prévue, prévois, compte, pars, partons`,
  ),
};
