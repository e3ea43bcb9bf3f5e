import { createHash, randomBytes } from 'node:crypto';
import { MemveilError, SetupError } from '../../domain/errors.js';
import type { Clock } from '../../domain/time.js';
import type { KeyName, KeyStore, StoredKey } from '../../stores/keys/port.js';
import { KEY_BYTES } from './envelope.js';
import type { MasterKey } from './master-key.js';

/** Makes, wraps and unwraps the keys in the key store. */
export class Keyring {
  constructor(
    private readonly store: KeyStore,
    private readonly master: MasterKey,
    private readonly clock: Clock,
  ) {}

  /** Stops the start unless the master key is the one that wrapped this installation's keys. */
  async checkMaster(): Promise<void> {
    const [signing] = await this.store.list('signing');
    if (signing && signing.master !== this.master.id) {
      throw new SetupError(
        'The master key is not the one that this data was set up with. Set MEMVEIL_MASTER_KEY or ' +
          'MEMVEIL_MASTER_KEY_FILE to the right one.',
      );
    }
  }

  /** Stores a random key unless there is one by that name, and returns the key that stands. */
  async create(name: KeyName): Promise<Buffer> {
    const key = randomBytes(KEY_BYTES);
    const wrapped = await this.master.wrap(key, contextOf(name));
    const standing = await this.store.add({
      ...name,
      wrapped,
      master: this.master.id,
      createdAt: this.clock(),
    });
    return standing.wrapped.equals(wrapped) ? key : this.unwrap(standing);
  }

  async find(name: KeyName): Promise<Buffer | null> {
    const stored = await this.store.get(name);
    return stored && this.unwrap(stored);
  }

  unwrap(stored: StoredKey): Promise<Buffer> {
    return this.master.unwrap(stored.wrapped, contextOf(stored));
  }
}

/** A key that should be there and is not. That is never a reason to make another, or to purge. */
export function missingKey(name: KeyName): MemveilError {
  return new MemveilError(
    'unreadable',
    `The key of ${name.kind} ${name.id} is not in the key store. Restore the key store from its newest backup.`,
  );
}

/** A key service may log the context, so it names nobody: not even the tenant. */
function contextOf({ kind, id }: KeyName): string {
  return `${kind}:${createHash('sha256').update(id).digest('hex').slice(0, 32)}`;
}
