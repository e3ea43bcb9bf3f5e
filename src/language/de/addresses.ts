import { list, type AddressWords } from '../language.js';

export const addresses: AddressWords = {
  before: [],
  after: list('strasse, straße, str, platz, weg, gasse, allee, chaussee'),
  endings: list('strasse, straße, str, platz, weg, gasse, allee, damm, ufer, chaussee'),
  units: list('wohnung, whg, postfach'),
  areas: [],
};
