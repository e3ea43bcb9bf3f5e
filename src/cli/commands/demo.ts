import type { Command } from 'commander';
import type { App } from '../../app.js';
import { replaceRootKey } from '../../auth/api-keys.js';
import { listen } from '../../http/listener.js';
import { buildApi } from '../../http/server.js';
import type { Embedder } from '../../models/embedder.js';
import { readSettings } from '../../settings.js';
import { tellStory } from '../demo-story.js';
import { subcommand, type OutputOptions } from '../output.js';
import { withTemporaryApp } from '../temporary-app.js';

export function demoCommand(program: Command): void {
  subcommand(program, 'demo', 'see memveil at work, in a temporary folder', 'memveil demo').action(
    (options: OutputOptions) => {
      const embedded: string[] = [];
      return withTemporaryApp(
        readSettings(process.env),
        (app) => demo(app, embedded, options),
        (models) => ({ ...models, embedder: models.embedder && overheard(models.embedder, embedded) }),
      );
    },
  );
}

/** Runs the real server on a spare port. */
async function demo(app: App, embedded: readonly string[], { json }: OutputOptions): Promise<void> {
  const { key } = await replaceRootKey(app.parts);
  const api = await buildApi(app, { rateLimit: 0 });
  const listener = await listen('127.0.0.1', 0);
  listener.serve((request, response) => api.routing(request, response));
  try {
    for await (const scene of tellStory({ url: listener.url, key, embedded })) {
      console.log(
        json ? JSON.stringify(scene) : `\n${scene.title}\n${scene.lines.join('\n').replace(/^/gm, '  ')}`,
      );
    }
  } finally {
    await listener.close();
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
