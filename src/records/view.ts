import { requireScope } from '../auth/permissions.js';
import type { Memory } from '../contract/memories.js';
import type { Caller } from '../domain/access.js';
import type { LedgerRecord } from '../domain/records.js';
import { mapObject, type JsonObject } from '../platform/json.js';
import type { Instant } from '../platform/time.js';
import { categoriesOf } from '../vault/categories.js';
import type { OpenSpace } from '../vault/spaces.js';
import { maskedNow } from '../vault/tokens/masked-now.js';

/** How records are shown to one caller. */
export interface View extends OpenSpace {
  reveal: boolean;
  now: Instant;
}

/** A caller who asks to reveal without the scope is refused, even if there is nothing to show. */
export function mayReveal(caller: Caller, asked: boolean | undefined): boolean {
  if (asked) requireScope(caller, 'pii:reveal');
  return asked ?? false;
}

/**
 * Whether a team's record is about another user than the request names. Its session and source ids are then
 * hidden, because they are not masked and may identify that user.
 */
export function isAboutAnother({ id, owner }: View, record: LedgerRecord): boolean {
  return record.owner !== id && record.owner !== owner.id;
}

export function categoriesField(view: View, record: LedgerRecord): Pick<Memory, 'categories'> {
  const categories = categoriesOf(view, record);
  return categories.length > 0 ? { categories } : {};
}

export function ownershipOf(
  { id, team, owner }: View,
  record: LedgerRecord,
): Pick<Memory, 'team' | 'aboutUser' | 'private'> {
  if (team === null) return record.private ? { private: true } : {};
  return record.owner === id ? { team } : { team, aboutUser: record.owner === owner.id ? 'this' : 'other' };
}

/**
 * Returns the function that shows a record's texts, masked or revealed. A record reveals only the values that
 * it was stored with. A team's record about a user reveals none.
 */
export function textPresenter(view: View, record: LedgerRecord): (text: string) => string {
  if (!view.reveal || record.owner !== view.id) return (text) => maskedNow(view, record, text);
  const own = new Set(record.valueIds);
  return (text) => view.values.restore(text, ({ id }) => own.has(id));
}

export function presentObject(object: JsonObject, show: (text: string) => string): JsonObject {
  return mapObject(object, {
    key: show,
    value(value) {
      const shown = show(String(value));
      return shown === String(value) ? value : shown;
    },
  });
}
