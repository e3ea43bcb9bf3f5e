import { spawn } from 'node:child_process';
import type { Command } from 'commander';
import type { App } from '../../app.js';
import { replaceRootKey } from '../../auth/api-keys.js';
import { Memveil } from '../../client/memveil.js';
import { listen } from '../../http/listener.js';
import { buildApi } from '../../http/server.js';
import type { Embedder, HeadEncoder } from '../../models/embedder.js';
import type { Models } from '../../models/models.js';
import { readSettings } from '../../settings/settings.js';
import { fillSample, SAMPLE_USER } from '../demo-data.js';
import { tellStory, type DemoServer } from '../demo-story.js';
import { print, subcommand, type OutputOptions } from '../output.js';
import { stopSignal } from '../stop-signal.js';
import { withTemporaryApp } from '../temporary-app.js';

export function demoCommand(program: Command): void {
  subcommand(
    program,
    'demo',
    'show masking, recall and erasure on sample data, in a temporary folder',
    'memveil demo --serve',
  )
    .option('--serve', 'open the web console on sample data instead, until Ctrl-C')
    .action((options: OutputOptions & { serve?: boolean }) =>
      options.serve
        ? withServer((server) => showConsole(server, options), { port: chosenPort() })
        : printStory(options),
    );
}

/** A free port unless one is set, since a real server may be running on the default one. */
function chosenPort(): number {
  return process.env['MEMVEIL_PORT'] ? readSettings(process.env).port : 0;
}

/** Runs the real server on loopback, with a temporary installation. */
async function withServer(
  work: (server: DemoServer) => Promise<void>,
  { port = 0, adapt }: { port?: number; adapt?: (models: Models) => Models },
): Promise<void> {
  const settings = readSettings(process.env);
  const listener = await listen('127.0.0.1', port);
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => (closing ??= listener.close());
  async function serve(app: App): Promise<void> {
    const { key } = await replaceRootKey(app.services);
    const api = await buildApi(app, { rateLimit: 0, concurrency: 0 });
    listener.serve((request, response) => api.routing(request, response));
    app.startBackground();
    await work({ url: listener.url, key }).finally(close);
  }
  return withTemporaryApp(settings, serve, adapt).finally(close);
}

function printStory(options: OutputOptions): Promise<void> {
  const embedded = new Set<string>();
  return withServer(
    async (server) => {
      let gap = '';
      for await (const scene of tellStory(server, embedded)) {
        print(options, scene, gap + [scene.title, ...scene.lines].join('\n  '));
        gap = '\n';
      }
    },
    { adapt: (models) => recordingEmbedded(models, embedded) },
  );
}

async function showConsole({ url, key }: DemoServer, options: OutputOptions): Promise<void> {
  const stopped = stopSignal();
  const as = (apiKey: string): Memveil => new Memveil({ url, apiKey });
  await fillSample(as(key), as);
  const page = `${url}/console`;
  print(
    options,
    { url: page, key, userId: SAMPLE_USER },
    `The console is at ${page}\n\nSign in with this key:\n\n  ${key}\n\nThen find the user ${SAMPLE_USER}. Ctrl-C stops the demo and removes the sample data.`,
  );
  if (process.stdout.isTTY && !options.json) openInBrowser(page);
  await stopped;
}

/** A failure is ignored, because the address has been printed too. */
function openInBrowser(page: string): void {
  const opener = { darwin: 'open', win32: 'explorer' }[process.platform as string] ?? 'xdg-open';
  spawn(opener, [page], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

/** The same models, which add each text that they embed to `embedded`. */
function recordingEmbedded(models: Models, embedded: Set<string>): Models {
  const { embedder, encoder } = models;
  if (!embedder) return models;
  const embed: Embedder['embed'] = async (texts, purpose) => {
    const vectors = await embedder.embed(texts, purpose);
    for (const text of texts) embedded.add(text);
    return vectors;
  };
  if (encoder !== embedder) return { ...models, embedder: { ...embedder, embed } };

  // When the local encoder is also the embedder, a write takes its vectors from a head's `asEmbedded` pass.
  const readTokens: HeadEncoder['readTokens'] = async (texts, options) => {
    const passes = await encoder.readTokens(texts, options);
    if (options.asEmbedded)
      for (const text of texts) embedded.add(typeof text === 'string' ? text : text.text);
    return passes;
  };
  const recording = { ...encoder, embed, readTokens };
  return { ...models, embedder: recording, encoder: recording };
}
