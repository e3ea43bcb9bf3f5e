import type { Token } from '../../domain/tokens.js';
import type { VaultEntry } from '../../stores/ledger/port.js';
import type { Cipher } from '../keys/cipher.js';

/** A token, and the exact text that it stands for. */
export interface Entry {
  id: string;
  token: Token;
  /** Null when the token stands for nothing, and never will. */
  spelling: string | null;
  /** It was never surely detected, so it is masked only where it is detected anew. */
  unsure?: boolean | undefined;
  /** Somebody has said that it is not personal. It is not masked, and its token reads as its spelling. */
  unlearnt?: boolean | undefined;
}

export type Value = Entry & { spelling: string };

/** The token is sealed too: which kinds of data a space holds is itself worth hiding. */
export function sealEntry(cipher: Cipher, { id, token, spelling, unsure, unlearnt }: Entry): VaultEntry {
  return {
    id,
    token: cipher.seal(`token:${id}`, { ...token, ...(unsure && { unsure }), ...(unlearnt && { unlearnt }) }),
    value: spelling === null ? null : cipher.seal(`value:${id}`, spelling),
  };
}

export function openEntry(cipher: Cipher, { id, token: sealed, value }: VaultEntry): Entry {
  const spelling = value && (cipher.open(`value:${id}`, value) as string);
  const { unsure, unlearnt, ...token } = cipher.open(`token:${id}`, sealed) as Token &
    Pick<Entry, 'unsure' | 'unlearnt'>;
  return { id, token, spelling, unsure, unlearnt };
}
