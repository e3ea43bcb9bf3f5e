import type { Dialogue } from '../dist/eval/data-set.js';
import { readLocomo } from './support/locomo.js';

const PARTS: Record<string, () => Promise<{ run(dialogues: readonly Dialogue[]): Promise<void> }>> = {
  recalls: () => import('./speed/recalls.js'),
  writes: () => import('./speed/writes.js'),
  scale: () => import('./speed/scale.js'),
  overload: () => import('./speed/overload.js'),
  services: () => import('./speed/services.js'),
  replicas: () => import('./speed/replicas.js'),
};

/** Runs the parts that are named, or all. */
export async function run(path: string, names: readonly string[]): Promise<void> {
  const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown !== undefined)
    throw new Error(`There is no part "${unknown}". The parts are ${Object.keys(PARTS).join(', ')}.`);
  const dialogues = readLocomo(path);
  if (!dialogues.some(({ questions }) => questions.length > 0))
    throw new Error(`${path} has no questions. The benchmark needs at least one.`);
  for (const [name, load] of Object.entries(PARTS)) {
    if (names.length > 0 && !names.includes(name)) continue;
    console.log(`# ${name}\n`);
    await (await load()).run(dialogues);
  }
}
