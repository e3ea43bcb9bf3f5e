import { LRUCache } from 'lru-cache';
import type { Team, User } from '../domain/access.js';
import type { Blind, SpaceId } from '../domain/brands.js';
import { distinct } from '../platform/lists.js';
import type { Ledger } from '../stores/ledger/port.js';
import { Cipher } from './keys/cipher.js';
import { missingKey, type Keyring } from './keys/keyring.js';

const REF = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

/** Each tenant's lookup key, which hides user and session ids and seals what outlives a space. */
export class Tenants {
  readonly #ciphers = new LRUCache<string, Cipher>({ max: 10_000 });

  constructor(
    private readonly keyring: Keyring,
    private readonly ledger: Ledger,
  ) {}

  async cipher(tenant: string): Promise<Cipher> {
    let cipher = this.#ciphers.get(tenant);
    if (!cipher) {
      cipher = new Cipher(await this.#keyOf(tenant));
      this.#ciphers.set(tenant, cipher);
    }
    return cipher;
  }

  async user(tenant: string, userId: string): Promise<User> {
    return { tenant, lookup: (await this.cipher(tenant)).blind('user', userId) };
  }

  /** A user's ref is the id of their space. */
  async userWithRef(tenant: string, ref: string): Promise<User | null> {
    const space = REF.test(ref) ? await this.ledger.spaces.get(ref as SpaceId) : null;
    return space?.tenant === tenant && space.team === null ? { tenant, lookup: space.lookup } : null;
  }

  /** Whether this is the ref of a user whose erasure has begun or completed. */
  async wasRef(tenant: string, ref: string): Promise<boolean> {
    return REF.test(ref) && (await this.ledger.erasures.ofSpace(ref as SpaceId))?.tenant === tenant;
  }

  /** Finds the user's id among the words of a text. The id may not be stored, so each word is hashed and compared. */
  async idsIn(text: string, { tenant, lookup }: User): Promise<string[]> {
    const cipher = await this.cipher(tenant);
    const words = text.match(/[^\s"'`(),;:/=<>[\]{}]{3,256}/g) ?? [];
    return distinct(words.flatMap((word) => [word, word.replace(/^#|[.!?]+$/g, '')])).filter(
      (word) => cipher.blind('user', word) === lookup,
    );
  }

  async team(tenant: string, name: string): Promise<Team> {
    return { tenant, name, lookup: (await this.cipher(tenant)).blind('team', name) };
  }

  /** Hashes with the tenant's key and not the space's, so that a session can stay closed after its user is erased. */
  async session(user: User, sessionId: string | undefined): Promise<Blind | null> {
    return sessionId === undefined
      ? null
      : (await this.cipher(user.tenant)).blind('session', user.lookup, sessionId);
  }

  async #keyOf(tenant: string): Promise<Buffer> {
    const name = { kind: 'tenant', id: tenant } as const;
    const inUse = await this.ledger.spaces.anyIn(tenant);
    const key = await this.keyring.find(name);
    // A new key would make every user of the tenant look unknown.
    if (!key && inUse) throw missingKey(name);
    return key ?? this.keyring.create(name);
  }
}
