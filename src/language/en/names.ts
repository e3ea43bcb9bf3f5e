import type { NameWords } from '../detection/name-words.js';
import { list } from '../language.js';

export const names: NameWords = {
  introductions:
    list(`my name, myname, my names, her name, his name, first name, last name, full name, middle name, given name, family name, surname
    firstname, lastname, fullname, customer name, contact name, holder name, cardholder, i am called, i m called, i go by
    mr, mrs, ms, mx, dr, prof, capt, sgt, lt`),
  hints:
    list(`name, named, called, call me, i am, i m, im, this is, it s, myself, signed, attn, cc, from, dear, hi, hello, hey, thanks, thank you
    regards, sincerely, cheers, love, best, bye, sorry, miss, sir, madam, doctor, professor, president, senator, minister, judge, officer
    captain, general, sheikh, rabbi, imam, pastor, reverend, prince, princess, coach, nurse, secretary, governor, wife, husband, partner, son, daughter, mother, mom, mum, father, dad, brother, sister
    aunt, uncle, cousin, grandma, grandpa, friend, boyfriend, girlfriend, colleague, coworker, boss, manager, neighbour, neighbor
    technician, agent, ask, ask for, tell, told, met, meet, spoke to, spoke with, speak to, speak with, talk to, talked to, written by, directed by, said, says, according to, its, thankyou, goodbye`),
  verbs:
    list(`said, says, told, tells, asked, asks, wrote, writes, called, calls, replied, answered, thinks, thought, wants, wanted, lives, lived
    works, worked, loves, likes, knows, came, went, left, died, speaking, here, phoned, emailed, promised, mentioned, explained, who`),
  against: list(
    'the, a, an, in, at, near, into, across, throughout, via, using, use, uses, install, installed, import, flew to, fly to, flight to, flying to, moved to, trip to, drove to, travel to, headed to, their, our, your, my, new, san, los, las, saint, st, port, fort, lake, mount, hurricane, storm',
  ),
  designators:
    list(`inc, ltd, llc, llp, plc, gmbh, corp, corporation, company, co, group, holdings, partners, associates, industries, systems
    technologies, services, solutions, software, labs, bank, airlines, airways, motors, insurance, foundation, institute, university, college
    school, academy, hospital, clinic, center, centre, museum, library, church, hotel, inn, restaurant, cafe, grill, bar, store, shop, market
    airport, station, stadium, street, st, avenue, ave, road, rd, boulevard, square, bridge, river, lake, mount, island, islands, bay, valley
    county, city, state, province, beach, springs, award, prize, cup, act, day, pro, plus, max, edition, times, news, tv`),
  everyday: list(
    'wifi, okay, lol, pls, plz, asap, app, ur, ya, ty, erm, im, dont, cant, thats, whats, theres, didnt, doesnt, isnt, ive, youre, santa, jenkins, kafka, django, git',
  ),
  roles: list(
    'user, assistant, agent, customer, client, caller, human, bot, admin, guest, visitor, anonymous, unknown, support, service, operator, system',
  ),
  selfIntroductions: list('am, m, im, myself, name, is, its, named'),
  copulas: list('is, s, was'),
  strongCopulas: list('is, s'),
  beforeFullName: list('is, s, name, am, im, its'),
  answerOpeners: list('yes, sure, ok, its'),
  nouns: list('name'),
  ambiguousTitles: list('ms, dr'),
  beforeMonth: list('in, of, since, until, last, next, early, late, by, from, mid'),
  speechVerbs: 'said|says|told',
  afterGivenName: list('is, was, has, and'),
  afterSurname: list('has, s, and'),
  pastEndings: 'ed',
  conjunctions: list('and'),
  afterApostrophe: list('t'),
  verbNames: list('will, may, mark, bill, hope, grant, chase, sue'),
  stopWordNames: list('will'),
  descriptiveEndings: 'ed|ing|ly|lt',
  oneLetterWords: list('a, i, u, y'),
  oneLetterPronoun: 'I',
  shortWords: list('no, ok, yes, my, the, and, you, bye, for'),
};
