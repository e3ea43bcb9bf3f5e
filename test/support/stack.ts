import { inject, onTestFinished } from 'vitest';

/** The stores that the suites run on. `npm run test:services` runs them again on the others. */
export const STACK = inject('stack') ?? 'embedded';
export const isEmbedded = STACK === 'embedded';

const stacks = new Map<string, Promise<Record<string, string>>>();

/** The settings that put an installation on those stores. As with files, the same folder gives the same stores. */
export async function storesOf(dataDir: string, only?: string) {
  if (isEmbedded) return {};
  if (!stacks.has(dataDir)) {
    const { newStack } = await import('../services/stacks.js');
    stacks.set(dataDir, newStack(STACK, only));
    onTestFinished(() => void stacks.delete(dataDir));
  }
  return stacks.get(dataDir);
}
