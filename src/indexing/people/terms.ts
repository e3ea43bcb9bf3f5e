/** The terms by which a value is found, whatever its spelling. */
import { parsePhoneNumberFromString } from 'libphonenumber-js/min';
import type { KnownValue } from '../../detect/known-values/entry.js';
import { foldedWords, identityOf } from '../../detect/known-values/identity.js';
import { partsOfName } from '../../detect/known-values/name-parts.js';
import { plainView } from '../../detect/plain-view.js';
import { distinct } from '../../platform/lists.js';

/** What a search looks for. The value's type is not known, so it is read as each type that it could be. */
export interface Wanted {
  /** A value matches if it has any of these terms. */
  wholes: string[];
  /** A name matches if it has all of these terms. */
  parts: string[];
  userId: string;
  countryCode: string | undefined;
}

/** `exact`: the value itself, in some spelling. `partial`: a longer name that contains every word of the value. */
export type Match = 'exact' | 'partial';

const PHONE_LIKE = /^(?:tel:)?[\d\s()+./-]{6,}$/i;
const EMAIL_WITHIN = /[^\s<>()[\]:,;"]+@[^\s<>()[\]:,;"]*[\p{L}\d]/u;

export function wantedBy(value: string): Wanted {
  const plain = plainView(value).text.trim();
  // An address is often pasted as `Name <address>` or `mailto:address`.
  const email = EMAIL_WITHIN.exec(plain)?.[0];
  const phone = PHONE_LIKE.test(plain) ? plain.replace(/^tel:/i, '') : undefined;
  const identities = [
    ...['EMAIL', 'BIRTH_DATE', 'ID'].map((type) => identityOf(type, email ?? plain)),
    ...(phone === undefined ? [] : phoneIdentities(phone)),
  ];
  return {
    wholes: distinct(identities).map((identity) => `value ${identity}`),
    parts: email === undefined && phone === undefined ? termsOfName(plain) : [],
    userId: termOfUserId(email ?? value),
    countryCode: phone === undefined ? undefined : countryCodeOf(phone),
  };
}

export function termsOfValue({ token: { type }, spelling }: KnownValue): string[] {
  // A whole name is also a term, because a name of only initials or digits has no parts.
  if (type === 'PERSON') return [...termsOfName(spelling), `value ${foldedWords(spelling).join('')}`];
  const identities = type === 'PHONE' ? phoneIdentities(spelling) : [identityOf(type, spelling)];
  return identities.map((identity) => `value ${identity}`);
}

export function termOfUserId(userId: string): string {
  return `user ${plainView(userId).text.trim().toLowerCase()}`;
}

export function matchOf({ wholes, parts, countryCode }: Wanted, value: KnownValue): Match | null {
  const terms = termsOfValue(value);
  if (wholes.some((term) => terms.includes(term))) {
    // Two countries can have the same national number.
    const own = value.token.type === 'PHONE' ? countryCodeOf(value.spelling) : undefined;
    return own && countryCode && own !== countryCode ? null : 'exact';
  }
  if (parts.length === 0 || !parts.every((term) => terms.includes(term))) return null;
  return termsOfName(value.spelling).length === parts.length ? 'exact' : 'partial';
}

function termsOfName(name: string): string[] {
  return distinct(partsOfName(name)).map((part) => `name ${part}`);
}

/** People also write a country code without its plus sign. */
function phoneIdentities(phone: string): string[] {
  const digits = phone.replace(/\D/g, '');
  const international = digits.length > 10 ? parsePhoneNumberFromString(`+${digits}`) : undefined;
  const national = international?.isValid() ? [international.nationalNumber] : [];
  return distinct([identityOf('PHONE', phone), ...national]);
}

function countryCodeOf(phone: string): string | undefined {
  return parsePhoneNumberFromString(phone.replace(/^\(?(?:\+|00) ?/, '+'))?.countryCallingCode;
}
