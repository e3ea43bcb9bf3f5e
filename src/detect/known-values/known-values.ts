import { randomUUID } from 'node:crypto';
import type { Span } from '../../domain/pii.js';
import { formatToken, TOKEN_PATTERN, type Token } from '../../domain/tokens.js';
import { distinct } from '../../platform/lists.js';
import { mapWithPauses } from '../../platform/pause.js';
import { isEveryday } from '../names/everyday.js';
import type { Scan } from '../scan.js';
import type { KnownValue, TokenEntry } from './entry.js';
import { foldedWords, identityOf } from './identity.js';
import { NameParts } from './name-parts.js';
import { ValueFinder } from './value-finder.js';

/** Tokens that are not stored are numbered from here. No vault counts this far, so none of them ever stands for a value. */
const FIRST_UNSTORED = 900_001;

const SHORTEST_FOUND = 3;

/** A space's vault, opened: which token stands for which text. A draft adds to it without changing it. */
export class KnownValues {
  readonly #byToken = new Map<string, TokenEntry>();
  readonly #bySpelling = new Map<string, KnownValue>();
  readonly #byIdentity = new Map<string, KnownValue>();
  readonly #sure = { finder: new ValueFinder(), names: new NameParts() };
  readonly #unsure = { finder: new ValueFinder(), names: new NameParts() };
  readonly #unlearnt = { finder: new ValueFinder(), values: new Array<KnownValue>() };
  /** The values that `find` may pass over, because they are everyday words or very short. */
  readonly #plain = new ValueFinder();
  readonly #lookalikes = new Set<string>();
  /** For each type, and each value's variants, a number below which none is free. */
  readonly #taken = new Map<string, number>();

  #state = {};

  private readonly base: KnownValues | undefined;
  private readonly unstored: boolean;
  readonly ofTeam: boolean;

  constructor({
    base,
    unstored = false,
    ofTeam = false,
  }: { base?: KnownValues; unstored?: boolean; ofTeam?: boolean } = {}) {
    this.base = base;
    this.unstored = unstored;
    this.ofTeam = ofTeam;
  }

  /** An empty object that is replaced by another whenever a value is added. */
  get state(): object {
    return this.#state;
  }

  get isEmpty(): boolean {
    return this.#byToken.size === 0 && (this.base?.isEmpty ?? true);
  }

  /** In a draft, only of what the draft has added. */
  get size(): number {
    return this.#byToken.size;
  }

