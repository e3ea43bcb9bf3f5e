import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { KnownValues } from '../detect/known-values/known-values.js';
import type { Place, Team, User } from '../domain/access.js';
import type { Blind, SpaceId } from '../domain/brands.js';
import { ifUnreadable, MemveilError } from '../platform/errors.js';
import { KeyedLock } from '../platform/keyed-lock.js';
import { mapWithPauses } from '../platform/pause.js';
import { MINUTE, type Clock } from '../platform/time.js';
import type { Policy } from '../policy/policy.js';
import type { KeyStore } from '../stores/keys/port.js';
import type { Change, Ledger, Space } from '../stores/ledger/port.js';
import type { AllowLists } from './allow-lists.js';
import { Cipher } from './keys/cipher.js';
import { missingKey, type Keyring } from './keys/keyring.js';
import { EVEN_RESTRICTED, SpaceRecords, type Access, type Owner } from './space-records.js';
import { openEntry } from './tokens/entries.js';
import { sealUserId, userIdOf } from './user-ids.js';

/** A space at one version, with its key unwrapped and its vault read. */
export interface OpenSpace extends Space {
  cipher: Cipher;
  values: KnownValues;
  policy: Policy;
  records: SpaceRecords;
  /** The owner of new records: the space itself, or the user whom a write to a team is about. */
  owner: Owner;
}

/** A team's space, for writing or asking about one user. */
export function aboutUser(team: OpenSpace, user: Owner | null): OpenSpace {
  if (!user) return team;
  team.records.addOwner(user);
  return { ...team, owner: user };
}

/** Computes a change from a space's current state. The plan runs again if the space changes before the commit. */
export type Plan<T> = (space: OpenSpace) => Promise<{ change: Change | null; result: T }>;

interface Unlocked {
  cipher: Cipher;
  values: KnownValues;
  vaultVersion: number;
}

/** How long a space's key and plain text may stay in a process after their last use there. */
export const IDLE_LIFETIME = 10 * MINUTE;

/** The cache's size, in vault values. One key counts as `KEY_COST` values. */
const CACHED_VALUES = 100_000;
const KEY_COST = 100;

const MAX_ATTEMPTS = 30;

/** All access to a space's key, and every change to a space, goes through this class. */
export class Spaces {
  readonly #writers = new KeyedLock();
  readonly #unlocking = new KeyedLock();
  readonly #keyDestroyedListeners: ((space: SpaceId) => void)[] = [];
  readonly #unlocked = new LRUCache<SpaceId, Unlocked>({
    maxSize: CACHED_VALUES,
    sizeCalculation: ({ values }) => Math.min(KEY_COST + values.size, CACHED_VALUES),
    ttl: IDLE_LIFETIME,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  constructor(
    private readonly stores: { ledger: Ledger; keys: KeyStore },
    private readonly keyring: Keyring,
    private readonly allowLists: AllowLists,
    private readonly clock: Clock,
  ) {}

  /** Null for a user who is unknown, restricted or being erased. */
  async find(user: User, access?: Access): Promise<OpenSpace | null> {
    return this.#open(await this.stores.ledger.spaces.find(user), access);
  }

  /** Opens the place's space. For a team with a user, applies `aboutUser`. */
  async at({ team, user }: Place, access?: Access): Promise<OpenSpace | null> {
    const space = await this.find(team ?? user, access);
    return space && team && user ? aboutUser(space, await this.find(user, access)) : space;
  }

  async get(id: SpaceId, access?: Access): Promise<OpenSpace | null> {
    return this.#open(await this.stores.ledger.spaces.get(id), access);
  }

  /** Opens all that is kept: also a restricted space, and a fenced space while a legal hold keeps it. */
  async forExport(id: SpaceId): Promise<OpenSpace | null> {
    const space = await this.stores.ledger.spaces.get(id);
    return this.#open(space, { ...EVEN_RESTRICTED, evenFenced: space?.held });
  }

  /** Null where the id is not stored, or can no longer be read. */
  async userIdOf({ id, sealedUserId }: Space): Promise<string | null> {
    const space = sealedUserId && (await this.forExport(id).catch(ifUnreadable(null)));
    return space && userIdOf(space);
  }

