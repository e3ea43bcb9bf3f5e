import type { Pattern, WordList } from '../words.js';

/** The words that the rules for names go by. The lists of all languages apply to every text. */
export interface NameWords {
  // Before a name

  /** Whatever follows these phrases is a name: "my name", "Mrs". */
  introductions?: WordList;
  /** What follows these phrases is a name if it could be one: "dear", "my sister". */
  hints?: WordList;
  /** What follows these phrases is more likely a place or a thing: "the", "flew to". */
  against?: WordList;
  /** The last word of a hint by which speakers name themselves: "I am". */
  selfIntroductions?: WordList;
  /** Verbs that may stand between an introduction or a hint and the name. */
  copulas?: WordList;
  /** The copulas after which even a common word may be a name. */
  strongCopulas?: WordList;
  /** Words after which a name in lower case may have any word as its surname. */
  beforeFullName?: WordList;
  /** Words that may stand before a name that is a whole answer: "yes". */
  answerOpeners?: WordList;
  /** The word for "name", which introduces no person in "file name". */
  nouns?: WordList;
  /** Titles that are units or abbreviations after a number: "ms", "dr". */
  ambiguousTitles?: WordList;
  /** Words that make a following "May" or "June" a month. */
  beforeMonth?: WordList;

  // After a name

  /** What comes before these phrases is a name if it could be one: "said", "lives". */
  verbs?: WordList;
  /** Beginnings of verbs that make a name even of an everyday word in lower case. */
  speechVerbs?: Pattern;
  /** Words that show a sentence's first word to be a first name ("Will has") or a surname ("Baker's"). */
  afterGivenName?: WordList;
  afterSurname?: WordList;
  /** Endings of verbs in the past tense. The word before such a verb may be its subject. */
  pastEndings?: Pattern;
  /** Words that end a name as the end of a sentence does: "and". */
  conjunctions?: WordList;
  /** Words that make the capitalised words beside them a place or a company: "Street", "Ltd". */
  designators?: WordList;
  /** Words that make a verb of the word before the apostrophe ("don't") or the hyphen. */
  afterApostrophe?: WordList;
  afterHyphen?: WordList;

  // Inside a name

  /** The small words inside names: "van". */
  particles?: WordList;
  /** The particles that may begin a name in lower case. */
  leadingParticles?: WordList;
  /** Words that make a patronymic of the name before them. */
  patronymicWords?: WordList;
  /** How surnames in Latin letters end, and English words seldom do. */
  surnameEndings?: Pattern;

  // Names and words that look alike

  /** Names that are also everyday words, where the dictionaries do not say so. */
  everyday?: WordList;
  /** First names that are also common verbs, or stop words. */
  verbNames?: WordList;
  stopWordNames?: WordList;
  /** What a speaker may be called in place of a name: "customer". */
  roles?: WordList;
  /** Endings that show a word to be no name, even though no dictionary has it. */
  wordEndings?: Pattern;
  /** Endings of words that describe a name: "my name is spelled wrong". */
  descriptiveEndings?: Pattern;
  /** Letters that are words and no initials in lower case. */
  oneLetterWords?: WordList;
  /** A pronoun of one letter, in the letter case that it has inside a sentence. */
  oneLetterPronoun?: Pattern;
  /** Short words that typos stretch or glue to others: "okkk", "thankyou". */
  shortWords?: WordList;
}
