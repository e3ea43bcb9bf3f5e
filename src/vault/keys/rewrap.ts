import type { Progress } from '../../platform/progress.js';
import type { KeyStore } from '../../stores/keys/port.js';
import type { Keyring } from './keyring.js';
import type { MasterKeyName } from './master-key.js';

export interface Rotation {
  /** The new master key's id. */
  master: string;
  rewrapped: number;
  /** False when the operator still has to put the new key in the place of the old in the settings. */
  settingsUpdated: boolean;
  /** False while a reader keeps the old wrappings in the key store's log. */
  scrubbed: boolean;
}

const KEYS_AT_ONCE = 16;

/**
 * Wraps every key by a new master key. No data is touched. It can be stopped at any point and run again, and a
 * server can go on beside it: from the first step on, the key store takes no new key under the old master.
 */
export async function rotateMasterKey(
  store: KeyStore,
  keyring: Keyring,
  to: MasterKeyName | undefined,
  progress: Progress,
): Promise<Rotation> {
  const master = await keyring.masters.beginRotation(to);
  // A key that can wrap and not unwrap would lock everything away.
  await master.unwrap(await master.wrap(Buffer.alloc(32), 'trial'), 'trial');
  await store.masters.setCurrent(master.id);

  const total = await store.masters.countOthers(master.id);
  let rewrapped = 0;
  for (;;) {
    const keys = await store.masters.listOthers(master.id, KEYS_AT_ONCE);
    if (keys.length === 0) break;
    rewrapped += (await Promise.all(keys.map((key) => keyring.rewrap(key, master)))).filter(Boolean).length;
    progress('rewrapping keys', Math.min(rewrapped, total), total);
  }
  return {
    master: master.id,
    rewrapped,
    scrubbed: await store.scrub(),
    settingsUpdated: keyring.masters.endRotation(),
  };
}
