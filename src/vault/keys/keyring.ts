import { createHash, randomBytes } from 'node:crypto';
import { MemveilError, SetupError } from '../../platform/errors.js';
import type { Clock } from '../../platform/time.js';
import type { KeyName, KeyStore, StoredKey } from '../../stores/keys/port.js';
import { KEY_BYTES } from './envelope.js';
import type { MasterKey } from './master-key.js';
import type { Masters } from './masters.js';

/** Makes, wraps and unwraps the keys in the key store. */
export class Keyring {
  constructor(
    private readonly store: KeyStore,
    readonly masters: Masters,
    private readonly clock: Clock,
  ) {}

  /** Stops the start unless every master key that this installation's keys need is configured. */
  async checkMasters(): Promise<void> {
    const needed = await this.store.masters.inUse();
    for (const id of needed) {
      if (await this.masters.find(id)) continue;
      throw new SetupError(
        needed.length > 1
          ? 'A rotation of the master key is under way, and needs both keys. Set MEMVEIL_MASTER_KEY and MEMVEIL_NEXT_MASTER_KEY.'
          : 'The master key is not the one that this data was set up with. Set MEMVEIL_MASTER_KEY or MEMVEIL_MASTER_KEY_FILE to the right one.',
      );
    }
  }

  /** Stores a new random key unless the name exists. Returns the stored key, unwrapped. */
  async create(name: KeyName): Promise<Buffer> {
    const key = randomBytes(KEY_BYTES);
    const current = await this.store.masters.current();
    const master = current === null ? await this.masters.first() : await this.#master(current);
    const wrapped = await master.wrap(key, contextOf(name));
    const standing = await this.store.add({ ...name, wrapped, master: master.id, createdAt: this.clock() });
    // The store refused the key because a rotation began meanwhile. Retry with the new master key.
    if (!standing) return this.create(name);
    return standing.wrapped.equals(wrapped) ? key : this.unwrap(standing);
  }

  async find(name: KeyName): Promise<Buffer | null> {
    const stored = await this.store.get(name);
    return stored && this.unwrap(stored);
  }

  async unwrap(stored: StoredKey): Promise<Buffer> {
    return (await this.#master(stored.master)).unwrap(stored.wrapped, contextOf(stored));
  }

  /** Rewraps a key. Changes nothing if the key was destroyed or rewrapped since it was read. */
  async rewrap(stored: StoredKey, master: MasterKey): Promise<boolean> {
    const wrapped = await master.wrap(await this.unwrap(stored), contextOf(stored));
    return this.store.replace(stored, { wrapped, master: master.id });
  }

  async #master(id: string): Promise<MasterKey> {
    const master = await this.masters.find(id);
    if (master) return master;
    throw new MemveilError(
      'unavailable',
      'The master key has been rotated, and this server has not been given the new one. Configure the new key here too.',
    );
  }
}

/** The error for a key that should exist but does not. That is never a reason to create another key, or to purge. */
export function missingKey(name: KeyName): MemveilError {
  return new MemveilError(
    'unreadable',
    `The key of ${name.kind} ${name.id} is not in the key store. Restore the key store from its newest backup.`,
  );
}

/** KMS logs the context, so the id is hashed. Not even a tenant's name appears. */
function contextOf({ kind, id }: KeyName): string {
  return `${kind}:${createHash('sha256').update(id).digest('hex').slice(0, 32)}`;
}
