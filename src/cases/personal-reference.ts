import type { Warning } from '../contract/compliance/cases.js';
import { Scan } from '../detect/scan.js';
import type { User } from '../domain/access.js';
import { ifUnreadable } from '../platform/errors.js';
import type { Services } from '../services.js';
import { EVEN_RESTRICTED } from '../vault/space-records.js';
import { detect } from '../vault/tokens/masking.js';
import { userIdOf } from '../vault/user-ids.js';

/** A case number often has the form of these types. */
const LIKE_CASE_NUMBERS = new Set(['ID', 'CONTRACT', 'ACCOUNT', 'ACCESS_CODE', 'SECRET', 'PLATE']);

const WARNING: Warning = {
  code: 'personal_reference',
  message:
    'The reference seems to contain personal data. A reference outlives an erasure and is signed into the receipt, so use a case number instead.',
};

/** What a request is about, apart from its reference. */
interface Subject {
  user?: User | null;
  /** The user ids and values that the request itself gives. */
  named?: readonly (string | undefined)[];
}

/** Warns of a reference that is personal data. Call this while the user's vault can still be read. */
export async function referenceWarnings(
  services: Services,
  tenant: string,
  reference: string | undefined,
  subject: Subject = {},
): Promise<Warning[] | undefined> {
  return reference !== undefined && (await isPersonal(services, tenant, reference, subject))
    ? [WARNING]
    : undefined;
}

/** Uses no model, so that a request never waits for one. */
async function isPersonal(
  { spaces, allowLists }: Services,
  tenant: string,
  reference: string,
  { user, named = [] }: Subject,
): Promise<boolean> {
  const space = user && (await spaces.find(user, EVEN_RESTRICTED).catch(ifUnreadable(null)));
  if (space && space.values.find(new Scan(reference)).length > 0) return true;
  const words = wordsOf(reference);
  if (
    [...named, space && userIdOf(space)].some(
      (text) => text && text.trim().length > 2 && words.includes(wordsOf(text)),
    )
  )
    return true;
  const [spans = []] = await detect([reference], { policy: await allowLists.policyOf(tenant), tagger: null });
  return spans.some(({ type }) => !LIKE_CASE_NUMBERS.has(type));
}

/** With a space at each end, so that one text can be found in another by whole words. */
function wordsOf(text: string): string {
  return ` ${
    text
      .toLowerCase()
      .split(/[^\p{L}\p{N}]+/u)
      .filter(Boolean)
      .join(' ') || text
  } `;
}