  /** In a draft, only what the draft has added. */
  get entries(): TokenEntry[] {
    return [...this.#byToken.values()];
  }

  draft({ unstored }: { unstored: boolean }): KnownValues {
    return new KnownValues({ base: this, unstored, ofTeam: this.ofTeam });
  }

  /** Applies changes from the ledger. Adding is done in place; when a value goes, the rest are indexed anew. */
  async updated(changes: readonly TokenEntry[]): Promise<KnownValues> {
    const replaces = changes.some(({ token }) => this.#byToken.has(formatToken(token)));
    const target = replaces ? new KnownValues({ ofTeam: this.ofTeam }) : this;
    const entries = new Map(replaces ? this.#byToken : []);
    for (const entry of changes) entries.set(formatToken(entry.token), entry);
    await mapWithPauses([...entries.values()], (entry) => target.#add(entry));
    return target;
  }

  entryOf(token: string): TokenEntry | undefined {
    return this.#byToken.get(token) ?? this.base?.entryOf(token);
  }

  /** The token of this very spelling, or else the first token of the value that it is a spelling of. */
  lookUp(type: string, spelling: string): Token | undefined {
    const exact = this.#withSpelling(spelling);
    if (exact) return exact.token;
    const same = this.#withIdentity(`${type}:${identityOf(type, spelling)}`);
    if (same) return { ...same.token, variant: 0 };
    if (type !== 'PERSON') return undefined;
    // "Anna" is a spelling of "Anna Keller" for as long as the space knows one Anna, whichever came first.
    const bearers = this.bearersOf(spelling);
    const [bearer, another] = bearers.length > 0 ? bearers : this.#knownByPartOf(spelling);
    return bearer === undefined || another !== undefined ? undefined : this.tokenOf(type, bearer);
  }

  /** The token of a value's first spelling. */
  tokenOf(type: string, number: number): Token {
    return { type, number, variant: 0, ...(this.ofTeam && { team: true }) };
  }

  /** The numbers of the people whose names hold every part of this one. */
  bearersOf(name: string): number[] {
    return distinct(this.#nameParts().flatMap((names) => names.bearersOf(name)));
  }

  /** The entry of this very spelling, made if there is none. Once it has been surely found, it stays sure. */
  learn(type: string, spelling: string, { unsure }: Pick<TokenEntry, 'unsure'> = {}): KnownValue {
    const exact = this.#withSpelling(spelling);
    if (exact?.unsure && !unsure) this.#add({ ...exact, unsure });
    if (exact) return exact;
    const same = this.lookUp(type, spelling);
    const tokenAt = (n: number): Token => (same ? { ...same, variant: n } : this.tokenOf(type, n));
    const token = tokenAt(this.#firstFree(same ? formatToken(same) : type, tokenAt));
    const value = { id: randomUUID(), token, spelling, unsure };
    this.#add(value);
    return value;
  }

  /** Makes sure that token-like text which stands for nothing today never comes to. */
  reserve(token: Token): void {
    if ((token.team ?? false) !== this.ofTeam) return;
    if (!this.entryOf(formatToken(token))) this.#add({ id: randomUUID(), token, spelling: null });
  }

  /** Makes sure that a word which only looks like one of the tokens is never restored. */
  addLookalike(lookalike: string): void {
    if (this.isLookalike(lookalike)) return;
    const tokenAt = (number: number): Token => this.tokenOf('LOOKALIKE', number);
    this.#add({
      id: randomUUID(),
      token: tokenAt(this.#firstFree('LOOKALIKE', tokenAt)),
      spelling: null,
      lookalike,
    });
  }

  isLookalike(word: string): boolean {
    return this.#lookalikes.has(word) || (this.base?.isLookalike(word) ?? false);
  }

  /** Where known values recur in a text, in any spelling. */
  find(scan: Scan, { evenUnsure = false }: { evenUnsure?: boolean | undefined } = {}): Span[] {
    const own = (evenUnsure ? [this.#sure, this.#unsure] : [this.#sure]).flatMap(({ finder, names }) => [
      ...finder.find(scan),
      ...names.find(scan),
    ]);
    return [...own, ...(this.base?.find(scan, { evenUnsure }) ?? [])];
  }

  /** Like `find`, for a text into which values were restored. Any value counts in its exact spelling, even the name "Will". */
  findRestored(scan: Scan): Span[] {
    const plain = [...this.#plain.find(scan), ...(this.base ? this.base.#plain.find(scan) : [])];
    return [
      ...this.find(scan, { evenUnsure: true }),
      ...plain.filter(({ start, end }) => this.#withSpelling(scan.text.slice(start, end))),
    ];
  }

  /** The values that have been said not to be personal. */
  get unlearnt(): readonly KnownValue[] {
    return this.base?.unlearnt ?? this.#unlearnt.values;
  }

  /** Where the unlearnt values stand in a text. The type of each span is its entry's id. */
  findUnlearnt(scan: Scan): Span[] {
    return this.base?.findUnlearnt(scan) ?? this.#unlearnt.finder.find(scan);
  }

  /** Puts the unlearnt values back in place of their tokens. */
  withUnlearnt(text: string): string {
    return this.unlearnt.length === 0 ? text : this.restore(text, ({ unlearnt = false }) => unlearnt);
  }

  /** Puts values back in place of their tokens, in one pass, so that a value is never itself read as a token. */
  restore(text: string, allowed: (entry: TokenEntry) => boolean = () => true): string {
    return text.replace(TOKEN_PATTERN, (token) => {
      const entry = this.entryOf(token);
      return entry && allowed(entry) ? (entry.spelling ?? token) : token;
    });
  }

  #add(entry: TokenEntry): void {
    const { token, spelling } = entry;
    this.#state = {};
    this.#byToken.set(formatToken(token), entry);
    if (entry.lookalike !== undefined) this.#lookalikes.add(entry.lookalike);
    if (spelling === null) return;
    const value = { ...entry, spelling };
    this.#bySpelling.set(spelling, value);
    if (entry.unlearnt) {
      this.#unlearnt.values.push(value);
      this.#unlearnt.finder.add(entry.id, spelling, { evenEveryday: true, asCut: true });
      return;
    }
    this.#byIdentity.set(`${token.type}:${identityOf(token.type, spelling)}`, value);
    const { finder, names } = entry.unsure ? this.#unsure : this.#sure;
    if (token.type === 'PERSON') names.add(spelling, token.number);
    // A name of several words is also found as a whole, with its initials and particles.
    const isTelling = /\S\s+\S|\d/.test(spelling) && !foldedWords(spelling).every(isEveryday);
    if (token.type !== 'PERSON' || isTelling) finder.add(token.type, spelling);
    if (!isTelling || spelling.length < SHORTEST_FOUND)
      this.#plain.add(token.type, spelling, { evenEveryday: true });
  }

  #nameParts(): NameParts[] {
    return [this.#sure.names, this.#unsure.names, ...(this.base ? this.base.#nameParts() : [])];
  }

  /** The people of whom no more is known than a part of this name. */
  #knownByPartOf(name: string): number[] {
    const all = this.#nameParts();
    return distinct(all.flatMap((names) => names.bearersOfAny(name))).filter((person) =>
      all.every((names) => names.isWithin(person, name)),
    );
  }

  #withSpelling(spelling: string): KnownValue | undefined {
    return this.#bySpelling.get(spelling) ?? (this.base && this.base.#withSpelling(spelling));
  }

  #withIdentity(identity: string): KnownValue | undefined {
    return this.#byIdentity.get(identity) ?? (this.base && this.base.#withIdentity(identity));
  }

  /** Entries are never removed, only emptied, so a number that was once used is never free again. */
  #firstFree(series: string, tokenAt: (number: number) => Token): number {
    let number =
      this.#taken.get(series) ??
      (this.unstored ? FIRST_UNSTORED : this.base ? this.base.#firstFree(series, tokenAt) : 1);
    while (this.entryOf(formatToken(tokenAt(number)))) number++;
    this.#taken.set(series, number);
    return number;
  }
}