  /** Changes a user's space or a team's, making it if need be. Refuses a user or a session that is closed to writes. */
  write<T>(place: Place, session: Blind | null, plan: Plan<T>): Promise<T> {
    return this.writeAsChosen(place, session, async () => plan);
  }

  /**
   * Like `write`, where the plan depends on something else in the ledger. `choosePlan` reads that in the same round
   * trip as the space. If it throws, its error goes before any refusal, and no space is made.
   */
  writeAsChosen<T>(place: Place, session: Blind | null, choosePlan: () => Promise<Plan<T>>): Promise<T> {
    const [home, about] = [place.team ?? place.user, place.team && place.user];
    return this.#writers.run(home.lookup, () =>
      retrying(async () => {
        const rows = Promise.all([
          about && this.checkWritable(about, session),
          this.checkWritable(home, session),
        ]);
        const [plan] = await Promise.all([choosePlan(), rows.catch(() => null)]);
        const [userRow, row] = await rows;
        const user = about && (await this.#openOrCreate(about, userRow, place.userId));
        const space = await this.#openOrCreate(home, row, place.team ? undefined : place.userId);
        if (!space || (about && !user)) return null;
        return this.#attempt(aboutUser(space, user), plan);
      }),
    );
  }

  /** Changes a place's space without creating it. Returns null if there is no space. */
  changeAt<T>(place: Place, plan: Plan<T>, access?: Access): Promise<T | null> {
    const home = place.team ?? place.user;
    const open = async (): Promise<OpenSpace | null> => {
      const space = await this.at(place, access);
      if (!space) checkNotRestricted(await this.stores.ledger.spaces.find(home));
      return space;
    };
    return this.#writers.run(home.lookup, () => this.#change(open, plan));
  }

  /** Changes a space that exists. Null if it does not open. */
  change<T>(id: SpaceId, plan: Plan<T>, access?: Access): Promise<T | null> {
    return this.#change(() => this.get(id, access), plan);
  }

