import type { AddressWords } from '../detection/address-words.js';
import { list } from '../language.js';

export const addresses: AddressWords = {
  before: list(`via, viale, piazza, piazzetta, corso, vicolo, strada, largo
    rua, travessa, praça, alameda, estrada, quadra, ul, ulica, aleja, náměstí, jalan`),
  after: list(
    'utca, u, út, útja, tér, körút, rkp, vei, veien, vej, gata, gate, vägen, cesta, ulica, põik, tee, sokak, caddesi',
  ),
  endings: list(`straat, laan, plein, gracht, dreef, steeg, vej, gade, stræde, vænget, veien
    vegen, gata, gaten, gatan, vägen, gränd, katu, tie, kuja, braut, vegur, stræti, straeti, terrasse, stígur`),
  ambiguousKinds: list('gate, tee, via, largo, corso, ut'),
  particles: list('do, delle, dei, degli'),
};
