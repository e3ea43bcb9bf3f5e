import type { AddressWords } from '../detection/address-words.js';
import { list } from '../language.js';

export const addresses: AddressWords = {
  after:
    list(`street, st, road, rd, avenue, ave, av, boulevard, blvd, lane, ln, drive, dr, way, court, ct, place, pl, square, sq, terrace, ter
    crescent, close, gardens, grove, mews, parade, row, highway, hwy, parkway, pkwy, circle, cir, trail, alley, plaza, pike, turnpike, route
    rt, loop, walk, quay, wharf, broadway, skyway, freeway, expressway, motorway, causeway, heights, hill, park, ridge, crossing, nagar, colony, marg, salai`),
  units: list(
    'apt, apartment, suite, ste, unit, flat, floor, building, bldg, block, house, door, plot, no, box, po box, p o box, psc',
  ),
  areas: list(
    'county, district, state, province, north, south, east, west, n, s, e, w, ne, nw, se, sw, city, new',
  ),
  ambiguousKinds: list(
    'way, court, place, square, close, row, circle, trail, loop, walk, park, hill, ridge, crossing, drive, dr, route, heights, ter',
  ),
  particles: list('of'),
  ordinalSuffixes: 'st|nd|rd|th',
  abbreviations: list('th, n, s, e, w'),
  gluedUnits: 'apt',
  flats: list('apt, apartment, suite, ste, flat'),
  sureFlats: list('apt'),
  boxes: list('po, p, psc'),
  militaryUnits: list('unit, cmr, uss, usns, usnv, uscgc'),
  beforeCount: list('a, an, have, has, got'),
  notStates: list('in, at, on, to, is, of, by'),
  signOffs: list('thanks, thank, cheers, regards'),
  addressNouns: 'address',
  postcodeNouns: 'zip|post ?code|postal|pincode',
  corner: { article: 'the', noun: 'corner', of: 'of', and: 'and' },
};
