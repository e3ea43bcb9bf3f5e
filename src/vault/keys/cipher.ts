import { createHmac, type KeyObject } from 'node:crypto';
import type { Blind, Sealed, Turned } from '../../domain/brands.js';
import { decrypt, deriveKey, encrypt } from './envelope.js';
import { vectorRotation } from './rotate-vector.js';

/** Seals, hashes and rotates with keys derived from one data key. `binding` names where a sealed value belongs. */
export class Cipher {
  readonly #sealing: KeyObject;
  readonly #hashing: KeyObject;
  readonly #rotationKey: KeyObject;
  #rotation: { dimensions: number; apply(vector: Float32Array): Turned } | undefined;

  constructor(dataKey: Buffer) {
    this.#sealing = deriveKey(dataKey, 'seal');
    this.#hashing = deriveKey(dataKey, 'blind');
    this.#rotationKey = deriveKey(dataKey, 'turn');
  }

  seal(binding: string, value: object | string): Sealed {
    return encrypt(this.#sealing, binding, Buffer.from(JSON.stringify(value))) as Sealed;
  }

  /** The envelope is authenticated, so callers may cast the result to the type that was sealed under this binding. */
  open(binding: string, sealed: Sealed): unknown {
    return JSON.parse(decrypt(this.#sealing, binding, sealed).toString());
  }

  sealVector(binding: string, vector: Float32Array): Sealed {
    return encrypt(
      this.#sealing,
      binding,
      new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength),
    ) as Sealed;
  }

  openVector(binding: string, sealed: Sealed): Float32Array {
    return new Float32Array(new Uint8Array(decrypt(this.#sealing, binding, sealed)).buffer);
  }

  /** HMAC-SHA-256, cut to 128 bits. The purpose keeps equal texts in different roles apart. */
  blind(purpose: string, ...parts: readonly (string | null)[]): Blind {
    const hmac = createHmac('sha256', this.#hashing).update(JSON.stringify([purpose, ...parts]));
    return hmac.digest().toString('hex', 0, 16) as Blind;
  }

  /** A hash cut to 24 bits. Many values share it, so it can propose a match but not prove one. */
  bucket(term: string): Blind {
    return this.blind('bucket', term).slice(0, 6) as Blind;
  }

  rotateVector(vector: Float32Array): Turned {
    const dimensions = vector.length;
    if (this.#rotation?.dimensions !== dimensions)
      this.#rotation = { dimensions, apply: vectorRotation(this.#rotationKey, dimensions) };
    return this.#rotation.apply(vector);
  }
}
