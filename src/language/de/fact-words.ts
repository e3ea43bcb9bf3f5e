import type { FactWords } from '../facts/fact-words.js';
import { list } from '../language.js';

export const factWords: FactWords = {
  companions: {
    partner: list('frau, ehefrau, mann, ehemann, partnerin, verlobte, verlobter'),
    child: list('sohn, tochter'),
    relative: list('mutter, mama, vater, papa, schwester, bruder, oma, opa, onkel, tante'),
    pet: list('hund, hündin, welpe, katze, kater, kaninchen, hamster, papagei, pferd, schildkröte'),
  },
  breeds: {
    Hund: list('schäferhund, pudel, dackel, mops, dogge, mischling'),
    Katze: list('perser, siam, kurzhaar'),
  },
  topics: {
    phone: list('handy, telefon'),
    laptop: list('rechner, notebook'),
    tv: list('fernseher'),
    printer: list('drucker'),
    bike: list('fahrrad, rad, motorrad, roller, pedelec'),
    car: list('auto, wagen, opel, golf, passat, seat'),
  },
  also: list('auch, außerdem, zweit*, zusätzlich, noch ein*'),
  secrets: list('passwort, kennwort, geheim*, schlüssel, zugangscode, türcode'),
};
