import type { AddressWords } from '../detection/address-words.js';
import { list } from '../language.js';

export const addresses: AddressWords = {
  before: list(
    'rue, avenue, av, boulevard, bd, place, allée, impasse, chemin, quai, cours, route, square, passage, résidence',
  ),
  units: list('appartement, appt, bâtiment, bât, étage, escalier, bp, bis, ter'),
  areas: list('cedex'),
  ambiguousKinds: list('cours, passage'),
  particles: list('des, l'),
  flats: list('appt'),
  numberSuffixes: list('bis, ter'),
  signOffs: list('merci'),
  addressNouns: 'adresse',
};
