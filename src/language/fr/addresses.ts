import { list, type AddressWords } from '../language.js';

export const addresses: AddressWords = {
  before: list(
    'rue, avenue, av, boulevard, bd, place, allée, impasse, chemin, quai, cours, route, square, passage, résidence',
  ),
  after: [],
  endings: [],
  units: list('appartement, appt, bâtiment, bât, étage, escalier, bp, bis, ter'),
  areas: list('cedex'),
};
