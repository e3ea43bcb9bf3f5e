import { execFileSync } from 'node:child_process';
import { closeSync, mkdirSync, openSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { progressBar } from '../../src/cli/output.js';
import type { Range } from '../../src/domain/pii.js';
import type { HeadEncoder, HintedText } from '../../src/models/embedder.js';
import { SetupError } from '../../src/platform/errors.js';
import { chunks } from '../../src/platform/lists.js';

const PYTHON = process.env['PYTHON'] ?? 'python3';
const BATCH = 256;

/** The target of a token that the head is not asked about. */
export const UNASKED = -1;

export interface Lesson {
  input: string | HintedText;
  /** For each token, its target in each part of the head's columns. */
  targetsAt(places: readonly Range[]): number[][];
}

/** The head is written to `file`. `folder` holds some gigabytes meanwhile. */
export interface Fitting {
  file: string;
  folder: string;
  seed: number;
}

/** `widths` are the numbers of columns in each part. */
interface Shape {
  widths: number[];
  epochs: number;
  asEmbedded?: boolean;
}

/** Fails at once, and not after the examples have been encoded. */
export function requirePyTorch(): void {
  try {
    execFileSync(PYTHON, ['-c', 'import numpy, torch, onnx, onnxruntime'], { stdio: 'ignore' });
  } catch {
    throw new SetupError(
      `"${PYTHON}" lacks the packages in training/requirements.txt. Install them, or set PYTHON to one that has them.`,
    );
  }
}

export async function fitTokenHead(
  lessons: readonly Lesson[],
  encoder: HeadEncoder,
  { file, folder, seed, widths, epochs, asEmbedded = false }: Fitting & Shape,
): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const targets = await writeStates(folder, lessons, encoder, asEmbedded);
  writeFileSync(join(folder, 'targets.json'), JSON.stringify({ widths, targets }));
  const script = fileURLToPath(new URL('fit.py', import.meta.url));
  execFileSync(PYTHON, [script, folder, file, String(seed), String(epochs)], { stdio: 'inherit' });
  rmSync(folder, { recursive: true });
}

/** Writes each token's state as bfloat16, and returns the targets in the same order. */
async function writeStates(
  folder: string,
  lessons: readonly Lesson[],
  encoder: HeadEncoder,
  asEmbedded: boolean,
): Promise<number[][][]> {
  const file = openSync(join(folder, 'states.bin'), 'w');
  const progress = progressBar();
  const targets: number[][][] = [];
  // Texts of one length are encoded together with least waste.
  const lengthOf = ({ input }: Lesson): number => (typeof input === 'string' ? input : input.text).length;
  for (const batch of chunks(
    lessons.toSorted((a, b) => lengthOf(a) - lengthOf(b)),
    BATCH,
  )) {
    const passes = await encoder.readTokens(
      batch.map(({ input }) => input),
      { withStates: true, asEmbedded },
    );
    for (const [i, { states, places }] of passes.entries()) {
      for (const state of states) writeSync(file, toBfloat16(state));
      targets.push(batch[i]!.targetsAt(places));
    }
    progress(`encoding the examples of ${basename(folder)}`, targets.length, lessons.length);
  }
  closeSync(file);
  return targets;
}

function toBfloat16(state: Float32Array): Uint16Array {
  const bits = new Uint32Array(state.slice().buffer);
  const halves = new Uint16Array(bits.length);
  for (let i = 0; i < bits.length; i++) halves[i] = (bits[i]! + 0x8000) >>> 16;
  return halves;
}
