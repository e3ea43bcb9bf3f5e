import { randomBytes } from 'node:crypto';
import { renameSync } from 'node:fs';
import type { KMSClientConfig } from '@aws-sdk/client-kms';
import { SetupError } from '../../platform/errors.js';
import { KEY_BYTES } from './envelope.js';
import { createKeyFile, readKeyFile } from './key-file.js';
import { kmsMasterKey } from './kms-master-key.js';
import { localMasterKey } from './local-master-key.js';
import { formatMasterKey, type MasterKey, type MasterKeyName } from './master-key.js';

export interface MasterSettings {
  /** The key itself, or the file that holds it. Only the default file is made when it is missing. */
  current: MasterKeyName | { file: string; isDefault: boolean };
  /** The key that a rotation moves to. With a key file, it may instead be in `<file>.next`. */
  next: MasterKeyName | undefined;
  kms: KMSClientConfig;
}

/** The master keys that the operator has configured: one, or during a rotation two. */
export class Masters {
  readonly #opened = new Map<string, MasterKey>();

  constructor(private readonly settings: MasterSettings) {}

  /** The key that a new installation begins with. */
  async first(): Promise<MasterKey> {
    const { current } = this.settings;
    if ('file' in current && current.isDefault && !readKeyFile(current.file))
      await createKeyFile(current.file, newSecret());
    return this.#open(this.#current());
  }

  /** Rereads the key files for an unknown id, so that a running server follows a rotation. */
  async find(id: string): Promise<MasterKey | undefined> {
    const known = (): MasterKey | undefined =>
      [...this.#opened.values()].find((master) => anyRegion(master.id) === anyRegion(id));
    // The next key is read first, because a finished rotation renames that file to the current key's file.
    for (const name of known() ? [] : [this.#next(), this.#current()])
      if (name && !known()) await this.#open(name);
    const master = known();
    return master && { ...master, id };
  }

  /** The key to rotate to: that of a rotation under way, or else `to`, or else a new secret. */
  async beginRotation(to: MasterKeyName | undefined): Promise<MasterKey> {
    const underWay = this.#next();
    if (underWay && to && formatMasterKey(underWay) !== formatMasterKey(to)) {
      throw new SetupError(
        'A rotation to another key is under way or configured. Finish it first: run "memveil rotate-key" with no --to.',
      );
    }
    if (underWay) return this.#open(underWay);
    const { current } = this.settings;
    if (!('file' in current)) {
      throw new SetupError(
        'The master key comes from the environment. Set MEMVEIL_NEXT_MASTER_KEY, on every server too, and run this again.',
      );
    }
    // The key is tested before its file is written, so that a mistyped name leaves nothing behind.
    if (to) await (await this.#open(to)).wrap(randomBytes(KEY_BYTES), 'trial');
    await createKeyFile(`${current.file}.next`, to ?? newSecret());
    return this.beginRotation(undefined);
  }

  /** Replaces the old key file with the new one. Returns false if the operator must change the settings by hand. */
  endRotation(): boolean {
    const { current, next } = this.settings;
    if (next || !('file' in current)) return false;
    if (this.#next()) renameSync(`${current.file}.next`, current.file);
    return true;
  }

  #current(): MasterKeyName {
    const { current } = this.settings;
    if (!('file' in current)) return current;
    const name = readKeyFile(current.file);
    if (name) return name;
    throw new SetupError(
      `The master key file ${current.file} is missing. Restore it, or set MEMVEIL_MASTER_KEY to this installation's key.`,
    );
  }

  #next(): MasterKeyName | undefined {
    const { current, next } = this.settings;
    return next ?? ('file' in current ? readKeyFile(`${current.file}.next`) : undefined);
  }

  async #open(name: MasterKeyName): Promise<MasterKey> {
    const text = formatMasterKey(name);
    const master =
      this.#opened.get(text) ??
      ('secret' in name ? localMasterKey(name.secret) : await kmsMasterKey(name.kmsKeyId, this.settings.kms));
    this.#opened.set(text, master);
    return master;
  }
}

/** The replicas of a multi-region KMS key are one key, whose ARNs differ in the region alone. */
function anyRegion(id: string): string {
  return id.replace(/:kms:[\w-]+(?=:\d+:key\/mrk-)/, ':kms:');
}

function newSecret(): MasterKeyName {
  return { secret: randomBytes(KEY_BYTES) };
}
