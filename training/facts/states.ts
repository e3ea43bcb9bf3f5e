import { closeSync, mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { chunks } from '../../src/domain/lists.js';
import type { Progress } from '../../src/domain/progress.js';
import type { HeadEncoder, TokenPass } from '../../src/models/embedder.js';
import { COLUMNS, unitsIn } from '../../src/models/fact-spans.js';
import { laidOut, type Marked } from './marked.js';

const BATCH = 256;
/** The target of a token that the head is not asked about. */
const UNASKED = -1;

/** Writes what fit.py learns from: each token's state as bfloat16, and its target in each part of `COLUMNS`. */
export async function writeStates(
  folder: string,
  examples: readonly Marked[],
  encoder: HeadEncoder,
  progress: Progress,
): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const file = openSync(join(folder, 'states.bin'), 'w');
  const targets: number[][][] = [];
  // Texts of one length are encoded together with least waste.
  const laid = examples.map(laidOut).toSorted((a, b) => a.text.length - b.text.length);
  for (const batch of chunks(laid, BATCH)) {
    const passes = await encoder.readTokens(
      batch.map(({ text }) => text),
      { withStates: true },
    );
    for (const [i, pass] of passes.entries()) {
      for (const state of pass.states) writeSync(file, toBfloat16(state));
      targets.push(targetsOf(batch[i]!, pass));
    }
    progress('encoding the examples of facts', targets.length, laid.length);
  }
  closeSync(file);
  const widths = Object.values(COLUMNS).map(({ length }) => length);
  writeFileSync(join(folder, 'targets.json'), JSON.stringify({ widths, targets }));
}

function targetsOf({ text, between, spans }: ReturnType<typeof laidOut>, { places }: TokenPass): number[][] {
  const targets = places.map(() => Object.keys(COLUMNS).map(() => UNASKED));
  // Where two words begin in one token, the first decides.
  for (const { start, end, token } of unitsIn(text, places).toReversed()) {
    if (between.start <= start && start < between.end) continue;
    const span = spans.find((mark) => mark.start < end && start < mark.end);
    targets[token] = span
      ? [
          COLUMNS.bounds.indexOf(start <= span.start ? 'first' : 'further'),
          COLUMNS.label.indexOf(span.label),
          COLUMNS.stance.indexOf(span.stance),
          COLUMNS.whose.indexOf(span.whose),
        ]
      : [COLUMNS.bounds.indexOf('outside'), UNASKED, UNASKED, UNASKED];
  }
  return targets;
}

function toBfloat16(state: Float32Array): Uint16Array {
  const bits = new Uint32Array(state.slice().buffer);
  const halves = new Uint16Array(bits.length);
  for (let i = 0; i < bits.length; i++) halves[i] = (bits[i]! + 0x8000) >>> 16;
  return halves;
}
