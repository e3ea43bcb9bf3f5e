/** Whose a value is, as far as a user's own words and facts tell. */
import { claimsAsOwn } from '../detect/claimed-as-own.js';
import type { TokenEntry } from '../detect/known-values/entry.js';
import { THE_USER } from '../domain/facts.js';
import { predicateName } from '../domain/predicates.js';
import {
  isFact,
  isMemory,
  type FactRecord,
  type LedgerRecord,
  type MemoryRecord,
} from '../domain/records.js';
import { formatToken, TOKEN_PATTERN } from '../domain/tokens.js';
import { openFact, openMemory } from '../vault/bodies.js';
import { entityKey } from '../vault/entity-keys.js';
import type { OpenSpace } from '../vault/spaces.js';

/** The built-in predicates whose value identifies its subject. */
const IDENTIFYING = new Set([
  'name',
  'address_as',
  'birthday',
  'address',
  'lives_in',
  'email',
  'phone',
  'contact_channel',
]);

/** Names a value under all of its spellings. */
export function valueKeyOf({ token }: Pick<TokenEntry, 'token'>): string {
  return formatToken({ ...token, variant: 0 });
}

/** Collects the evidence from a user's records. */
export class Ownership {
  readonly #own = new Set<string>();
  readonly #others = new Set<string>();
  /** The names under which the user's side has spoken. */
  readonly #speakers = new Set<string>();
  /** The values that a named speaker has claimed. They are the user's only if nobody else has spoken. */
  readonly #ofSpeakers = new Set<string>();

  constructor(private readonly space: OpenSpace) {}

  read(record: LedgerRecord): void {
    if (record.owner !== this.space.id) return;
    if (isFact(record)) this.#readFact(record);
    else if (isMemory(record)) this.#readMemory(record);
  }

  relationOf(entry: TokenEntry): 'own' | 'someone_else' | 'unknown' {
    const key = valueKeyOf(entry);
    if (this.#own.has(key) || (this.#speakers.size === 1 && this.#ofSpeakers.has(key))) return 'own';
    return this.#others.has(key) ? 'someone_else' : 'unknown';
  }

  #readFact(record: FactRecord): void {
    if (record.status === 'retracted') return;
    const { space } = this;
    const { subject, predicate, value, speaker } = openFact(space, record).body;
    const isOfUser = record.edge.subject === entityKey(space, THE_USER);
    const name = predicateName(predicate);
    for (const entry of this.#entriesIn(value)) {
      // A system of record may state any type under its own name, as in `iban` or `passport_number`.
      const identifies =
        IDENTIFYING.has(name) || name.replace(/_(?:number|address)$/, '') === entry.token.type.toLowerCase();
      const ofUser = speaker === null ? this.#own : this.#ofSpeakers;
      if (identifies) (isOfUser ? ofUser : this.#others).add(valueKeyOf(entry));
      else if (entry.token.type === 'PERSON') this.#others.add(valueKeyOf(entry));
    }
    for (const entry of isOfUser ? [] : this.#entriesIn(subject)) this.#others.add(valueKeyOf(entry));
  }

  #readMemory(record: MemoryRecord): void {
    const { text, role, name, title, document } = openMemory(this.space, record);
    if (role !== 'user' || record.kind !== 'message' || (title ?? document) !== undefined) return;
    const speakers = this.#entriesIn(name ?? '').map(valueKeyOf);
    for (const key of speakers) for (const keys of [this.#speakers, this.#ofSpeakers]) keys.add(key);
    for (const { 0: token, index } of text.matchAll(TOKEN_PATTERN)) {
      const entry = this.space.values.entryOf(token);
      // "My contact is…" names somebody else, so names are left to the facts.
      if (entry && entry.token.type !== 'PERSON' && claimsAsOwn(text.slice(0, index), entry.token.type))
        (speakers.length > 0 ? this.#ofSpeakers : this.#own).add(valueKeyOf(entry));
    }
  }

  #entriesIn(masked: string): TokenEntry[] {
    return (masked.match(TOKEN_PATTERN) ?? []).flatMap((token) => this.space.values.entryOf(token) ?? []);
  }
}
