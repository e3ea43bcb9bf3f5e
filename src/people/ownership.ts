/** Whose a value is, as far as a user's own words and facts tell. */
import { claimsAsOwn, mayBeAnothers } from '../detect/claimed-as-own.js';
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

/** The built-in predicates whose value identifies its subject, each with the type of that value. */
const IDENTIFYING = new Map([
  ['name', 'PERSON'],
  ['address_as', 'PERSON'],
  ['birthday', 'BIRTH_DATE'],
  ['lives_in', 'ADDRESS'],
]);

/** Names a value under all of its spellings. */
export function valueKeyOf({ token }: Pick<TokenEntry, 'token'>): string {
  return formatToken({ ...token, variant: 0 });
}

/**
 * - `stated`: a caller has stated it as a fact about the user.
 * - `claimed`, `claimedBySpeaker`: the user's side has said that it is theirs, with no name or under a name.
 * - `doubted`: it stands somewhere in a way that may make it somebody else's.
 * - `anothers`: a fact gives it to somebody else.
 */
type Evidence = 'stated' | 'claimed' | 'claimedBySpeaker' | 'doubted' | 'anothers';

/** Collects the evidence from a user's records. Showing another person's value does more harm than hiding one's own. */
export class Ownership {
  readonly #evidence = new Map<string, Set<Evidence>>();
  /** The names under which the user's side has spoken. */
  readonly #speakers = new Set<string>();

  constructor(private readonly space: OpenSpace) {}

  read(record: LedgerRecord): void {
    if (record.owner !== this.space.id) return;
    if (isFact(record)) this.#readFact(record);
    else if (isMemory(record)) this.#readMemory(record);
  }

  relationOf(entry: TokenEntry): 'own' | 'someone_else' | 'unknown' {
    const has = (evidence: Evidence): boolean =>
      this.#evidence.get(valueKeyOf(entry))?.has(evidence) ?? false;
    const isClaimed = has('claimed') || (has('claimedBySpeaker') && this.#speakers.size === 1);
    if (has('stated') || (isClaimed && !has('doubted'))) return 'own';
    return has('anothers') ? 'someone_else' : 'unknown';
  }

  #readFact(record: FactRecord): void {
    if (record.status === 'retracted') return;
    const {
      subject,
      predicate,
      value,
      speaker,
      standalone,
      onlyRead = !standalone,
    } = openFact(this.space, record).body;
    const isOfUser = record.edge.subject === entityKey(this.space, THE_USER);
    const ofUser = !onlyRead ? 'stated' : speaker === null ? 'claimed' : 'claimedBySpeaker';
    // Any type can also be given under its own name, as in `email`, `iban` or `passport_number`.
    const name = predicateName(predicate);
    const type = IDENTIFYING.get(name) ?? name.replace(/_(?:number|address)$/, '').toUpperCase();
    for (const entry of this.#entriesIn(value)) {
      if (entry.token.type === type) this.#note(entry, isOfUser ? ofUser : 'anothers');
      else if (entry.token.type === 'PERSON') this.#note(entry, 'anothers');
    }
    for (const entry of isOfUser ? [] : this.#entriesIn(subject)) this.#note(entry, 'anothers');
  }

  #readMemory(record: MemoryRecord): void {
    const { text, role, name, title, document } = openMemory(this.space, record);
    if (role !== 'user' || (title ?? document) !== undefined) return;
    const speakers = this.#entriesIn(name ?? '');
    for (const entry of speakers) {
      this.#speakers.add(valueKeyOf(entry));
      this.#note(entry, 'claimedBySpeaker');
    }
    for (const { 0: token, index } of text.matchAll(TOKEN_PATTERN)) {
      const [entry, before] = [this.space.values.entryOf(token), text.slice(0, index)];
      if (!entry) continue;
      if (mayBeAnothers(before)) this.#note(entry, 'doubted');
      // "My contact is…" names somebody else, so names are left to the facts.
      else if (
        record.kind === 'message' &&
        entry.token.type !== 'PERSON' &&
        claimsAsOwn(before, entry.token.type)
      )
        this.#note(entry, speakers.length > 0 ? 'claimedBySpeaker' : 'claimed');
    }
  }

  #note(entry: TokenEntry, evidence: Evidence): void {
    const key = valueKeyOf(entry);
    this.#evidence.set(key, (this.#evidence.get(key) ?? new Set<Evidence>()).add(evidence));
  }

  #entriesIn(masked: string): TokenEntry[] {
    return (masked.match(TOKEN_PATTERN) ?? []).flatMap((token) => this.space.values.entryOf(token) ?? []);
  }
}
