import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { openApp, type App } from '../../app.js';
import { hasRootKey, replaceRootKey } from '../../auth/api-keys.js';
import type { Log } from '../../domain/log.js';
import { repeat, type Repeating } from '../../domain/repeat.js';
import { SECOND } from '../../domain/time.js';
import { listen } from '../../http/listener.js';
import { buildApi } from '../../http/server.js';
import type { Models } from '../../models/models.js';
import { readSettings, type Settings } from '../../settings.js';
import { createLog, print, progressBar, subcommand, type OutputOptions } from '../output.js';

/** A first download may delay the start by this much. After that it goes on behind a degraded server. */
const WAIT_FOR_MODELS = 20 * SECOND;
const SHORTEST_SAFE_KEY = 24;

export function serveCommand(program: Command): void {
  subcommand(program, 'serve', 'run the server', 'MEMVEIL_PORT=7700 memveil serve').action(serve);
}

async function serve(options: OutputOptions): Promise<void> {
  const settings = readSettings(process.env);
  const log = createLog(settings);
  const stopped = new Promise<'stopped'>((resolve) => {
    // Not `once`: npm passes on a signal that the whole group has had, and the second must not kill.
    for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => resolve('stopped'));
    // npm runs a script in a shell, and a signal to npm ends that shell without reaching us.
    const parent = process.ppid;
    if (process.env['npm_lifecycle_event'] === 'start')
      setInterval(() => process.ppid !== parent && resolve('stopped'), 200).unref();
  });

  const listener = await listen(settings.host, settings.port);
  let app: App | undefined;
  let watching: Repeating | undefined;
  try {
    app = await openApp(settings, { mode: 'create', log });
    const modelsReady = app.models.start(progressBar());
    const api = await buildApi(app, settings);
    if (
      (await Promise.race([modelsReady, stopped, sleep(WAIT_FOR_MODELS, null, { ref: false })])) === 'stopped'
    )
      return;

    const needsKey = settings.auth.rootKey === undefined && !(await hasRootKey(app.parts));
    const rootKey = needsKey ? (await replaceRootKey(app.parts)).key : undefined;
    listener.serve((request, response) => api.routing(request, response));
    app.startBackground();
    warnAbout(settings, log);
    watching = watch(app.models, log);
    const problems = app.models.problems();
    print(
      options,
      { url: listener.url, dataDir: settings.dataDir, rootKey, problems },
      banner(listener.url, settings, rootKey, app.models),
    );
    await stopped;
  } finally {
    await listener.close();
    await watching?.stop();
    await app?.close();
  }
}

function warnAbout({ unknown, auth }: Settings, log: Log): void {
  for (const name of unknown) log.warn({ name }, 'this variable is not a memveil setting, and is ignored');
  if (auth.rootKey !== undefined && auth.rootKey.length < SHORTEST_SAFE_KEY) {
    log.warn(
      {},
      `MEMVEIL_API_KEY is short enough to guess: use ${SHORTEST_SAFE_KEY} random characters or more`,
    );
  }
}

/** Logs each time that a model is lost or arrives. */
function watch(models: Models, log: Log): Repeating {
  let known = models.problems().join(' ');
  const look = async (): Promise<void> => {
    const now = models.problems().join(' ');
    if (now !== known) log[now ? 'warn' : 'info']({}, now || 'all models are available');
    known = now;
  };
  return repeat(SECOND, look, () => {});
}

function banner(url: string, settings: Settings, newKey: string | undefined, models: Models): string {
  const keyNote = newKey
    ? [`Your root API key, shown only this once:\n\n  ${newKey}\n`]
    : settings.auth.rootKey === undefined
      ? [
          'Export your key as MEMVEIL_API_KEY for the line below. If it is lost, "memveil keys reset-root" makes another.\n',
        ]
      : [];
  const body = '{"userId":"u-42","text":"My name is Anna, write to anna@example.org"}';
  return [
    `memveil is listening on ${url}, with its data in ${settings.dataDir}`,
    `${models.describe().join('\n')}\n`,
    ...keyNote,
    'Try it:\n',
    `  curl ${url}/memories -H "Authorization: Bearer ${newKey ?? '$MEMVEIL_API_KEY'}" -H "Content-Type: application/json" -d '${body}'\n`,
  ].join('\n');
}
