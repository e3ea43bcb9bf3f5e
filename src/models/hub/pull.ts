import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, isAbsolute, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { builtFile } from '../../platform/built-file.js';
import { SetupError } from '../../platform/errors.js';
import type { Progress } from '../../platform/progress.js';
import { CONVERTED } from '../convert/word-table.js';
import type { ModelSource } from './catalog.js';
import { download } from './download.js';

export interface HubOptions {
  /** Holds a folder for each model. */
  modelDir: string;
  hubUrl: string;
  token?: string | undefined;
  offline: boolean;
}

const WEIGHTS = 'model.safetensors';

export function folderOf(model: ModelSource, { modelDir }: Pick<HubOptions, 'modelDir'>): string {
  return resolve(modelDir, model.name);
}

/** The model's ONNX file: the one that it came with or that an earlier release made, or else the converter's. */
export function graphOf(model: ModelSource, hub: Pick<HubOptions, 'modelDir'>): string {
  const isConverted = WEIGHTS in model.files && !existsSync(join(folderOf(model, hub), model.onnx));
  return isConverted ? CONVERTED.graph : model.onnx;
}

function runsFrom(model: ModelSource, hub: Pick<HubOptions, 'modelDir'>): string[] {
  return graphOf(model, hub) === CONVERTED.graph ? Object.values(CONVERTED) : [model.onnx];
}

export function isPulled(model: ModelSource, hub: Pick<HubOptions, 'modelDir'>): boolean {
  const needed = [...Object.keys(model.files).filter((file) => file !== WEIGHTS), ...runsFrom(model, hub)];
  return needed.every((file) => existsSync(join(folderOf(model, hub), file)));
}

/** Makes sure that a model's folder is complete, downloading and converting what is missing. */
export async function pull(
  model: ModelSource,
  hub: HubOptions,
  {
    progress,
    signal = new AbortController().signal,
  }: { progress?: Progress | undefined; signal?: AbortSignal },
): Promise<void> {
  if (isPulled(model, hub)) return;
  const folder = folderOf(model, hub);
  if (isAbsolute(model.name)) throw new SetupError(`the folder holds no ${model.onnx}`);
  if (hub.offline) throw new SetupError(`it is not in ${hub.modelDir}, and MEMVEIL_OFFLINE is set`);

  for (const [file, sha256] of Object.entries(model.files)) {
    const path = join(folder, file);
    if (existsSync(path)) continue;
    const url = `${hub.hubUrl.replace(/\/+$/, '')}/${model.name}/resolve/${model.revision}/${file}`;
    const label = `${basename(model.name)} ${basename(file)}`;
    await download({
      url,
      token: hub.token,
      path,
      sha256,
      signal,
      onBytes: (done, total) => progress?.(label, done, total),
    });
  }

  if (isPulled(model, hub)) return;
  // Conversion runs in a child process: it takes seconds, and memory that a server would never release.
  const converter = builtFile('models/convert/main.js');
  await promisify(execFile)(process.execPath, [converter, folder], { signal });
  await rm(join(folder, WEIGHTS), { force: true });
}
