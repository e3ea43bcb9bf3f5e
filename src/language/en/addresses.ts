import { list, type AddressWords } from '../language.js';

export const addresses: AddressWords = {
  before: [],
  after:
    list(`street, st, road, rd, avenue, ave, av, boulevard, blvd, lane, ln, drive, dr, way, court, ct, place, pl, square, sq, terrace, ter
    crescent, close, gardens, grove, mews, parade, row, highway, hwy, parkway, pkwy, circle, cir, trail, alley, plaza, pike, turnpike, route
    rt, loop, walk, quay, wharf, broadway, skyway, freeway, expressway, motorway, causeway, heights, hill, park, ridge, crossing, nagar, colony, marg, salai`),
  endings: [],
  units: list(
    'apt, apartment, suite, ste, unit, flat, floor, building, bldg, block, house, door, plot, no, box, po box, p o box, psc',
  ),
  areas: list(
    'county, district, state, province, north, south, east, west, n, s, e, w, ne, nw, se, sw, city, new',
  ),
};
