import { identityOf } from '../detect/known-values/identity.js';
import type { Blind } from '../domain/brands.js';
import { predicateName } from '../domain/predicates.js';
import { TOKEN_PATTERN } from '../domain/tokens.js';
import { foldWord } from '../language/words.js';
import type { OpenSpace } from './spaces.js';

type Keys = Pick<OpenSpace, 'owner' | 'values'>;

/**
 * The graph's key for a subject or a value. It hashes the value and not its token, so it is the same for every
 * spelling, and before and after a name is learnt. It uses the owner's key, so in a team the subject "user"
 * differs for each user.
 */
export function entityKey({ owner: { cipher }, values }: Keys, masked: string): Blind {
  const plain = masked.replace(TOKEN_PATTERN, (token) => {
    const entry = values.entryOf(token);
    return entry?.spelling ? identityOf(entry.token.type, entry.spelling) : token;
  });
  return cipher.blind('entity', foldWord(plain).trim().replace(/\s+/g, ' '));
}

export function predicateKey({ owner: { cipher }, values }: Keys, masked: string): Blind {
  return cipher.blind('predicate', predicateName(values.restore(masked)));
}
