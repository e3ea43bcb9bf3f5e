import type { Token } from '../../domain/tokens.js';
import type { VaultEntry } from '../../stores/ledger/port.js';
import type { Cipher } from '../keys/cipher.js';

/** A token, and the exact text that it stands for. */
export interface Entry {
  id: string;
  token: Token;
  /** Null when the token stands for nothing, and never will. */
  spelling: string | null;
}

export type Value = Entry & { spelling: string };

/** The token is sealed too: which kinds of data a space holds is itself worth hiding. */
export function sealEntry(cipher: Cipher, { id, token, spelling }: Entry): VaultEntry {
  return {
    id,
    token: cipher.seal(`token:${id}`, token),
    value: spelling === null ? null : cipher.seal(`value:${id}`, spelling),
  };
}

export function openEntry(cipher: Cipher, { id, token, value }: VaultEntry): Entry {
  const spelling = value && (cipher.open(`value:${id}`, value) as string);
  return { id, token: cipher.open(`token:${id}`, token) as Token, spelling };
}
