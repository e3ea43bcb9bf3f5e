import type { Token } from '../../domain/tokens.js';

/** A token, and the exact text that it stands for. */
export interface TokenEntry {
  id: string;
  token: Token;
  /** Null when the token stands for nothing, and never will. */
  spelling: string | null;
  /** The value was never surely detected, so it is masked only where it is detected anew. */
  unsure?: boolean | undefined;
  /** A caller has declared the value not personal. The value is not masked, and its token reads as its spelling. */
  unlearnt?: boolean | undefined;
  /** A word of the input that only looked like a token, such as `phone_1`. The entry is there to keep it, and has no spelling. */
  lookalike?: string | undefined;
}

export type KnownValue = TokenEntry & { spelling: string };
