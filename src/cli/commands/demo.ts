import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { openApp } from '../../app.js';
import { listen } from '../../http/listener.js';
import { buildApi } from '../../http/server.js';
import type { Embedder } from '../../models/embedder.js';
import { createModels } from '../../models/models.js';
import { readSettings } from '../../settings.js';
import { tellStory } from '../demo-story.js';
import { createLog, progressBar, subcommand, type OutputOptions } from '../output.js';

export function demoCommand(program: Command): void {
  subcommand(program, 'demo', 'see memveil at work, in a temporary folder', 'memveil demo').action(demo);
}

/** Runs the real server on a spare port. Of the operator's settings it takes only the models, so it touches no real data. */
async function demo({ json }: OutputOptions): Promise<void> {
  const key = randomBytes(24).toString('hex');
  const modelSettings = readSettings(process.env).models;
  const dataDir = await mkdtemp(join(tmpdir(), 'memveil-demo-'));
  const settings = {
    ...readSettings({ MEMVEIL_DATA_DIR: dataDir, MEMVEIL_API_KEY: key }),
    models: modelSettings,
  };
  const models = createModels(settings.models, Date.now);
  const embedded: string[] = [];
  const embedder = models.embedder && overheard(models.embedder, embedded);

  const listener = await listen('127.0.0.1', 0);
  const app = await openApp(settings, {
    mode: 'create',
    log: createLog(settings),
    models: { ...models, embedder },
  });
  try {
    await models.start(progressBar());
    const api = await buildApi(app, settings);
    listener.serve((request, response) => api.routing(request, response));
    for (const problem of models.problems()) console.error(problem);
    for await (const scene of tellStory({ url: listener.url, key, embedded })) {
      console.log(
        json ? JSON.stringify(scene) : `\n${scene.title}\n${scene.lines.join('\n').replace(/^/gm, '  ')}`,
      );
    }
  } finally {
    await listener.close();
    await app.close();
    await rm(dataDir, { recursive: true, force: true });
  }
}

function overheard(embedder: Embedder, heard: string[]): Embedder {
  return {
    ...embedder,
    async embed(texts, purpose) {
      const vectors = await embedder.embed(texts, purpose);
      heard.push(...texts);
      return vectors;
    },
  };
}
