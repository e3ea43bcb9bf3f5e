import type { AddressWords } from '../detection/address-words.js';
import { list } from '../language.js';

export const addresses: AddressWords = {
  after: list('strasse, straße, str, platz, weg, gasse, allee, chaussee'),
  endings: list('strasse, straße, str, platz, weg, gasse, allee, damm, ufer, chaussee'),
  units: list('wohnung, whg, postfach'),
};
