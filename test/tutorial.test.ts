import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { ENCODER } from '../src/models/hub/catalog.js';
import { MODEL_ENVIRONMENT, needModel } from './support/models.js';

const STEP = /^Save this as `(.*)`:\n\n```ts\n([^]*?)```\n\n`npx tsx \1` prints:\n\n```\n([^]*?)```/gm;

it("each of the tutorial's programs prints what the page shows", { timeout: 180_000 }, async (context) => {
  needModel(context, ENCODER);
  const page = readFileSync('docs/tutorial.md', 'utf8');
  const steps = [...page.matchAll(STEP)];
  expect(steps).toHaveLength(page.match(/^```ts$/gm).length);

  // Inside the package, so that "memveil/embedded" is found as it is for the reader.
  mkdirSync('.cache', { recursive: true });
  const cwd = resolve(mkdtempSync('.cache/tutorial-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const env = { PATH: process.env.PATH, ...MODEL_ENVIRONMENT };
  for (const [, file, code, output] of steps) {
    writeFileSync(join(cwd, file), code);
    const { stdout } = await promisify(execFile)(resolve('node_modules/.bin/tsx'), [file], { cwd, env });
    expect(stdout.replace(/\d{4}-\d\d-\d\d/g, '…')).toBe(output);
  }
});
