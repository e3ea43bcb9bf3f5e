/** When two spellings are one phone number. */
import { parsePhoneNumberFromString, type PhoneNumber } from 'libphonenumber-js/min';
import { identityOf } from '../../detect/known-values/identity.js';
import { distinct } from '../../platform/lists.js';

/** The number without its country code, which people also write without its plus sign. */
export function nationalNumbersOf(phone: string): string[] {
  return distinct([identityOf('PHONE', phone), internationalOf(phone)?.nationalNumber ?? []].flat());
}

/**
 * Compares two spellings that have the same national number, which two countries can share. If only one has a country
 * code, they are `alike` unless the other is written as that country writes its numbers.
 */
export function comparePhones(a: string, b: string): 'same' | 'alike' | 'different' {
  const [first, second] = [internationalOf(a), internationalOf(b)];
  if (first && second) return first.countryCallingCode === second.countryCallingCode ? 'same' : 'different';
  const [known, other] = first ? [first, b] : [second, a];
  const national = digitsOf(known?.formatNational() ?? b);
  return [national, national.replace(/^8(?=\d{10}$)/, '')].includes(digitsOf(other)) ? 'same' : 'alike';
}

export function countryCodeOf(phone: string): string | undefined {
  return internationalOf(phone)?.countryCallingCode;
}

function internationalOf(phone: string): PhoneNumber | undefined {
  if (/^\(?(?:\+|00)/.test(phone)) return parsePhoneNumberFromString(phone.replace(/^\(?(?:\+|00) ?/, '+'));
  const digits = digitsOf(phone);
  // In Russia an 8 is dialled in place of the country code.
  const guessed =
    digits.length > 10 ? parsePhoneNumberFromString(`+${digits.replace(/^8(?=\d{10}$)/, '7')}`) : undefined;
  return guessed?.isValid() ? guessed : undefined;
}

function digitsOf(phone: string): string {
  return phone.replace(/\D/g, '');
}
