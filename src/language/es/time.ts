import * as chrono from 'chrono-node/es';
import { list } from '../language.js';
import type { TimeWords } from '../time/time-words.js';

export const time: TimeWords = {
  parser: chrono.casual,
  units: {
    hour: 'hora|horas',
    day: 'día|días',
    weekend: 'fin de semana|finde',
    week: 'semana|semanas',
    month: 'mes|meses',
    year: 'año|años',
  },
  words: list(
    `hace, semana*, finde, el mes, del mes, al mes, un mes, este mes, próximo mes, meses, año, años, días, un día, hora, horas`,
  ),
  months: list(
    `enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre|setiembre, octubre, noviembre, diciembre`,
  ),
  weekdays: list('lunes, martes, miércoles, jueves, viernes, sábado, domingo'),
  seasons: list('primavera, verano, otoño, invierno'),
  numbers: list(
    `un|una, dos|un par de, tres|unos|unas, cuatro, cinco, seis, siete, ocho, nueve, diez, once, doce, trece, catorce, quince`,
  ),
  days: list(
    `anteayer|antier|antes de ayer, ayer|anoche, hoy|esta mañana|esta tarde|esta noche, mañana, pasado mañana`,
  ),
  doubtful: list('abril, mayo, julio, domingo, primavera'),
  verbs: [],
  idioms: list('la mañana, cada mañana, una mañana'),
  last: list('pasado, pasada, último, última, últimos, últimas'),
  current: list('este, esta'),
  next: list('próximo, próxima, próximos, próximas, que viene'),
  agoBefore: list('hace'),
  agoAfter: list('atrás'),
  ahead: list('dentro de, en'),
  leads: list('en, el, de, del, durante, para'),
  links: list('el, la, de, del, mes de'),
  since: list('desde, después de, después del, a partir de, a partir del'),
  until: list('antes de, antes del, hasta'),
  to: list('a, al, hasta'),
  between: list('entre'),
  and: list('y'),
  past: list(
    `fui, fue, fuimos, estuve, estuvimos, estaba, era, tuve, tuvimos, hice, hicimos, he, hemos, compré, mudé, empecé, pagué`,
  ),
  future: list(
    `voy a, vamos a, va a, van a, será, iré, iremos, estaré, tendré, planeo, pienso, quiero, mudo, mudaré, mudaremos, empiezo, empieza`,
  ),
};
