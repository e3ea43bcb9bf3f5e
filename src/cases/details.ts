/** What the caller said of a request. It is sealed with the tenant's key, because it outlives the user's key. */
import { DateTime } from 'luxon';
import type { CaseFields } from '../contract/compliance/cases.js';
import type { Sealed } from '../domain/brands.js';
import { codeOf, invalidField } from '../platform/errors.js';
import { DAY, fromIso, type Instant } from '../platform/time.js';
import type { Cipher } from '../vault/keys/cipher.js';

export interface CaseDetails {
  reference: string | null;
  /** Absent if the request was received when it was made. */
  receivedAt?: Instant | undefined;
  /** Set if the request matched nobody. */
  notice?: string | undefined;
  /** What a deletion by value leaves alone. */
  left?: string[] | undefined;
  /** Marks the erasure that ends a merge. */
  merged?: true;
}

export function detailsOf({ reference, receivedAt }: CaseFields, now: Instant): CaseDetails {
  const received = fromIso(receivedAt);
  // East of Greenwich, today's date can be ahead of UTC.
  if (received !== undefined && received > now + DAY)
    throw invalidField('receivedAt', 'must not be in the future');
  return {
    reference: reference ?? null,
    receivedAt: received === undefined ? undefined : Math.min(received, now),
  };
}

export function sealDetails(cipher: Cipher, id: string, details: CaseDetails): Sealed {
  return cipher.seal(`reference:${id}`, details);
}

/** The details are empty if a restore has lost the tenant key that sealed them. The request must still complete. */
export function openDetails(cipher: Cipher, id: string, sealed: Sealed): CaseDetails {
  try {
    return cipher.open(`reference:${id}`, sealed) as CaseDetails;
  } catch (error) {
    if (codeOf(error) === 'unreadable') return { reference: null };
    throw error;
  }
}

/** One calendar month after receipt (GDPR article 12(3)). A request of 31 January is due on the last day of February. */
export function dueAfter(receivedAt: Instant): Instant {
  return DateTime.fromMillis(receivedAt, { zone: 'utc' }).plus({ months: 1 }).toMillis();
}
