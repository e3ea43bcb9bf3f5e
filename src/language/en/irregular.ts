import { list } from '../language.js';

/** Forms that no stemmer can trace to their word. The first of each group is the word itself. */
const GROUPS = list(`
  become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught, choose chose chosen
  come came, draw drew drawn, drink drank, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought
  find found, fly flew flown, forget forgot forgotten, get got gotten, give gave given, go went gone, grow grew grown, hear heard
  hold held, keep kept, know knew known, lead led, lend lent, lose lost, make made, meet met, pay paid, ride rode ridden, run ran
  say said, see saw seen, sell sold, send sent, shoot shot, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent
  steal stole stolen, swim swam, take took taken, teach taught, tell told, think thought, throw threw thrown, wake woke, wear wore worn
  win won, write wrote written, child children kid kids, person people, man men, woman women, foot feet, tooth teeth, mother mom mum
  father dad, photo pic pics picture pictures photos, favorite favourite fave fav, color colour, mouse mice
`);

export const baseForms: ReadonlyMap<string, string> = new Map(
  GROUPS.flatMap((group) => {
    const [base = '', ...forms] = group.split(' ');
    return forms.map((form) => [form, base] as const);
  }),
);
