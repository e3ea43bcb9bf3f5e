import type { WrappedKey } from '../../domain/brands.js';

/** Wraps every other key. `context` is an opaque name that the wrapping is bound to. */
export interface MasterKey {
  /** Tells master keys apart, and gives nothing of them away. */
  readonly id: string;
  wrap(key: Buffer, context: string): Promise<WrappedKey>;
  unwrap(wrapped: WrappedKey, context: string): Promise<Buffer>;
}
