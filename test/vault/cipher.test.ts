import { randomBytes } from 'node:crypto';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Sealed } from '../../src/domain/brands.js';
import { toUnitLength } from '../../src/models/embedder.js';
import { Cipher } from '../../src/vault/keys/cipher.js';

const fixedKey = Buffer.alloc(32, 7);
const cosine = (a: Float32Array, b: Float32Array) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const wave = (size: number, step: number) =>
  toUnitLength(Float32Array.from({ length: size }, (_, i) => Math.sin(1 + i * step)));

it('opens an envelope only with its key, under its binding, and unchanged', () => {
  const cipher = new Cipher(fixedKey);
  const sealed = cipher.seal('message:1', { text: 'héllo' });
  expect(cipher.open('message:1', sealed)).toEqual({ text: 'héllo' });
  expect(cipher.seal('message:1', { text: 'héllo' })).not.toEqual(sealed);
  expect(() => cipher.open('message:2', sealed)).toThrow(/cannot be decrypted/);
  expect(() => new Cipher(randomBytes(32)).open('message:1', sealed)).toThrow(/cannot be decrypted/);
  for (let i = 0; i < sealed.length; i++) {
    const damaged = Buffer.from(sealed);
    damaged[i] ^= 1;
    expect(() => cipher.open('message:1', damaged as Sealed)).toThrow(/cannot be decrypted/);
    expect(() => cipher.open('message:1', sealed.subarray(0, i) as Sealed)).toThrow(/cannot be decrypted/);
  }
});

it('hashes differently by key, by purpose and by where the parts are cut', () => {
  const cipher = new Cipher(fixedKey);
  const hashes = [
    cipher.blind('a', 'b', 'c'),
    cipher.blind('a', 'bc'),
    cipher.blind('b', 'b', 'c'),
    new Cipher(randomBytes(32)).blind('a', 'b', 'c'),
  ];
  expect(new Set(hashes).size).toBe(4);
});

it('rotating keeps cosines within a space, at any size', () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 1600 }),
    fc.uint8Array({ minLength: 32, maxLength: 32 }),
    (size, key) => {
      const [cipher, a, b] = [new Cipher(Buffer.from(key)), wave(size, 1), wave(size, 1.001)];
      expect(cosine(cipher.rotateVector(a), cipher.rotateVector(b))).toBeCloseTo(cosine(a, b), 4);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});

it("a turned vector resembles neither the original nor another space's", () => {
  const vector = wave(384, 1);
  const turned = new Cipher(fixedKey).rotateVector(vector);
  expect(Math.abs(cosine(turned, vector))).toBeLessThan(0.2);
  expect(Math.abs(cosine(turned, new Cipher(Buffer.alloc(32, 8)).rotateVector(vector)))).toBeLessThan(0.2);
});

it('keeps its stored formats', () => {
  const cipher = new Cipher(fixedKey);
  expect(
    cipher.open(
      'message:1',
      Buffer.from('AfoUTtNtfWGsHjtS8Rnb1hdTfQqwvuZBCF14y2e3cnFOmHUxTVq20Dg/MM7CQw==', 'base64') as Sealed,
    ),
  ).toBe('stored long ago');
  expect(cipher.blind('user', 'anna')).toBe('77892b0c23c61d46f03cd4cd334d131e');
  expect([...cipher.rotateVector(wave(384, 1)).subarray(0, 3)].map((value) => value.toFixed(5))).toEqual([
    '-0.00436',
    '0.04920',
    '-0.01855',
  ]);
});
