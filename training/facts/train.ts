import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { progressBar } from '../../src/cli/output.js';
import { SetupError } from '../../src/domain/errors.js';
import { chunks, groupBy } from '../../src/domain/lists.js';
import { mean } from '../../src/eval/measures.js';
import { percent, table } from '../../src/eval/report.js';
import type { HeadEncoder } from '../../src/models/embedder.js';
import { factSpansIn, lastQuestionIn, stancesLike, type FactSpan } from '../../src/models/fact-spans.js';
import { applyLayer, sigmoid, type Layer } from '../../src/models/heads.js';
import type { Examples } from '../examples.js';
import { fitLogistic } from '../fit-logistic.js';
import { Random } from '../random.js';
import { laidOut, marksIn, type Mark, type Marked } from './marked.js';
import { writeStates } from './states.js';
import { varier } from './vary.js';

const PYTHON = process.env['PYTHON'] ?? 'python3';
/** One written example in so many is kept from the head, and calibrates it. */
const KEPT_APART = 12;
const VARIATIONS = 2;
const CALIBRATION_SHRINKAGE = 0.001;
const FLOORS = [0, 0.5, 0.6, 0.7, 0.8, 0.9];

/** Fails at once, and not after the examples have been encoded. */
export function requirePyTorch(): void {
  try {
    execFileSync(PYTHON, ['-c', 'import numpy, onnx, torch'], { stdio: 'ignore' });
  } catch {
    throw new SetupError(
      `"${PYTHON}" lacks the packages in training/requirements.txt. Install them, or set PYTHON to one that has them.`,
    );
  }
}

/** Writes the head to `file`, and returns its calibration. `folder` holds some gigabytes meanwhile. */
export async function trainFactHead(
  { facts, frames, dialogues, queries }: Examples,
  encoder: HeadEncoder,
  { file, folder, seed }: { file: string; folder: string; seed: number },
): Promise<Layer> {
  const random = new Random(seed);
  const isKeptApart = (_: Marked, i: number): boolean => i % KEPT_APART === 0;
  const seen = facts.filter((example, i) => !isKeptApart(example, i));
  const questions = new Map(
    [...groupBy(dialogues, ({ language = 'en' }) => language)].map(([language, own]) => [
      language,
      own
        .flatMap(({ turns }) => turns)
        .flatMap(({ role, content }) => (role === 'assistant' ? (lastQuestionIn(content) ?? []) : [])),
    ]),
  );
  const vary = varier(seen, frames, questions, random);
  const idle = queries
    .filter(({ labels }) => labels.includes('none'))
    .map(({ text }): Marked => ({ language: '', parts: [text] }));
  const varied = Array.from({ length: VARIATIONS }, () => seen.map(vary)).flat();

  await writeStates(folder, [...seen, ...varied, ...idle], encoder, progressBar());
  const fit = fileURLToPath(new URL('fit.py', import.meta.url));
  execFileSync(PYTHON, [fit, folder, file, String(seed)], { stdio: 'inherit' });
  rmSync(folder, { recursive: true });
  return calibrate(facts.filter(isKeptApart), encoder, file);
}

interface Guess extends FactSpan {
  isRight: boolean;
}

async function calibrate(examples: readonly Marked[], encoder: HeadEncoder, head: string): Promise<Layer> {
  const unfitted = { weights: [[]], bias: [0] };
  const guesses: Guess[] = [];
  for (const batch of chunks(examples.map(laidOut), 256)) {
    const passes = await encoder.readTokens(
      batch.map(({ text }) => text),
      { head },
    );
    for (const [i, { text, between, spans }] of batch.entries())
      for (const span of factSpansIn(text, passes[i]!, unfitted).filter(({ start }) => start >= between.end))
        guesses.push({ ...span, isRight: spans.some((mark) => isSame(mark, span)) });
  }
  const calibration = fitLogistic(
    guesses.filter(isClaim).map(({ evidence, isRight }) => ({ input: evidence, truths: [isRight] })),
    CALIBRATION_SHRINKAGE,
  );

  const stated = examples.flatMap(marksIn).filter(isClaim).length;
  const rows = FLOORS.map((floor) => {
    const kept = guesses.filter(
      (guess) => isClaim(guess) && sigmoid(applyLayer(calibration, guess.evidence)[0]!) >= floor,
    );
    const right = kept.map(({ isRight }) => Number(isRight));
    return [String(floor), percent((kept.length * (mean(right) ?? 0)) / stated), percent(mean(right))];
  });
  console.log(table([[`facts head, ${stated} facts: least confidence`, 'recall %', 'precision %'], ...rows]));
  return calibration;
}

/** It says that something is true now, of the user or of a relative or pet. */
function isClaim({ stance, whose, label }: Omit<Mark, 'text'>): boolean {
  return stancesLike('holds').includes(stance) && whose !== 'other' && label !== 'key' && label !== 'when';
}

/** Two spans are the same when they share at least half of the longer one. */
function isSame(mark: Omit<Mark, 'text'> & { start: number; end: number }, span: FactSpan): boolean {
  const shared = Math.min(mark.end, span.end) - Math.max(mark.start, span.start);
  return (
    2 * shared >= Math.max(mark.end - mark.start, span.end - span.start) &&
    mark.label === span.label &&
    mark.whose === span.whose &&
    stancesLike(mark.stance).includes(span.stance)
  );
}
