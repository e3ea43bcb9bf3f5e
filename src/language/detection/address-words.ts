import type { Pattern, WordList } from '../words.js';

/** The words that the rules for addresses go by. The lists of all languages apply to every text. */
export interface AddressWords {
  // Streets

  /** Kinds of street that come before the street's name, after it, and as the end of one word. */
  before?: WordList;
  after?: WordList;
  endings?: WordList;
  /** Kinds of street that are also plain words, as in "2 hours drive". */
  ambiguousKinds?: WordList;
  /** The small words inside the names of streets and towns, besides the particles of people's names. */
  particles?: WordList;
  /** What follows the digits of an ordinal: "5th". */
  ordinalSuffixes?: Pattern;
  /** The ordinal suffixes that are written after a hyphen, and those that may stand straight before a kind of street. */
  hyphenatedSuffixes?: WordList;
  suffixesBeforeKind?: WordList;
  /** Abbreviations inside a street's name, such as points of the compass. */
  abbreviations?: WordList;
  /** Words inside a street's name that mean "named after". */
  namedAfter?: WordList;
  /** Ranks and titles of the people after whom streets are named. */
  titles?: WordList;
  /** For streets such as "50 Years of Victory": the words for "years", and the events. */
  years?: WordList;
  anniversaries?: WordList;
  /** For a language with `morphology`: nouns that name a street in most towns, even with no kind of street beside them. */
  usualStreets?: WordList;
  /** Words that lead to a street that is named without its kind. */
  beforeStreet?: WordList;
  /** The words of "the corner of Elm Street and Main Street". */
  corner?: { article: string; noun: string; of: string; and: string };

  // Houses and flats

  /** Words before the number of a house, a flat or a box. */
  units?: WordList;
  /** The units that are also written with no space before their number. */
  gluedUnits?: Pattern;
  /** The units that name a flat, and those of them that can mean nothing else. */
  flats?: WordList;
  sureFlats?: WordList;
  /** The first word of a post office box, and of a military unit or a ship. */
  boxes?: WordList;
  militaryUnits?: WordList;
  /** Words that are part of the house number before them. */
  numberSuffixes?: WordList;
  /** Words before a number that show it to be a count: "I have 3 Drive folders". */
  beforeCount?: WordList;

  // Towns, and what surrounds an address

  /** Words before or after the name of a town or a region. */
  areas?: WordList;
  /** Words before a village's name, which may itself be any word. */
  villages?: WordList;
  /** Words of two letters that are no state's code before a number. */
  notStates?: WordList;
  /** Words that end a message, and may follow an address with a capital letter: "Thanks". */
  signOffs?: WordList;
  /** The words for "address" and for "postcode". */
  addressNouns?: Pattern;
  postcodeNouns?: Pattern;
}
