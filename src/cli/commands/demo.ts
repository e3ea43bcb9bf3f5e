import { spawn } from 'node:child_process';
import type { Command } from 'commander';
import type { App } from '../../app.js';
import { replaceRootKey } from '../../auth/api-keys.js';
import { Memveil } from '../../client/memveil.js';
import { listen } from '../../http/listener.js';
import { buildApi } from '../../http/server.js';
import type { Embedder } from '../../models/embedder.js';
import { readSettings } from '../../settings/settings.js';
import { fillSample, SAMPLE_USER } from '../demo-data.js';
import { tellStory } from '../demo-story.js';
import { print, subcommand, type OutputOptions } from '../output.js';
import { stopSignal } from '../stop-signal.js';
import { withTemporaryApp } from '../temporary-app.js';

export function demoCommand(program: Command): void {
  subcommand(program, 'demo', 'see memveil at work, in a temporary folder', 'memveil demo --serve')
    .option('--serve', 'open the console on sample data, until Ctrl-C')
    .action((options: OutputOptions & { serve?: boolean }) => {
      if (options.serve)
        return withTemporaryApp(readSettings(process.env), (app) =>
          withServer(app, (server) => showConsole(server, options)),
        );
      const embedded: string[] = [];
      return withTemporaryApp(
        readSettings(process.env),
        (app) => withServer(app, (server) => tell(server, embedded, options)),
        ({ embedder, encoder, ...models }) => ({
          ...models,
          embedder: embedder && overheard(embedder, embedded),
          // Where they are one model, its pass for the heads makes the stored vectors.
          encoder: encoder && encoder === embedder ? overheard(encoder, embedded) : encoder,
        }),
      );
    });
}

interface Server {
  url: string;
  key: string;
}

/** Runs the real server on a spare port. */
async function withServer(app: App, work: (server: Server) => Promise<void>): Promise<void> {
  const { key } = await replaceRootKey(app.services);
  const api = await buildApi(app, { rateLimit: 0, concurrency: 0 });
  const listener = await listen('127.0.0.1', 0);
  listener.serve((request, response) => api.routing(request, response));
  app.startBackground();
  await work({ url: listener.url, key }).finally(() => listener.close());
}

async function tell(server: Server, embedded: readonly string[], options: OutputOptions): Promise<void> {
  for await (const scene of tellStory({ ...server, embedded }))
    print(options, scene, `\n${scene.title}\n${scene.lines.join('\n').replace(/^/gm, '  ')}`);
}

async function showConsole({ url, key }: Server, options: OutputOptions): Promise<void> {
  const stopped = stopSignal();
  const as = (apiKey: string): Memveil => new Memveil({ url, apiKey });
  await fillSample(as(key), as);
  const page = `${url}/console`;
  print(
    options,
    { url: page, key, userId: SAMPLE_USER },
    `The console is at ${page}\n\nSign in with this key:\n\n  ${key}\n\nThen find the user ${SAMPLE_USER}. Ctrl-C ends it, and removes the sample data.`,
  );
  if (process.stdout.isTTY && !options.json) openInBrowser(page);
  await stopped;
}

/** Where there is no browser, the printed address has to do. */
function openInBrowser(page: string): void {
  const opener = { darwin: 'open', win32: 'explorer' }[process.platform as string] ?? 'xdg-open';
  spawn(opener, [page], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

function overheard<Model extends Embedder>(embedder: Model, heard: string[]): Model {
  return {
    ...embedder,
    async embed(texts, purpose) {
      const vectors = await embedder.embed(texts, purpose);
      heard.push(...texts);
      return vectors;
    },
  };
}
