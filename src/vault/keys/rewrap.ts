import type { Progress } from '../../platform/progress.js';
import type { KeyStore } from '../../stores/keys/port.js';
import type { Keyring } from './keyring.js';
import type { MasterKeyName } from './master-key.js';

export interface Rotation {
  /** The new master key's id. */
  master: string;
  rewrapped: number;
  /** False if the operator still has to replace the old key in the settings. */
  settingsUpdated: boolean;
  /** False if a reader kept the old wrapped keys from being cleared out of the write-ahead log. */
  scrubbed: boolean;
}

const KEYS_AT_ONCE = 16;

/**
 * Rewraps every key with a new master key, without touching any data. It can be stopped at any point and run
 * again. Servers may keep running: after `setCurrent`, the key store refuses new keys under the old master key.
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
