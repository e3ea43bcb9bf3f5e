import { isInflected, readingsOf } from '../../language/alphabets.js';
import { WITH_NAME_RULES, wordsOfAll } from '../../language/languages.js';
import { flagsOf, Is } from '../../language/lexicon.js';
import { isStopWord } from '../../language/terms.js';
import { wordsIn } from '../../language/words.js';

const LISTED = wordsOfAll(
  ({ names, smallTalk }) => [names?.everyday, names?.roles, smallTalk].flatMap((words) => words ?? []),
  WITH_NAME_RULES,
);

/** Whether a language's own list names the word as an everyday one. */
export function isListed(folded: string): boolean {
  return LISTED.has(folded);
}

/** Whether a word is met more often as an ordinary word than as a name: "will", "may". */
export function isEveryday(folded: string): boolean {
  if (LISTED.has(folded) || isStopWord(folded)) return true;
  const flags = flagsOf(folded);
  // The dictionary's counts are too thin to trust, so any common reading counts, except of a well-known name.
  if (isInflected(folded)) return readingsOf(folded).common > (flags & (Is.Given | Is.Family) ? 0.85 : 0);
  return (
    (flags & (Is.Common | Is.Date | Is.Food)) !== 0 ||
    ((flags & Is.Ordinary) !== 0 && !(flags & Is.Given && flags & Is.Familiar))
  );
}

const ROLES = wordsOfAll(({ names }) => names?.roles, WITH_NAME_RULES);

/** Whether a speaker's name only says what they are: "user", "Customer Support". */
export function isRoleName(name: string): boolean {
  return wordsIn(name).every(({ folded }) => ROLES.has(folded));
}
