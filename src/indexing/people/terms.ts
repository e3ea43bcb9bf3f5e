/** The terms by which a value is found, whatever its spelling. */
import type { KnownValue } from '../../detect/known-values/entry.js';
import { foldedWords, identityOf } from '../../detect/known-values/identity.js';
import { partsOfName } from '../../detect/known-values/name-parts.js';
import { plainView } from '../../detect/plain-view.js';
import { LANGUAGES, wordsOfAll } from '../../language/languages.js';
import { foldWord, typedForms } from '../../language/words.js';
import { distinct } from '../../platform/lists.js';
import { comparePhones, nationalNumbersOf } from './phones.js';

/** The words of a name or a street address. Their order does not matter. */
interface Wording {
  kind: 'name' | 'address';
  words: string[];
}

/** What a search looks for. The value's type is not known, so it is read as each type that it could be. */
export interface Wanted {
  /** The value itself has one of these terms. */
  same: string[];
  /** A longer name or address has all the terms of one of these groups. */
  longer: string[][];
  /** A shorter name or address has one of these terms. */
  shorter: string[];
  userId: string;
  phone: string | undefined;
}

/** `similar` is a longer name or address, or a phone number that may be another country's. */
export type Likeness = 'same' | 'similar' | 'shorter';

const PHONE_LIKE = /^(?:tel:)?[\d\s()+./-]{6,}$/i;
const EMAIL_WITHIN = /[^\s<>()[\]:,;"]+@[^\s<>()[\]:,;"]*[\p{L}\d]/u;
const HONORIFICS = wordsOfAll(({ cues }) => cues?.honorifics);
const STOP_WORDS = new Set(LANGUAGES.flatMap(({ stopWords }) => stopWords).map(foldWord));
const SHARP_S = '\u00df';
/** A longer text is no name or address. */
const MOST_WORDS = 16;

export function wantedBy(value: string): Wanted {
  const plain = plainView(value).text.trim();
  // An address is often pasted as `Name <address>` or `mailto:address`.
  const email = EMAIL_WITHIN.exec(plain)?.[0];
  const phone = PHONE_LIKE.test(plain) ? plain.replace(/^tel:/i, '') : undefined;
  const identities = [
    ...['EMAIL', 'BIRTH_DATE', 'ID'].map((type) => identityOf(type, email ?? plain)),
    ...(phone === undefined ? [] : nationalNumbersOf(phone)),
  ];
  const wordings = (email ?? phone) ? [] : /\d/.test(plain) ? asAddress(plain) : asName(plain);
  return {
    same: distinct([...identities.map(termOfIdentity), ...wordings.map(termOfWhole)]),
    longer: wordings.map(termsOfWords),
    shorter: distinct(wordings.flatMap(shorterThan).map(termOfWhole)),
    userId: termOfUserId(email ?? value),
    phone,
  };
}

export function termsOfValue({ token: { type }, spelling }: KnownValue): string[] {
  // In an earlier release, a name directly before an e-mail address could become one value with it.
  const email = type === 'EMAIL' && /\s/.test(spelling) ? EMAIL_WITHIN.exec(spelling) : null;
  const name = type === 'PERSON' ? spelling : spelling.slice(0, email?.index ?? 0);
  const wordings = type === 'ADDRESS' ? asAddress(spelling) : asName(name);
  const identities =
    type === 'PHONE'
      ? nationalNumbersOf(spelling)
      : [
          identityOf(type === 'PERSON' ? 'ID' : type, spelling),
          ...(email ? [identityOf(type, email[0])] : []),
        ];
  return [...identities.map(termOfIdentity), ...wordings.map(termOfWhole), ...wordings.flatMap(termsOfWords)];
}

export function termOfUserId(userId: string): string {
  return `user ${plainView(userId).text.trim().toLowerCase()}`;
}

export function likenessOf({ same, longer, shorter, phone }: Wanted, value: KnownValue): Likeness | null {
  const terms = new Set(termsOfValue(value));
  const has = (term: string): boolean => terms.has(term);
  if (same.some(has)) {
    if (phone === undefined || value.token.type !== 'PHONE') return 'same';
    return ({ same: 'same', alike: 'similar', different: null } as const)[
      comparePhones(phone, value.spelling)
    ];
  }
  return longer.some((group) => group.every(has)) ? 'similar' : shorter.some(has) ? 'shorter' : null;
}

const termOfIdentity = (identity: string): string => `value ${identity}`;
const termOfWhole = ({ kind, words }: Wording): string => `whole ${kind} ${words.toSorted().join(' ')}`;
const termsOfWords = ({ kind, words }: Wording): string[] => words.map((word) => `${kind} ${word}`);

function asName(text: string): Wording[] {
  return wordingsOf('name', text, (form) =>
    partsOfName(
      foldedWords(form)
        .filter((word) => !HONORIFICS.has(word))
        .join(' '),
    ),
  );
}

/** Detection may take the article before a street for a part of the address. */
function asAddress(text: string): Wording[] {
  return wordingsOf('address', text, (form) => foldedWords(form).filter((word) => !STOP_WORDS.has(word)));
}

/** A text with an umlaut has a second wording, in which the umlaut is typed as two letters. */
function wordingsOf(kind: Wording['kind'], text: string, wordsOf: (form: string) => string[]): Wording[] {
  return distinct(typedForms(text.normalize().toLowerCase().replaceAll(SHARP_S, 'ss')))
    .map((form) => ({ kind, words: distinct(wordsOf(form)) }))
    .filter(({ words }) => words.length > 0 && words.length <= MOST_WORDS);
}

/** An address without its end. A name without any one word, and its last word alone, which is mostly the surname. */
function shorterThan({ kind, words }: Wording): Wording[] {
  const withoutEnd = words.map((_, i) => words.slice(0, i)).slice(2);
  const withoutOne = words.length > 2 ? words.map((_, i) => words.toSpliced(i, 1)) : [];
  const lists =
    kind === 'address' ? withoutEnd : [...withoutOne, ...(words.length > 1 ? [words.slice(-1)] : [])];
  return lists.map((list) => ({ kind, words: list }));
}
