import type { TokenEntry } from '../../detect/known-values/entry.js';
import type { Token } from '../../domain/tokens.js';
import type { VaultEntry } from '../../stores/ledger/port.js';
import type { Cipher } from '../keys/cipher.js';

/** The token is sealed too: which kinds of data a space holds is itself worth hiding. */
export function sealEntry(
  cipher: Cipher,
  { id, token, spelling, unsure, unlearnt, lookalike }: TokenEntry,
): VaultEntry {
  return {
    id,
    token: cipher.seal(`token:${id}`, {
      ...token,
      ...(unsure && { unsure }),
      ...(unlearnt && { unlearnt }),
      lookalike,
    }),
    value: spelling === null ? null : cipher.seal(`value:${id}`, spelling),
  };
}

export function openEntry(cipher: Cipher, { id, token: sealed, value }: VaultEntry): TokenEntry {
  const spelling = value && (cipher.open(`value:${id}`, value) as string);
  const { unsure, unlearnt, lookalike, ...token } = cipher.open(`token:${id}`, sealed) as Token &
    Pick<TokenEntry, 'unsure' | 'unlearnt' | 'lookalike'>;
  return { id, token, spelling, unsure, unlearnt, lookalike };
}