  /**
   * Like `write`, for a change that the caller commits itself, together with changes to other spaces. `attempt`
   * returns null after a conflict, and then runs again.
   */
  writeWithOthers<T>(
    place: Place & { team: null },
    attempt: (space: OpenSpace) => Promise<T | null>,
  ): Promise<T> {
    return this.#writers.run(place.user.lookup, () =>
      retrying(async () => {
        const row = await this.checkWritable(place.user, null);
        const space = await this.#openOrCreate(place.user, row, place.userId);
        const result = space && (await attempt(space));
        return result === null ? null : { result };
      }),
    );
  }

  /** Throws the same refusals as `write`. Otherwise returns the space's row, if there is one. */
  async checkWritable(of: User | Team, session: Blind | null): Promise<Space | null> {
    const { spaces, suppressions } = this.stores.ledger;
    const lookups = session === null ? [of.lookup] : [of.lookup, session];
    const [found, closed] = await Promise.all([
      spaces.find(of),
      suppressions.closedAmong(of.tenant, lookups, this.clock()),
    ]);
    if (found?.fenced) {
      throw new MemveilError(
        'erasure_in_progress',
        `This ${found.team === null ? 'user' : 'team'} is being erased. Write again when that has completed.`,
      );
    }
    checkNotRestricted(found);
    if (closed.includes(of.lookup)) {
      throw new MemveilError(
        'user_suppressed',
        'This user was erased with "suppress", so nothing is stored for them.',
      );
    }
    if (closed.length > 0) {
      const reason = 'This session was erased, and stays closed for a day. Start a new one.';
      throw new MemveilError('session_erased', reason, { field: 'sessionId' });
    }
    return found;
  }

  /** Destroys a fenced space's key. True once the key's bytes have left the key store. */
  destroyKey(id: SpaceId): Promise<boolean> {
    return this.#unlocking.run(id, () => {
      this.#unlocked.delete(id);
      for (const forget of this.#keyDestroyedListeners) forget(id);
      return this.stores.keys.destroy({ kind: 'space', id });
    });
  }

  /** Registers a listener, so that other in-process caches can drop a space's plain text. */
  onKeyDestroyed(forget: (space: SpaceId) => void): void {
    this.#keyDestroyedListeners.push(forget);
  }

  #change<T>(open: () => Promise<OpenSpace | null>, plan: Plan<T>): Promise<T | null> {
    return retrying<T | null>(async () => {
      const space = await open();
      return space ? this.#attempt(space, plan) : { result: null };
    });
  }

  async #attempt<T>(space: OpenSpace, plan: Plan<T>): Promise<{ result: T } | null> {
    const { change, result } = await plan(space);
    return change === null || (await this.stores.ledger.commit(space, change)) ? { result } : null;
  }

  async #openOrCreate(
    of: User | Team,
    row: Space | null,
    userId: string | undefined,
  ): Promise<OpenSpace | null> {
    const space = await this.#open(row ?? (await this.#create(of, userId)));
    if (!space || space.sealedUserId || userId === undefined) return space;
    await this.stores.ledger.spaces.keepUserId(space.id, sealUserId(space, userId));
    return this.get(space.id);
  }

  async #create(user: User | Team, userId: string | undefined): Promise<Space | null> {
    const id = randomUUID() as SpaceId;
    // The key is created first. A crash in between leaves an unused key, never a space without a key.
    const key = await this.keyring.create({ kind: 'space', id });
    const sealed = userId === undefined ? undefined : sealUserId({ id, cipher: new Cipher(key) }, userId);
    if (!(await this.stores.ledger.spaces.create(id, user, sealed)))
      await this.stores.keys.destroy({ kind: 'space', id });
    return this.stores.ledger.spaces.get(id);
  }

  /** A cached key is used only after the ledger has said, just now, that its space is open. */
  async #open(
    space: Space | null,
    access: Access & { evenFenced?: boolean } = {},
  ): Promise<OpenSpace | null> {
    if (!space || (space.fenced && !access.evenFenced)) return null;
    if (space.restrictedAt !== null && !access.evenRestricted) return null;
    let unlocked = this.#unlocked.get(space.id) ?? null;
    if (!unlocked || unlocked.vaultVersion < space.vaultVersion) {
      unlocked = await this.#unlocking.run(space.id, () => this.#unlock(space));
    }
    if (!unlocked) return null;
    const owner = { id: space.id, lookup: space.lookup, cipher: unlocked.cipher, values: unlocked.values };
    const records = new SpaceRecords(this.stores.ledger.records, owner, (id, own) =>
      this.get(id, own ?? { evenRestricted: access.evenRestricted }),
    );
    return { ...space, ...owner, owner, records, policy: await this.allowLists.policyOf(space.tenant) };
  }

  async #unlock(space: Space): Promise<Unlocked | null> {
    const { id, vaultVersion } = space;
    const cached = this.#unlocked.get(id) ?? (await this.#unwrap(space));
    if (!cached) return null;
    const entries = await this.stores.ledger.values.changedSince(id, cached.vaultVersion);
    const opened = await mapWithPauses(entries, (entry) => openEntry(cached.cipher, entry));
    const unlocked = {
      cipher: cached.cipher,
      values: await cached.values.updated(opened),
      vaultVersion: Math.max(vaultVersion, cached.vaultVersion, entries.at(-1)?.version ?? 0),
    };
    this.#unlocked.set(id, unlocked);
    return unlocked;
  }

  async #unwrap({ id, team }: Space): Promise<Unlocked | null> {
    const key = await this.keyring.find({ kind: 'space', id });
    if (key)
      return { cipher: new Cipher(key), values: new KnownValues({ ofTeam: team !== null }), vaultVersion: 0 };
    // An erasure may have destroyed the key just now. A missing key is an error only if the space is not fenced.
    if ((await this.stores.ledger.spaces.get(id))?.fenced === false) throw missingKey({ kind: 'space', id });
    return null;
  }
}

export function checkNotRestricted(space: Space | null): void {
  if (!space || space.restrictedAt === null) return;
  throw new MemveilError(
    'user_restricted',
    "This user's processing is restricted, so nothing is stored or changed until that is lifted.",
  );
}

/** Repeats an attempt that lost a race with another process, after a random and growing pause. */
async function retrying<T>(attempt: () => Promise<{ result: T } | null>): Promise<T> {
  for (let attempts = 1; attempts <= MAX_ATTEMPTS; attempts++) {
    const outcome = await attempt();
    if (outcome) return outcome.result;
    await sleep(Math.random() * attempts * 4);
  }
  throw new MemveilError(
    'unavailable',
    'Too many writes to this user or team at once. Nothing was stored; try again.',
  );
}
