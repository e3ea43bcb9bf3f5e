/** A user's id is sealed with the user's own key, so an erasure makes it unreadable. */
import type { Sealed, SpaceId } from '../domain/brands.js';
import type { Cipher } from './keys/cipher.js';

interface Keyed {
  id: SpaceId;
  cipher: Cipher;
}

export function sealUserId({ id, cipher }: Keyed, userId: string): Sealed {
  return cipher.seal(`user:${id}`, userId);
}

/** Null for a team, and for a user whose id no write has given. */
export function userIdOf({
  id,
  cipher,
  sealedUserId,
}: Keyed & { sealedUserId: Sealed | null }): string | null {
  return sealedUserId && (cipher.open(`user:${id}`, sealedUserId) as string);
}
