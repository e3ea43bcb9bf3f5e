import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { openApp, type App } from '../../app.js';
import { firstRootKey } from '../../auth/api-keys.js';
import { listen } from '../../http/listener.js';
import { buildApi } from '../../http/server.js';
import type { Models } from '../../models/models.js';
import { safeMessage } from '../../platform/errors.js';
import type { Log } from '../../platform/log.js';
import { repeat, type Repeating } from '../../platform/repeat.js';
import { SECOND } from '../../platform/time.js';
import { createLog } from '../../settings/log.js';
import { readSettings, type Settings } from '../../settings/settings.js';
import { STORE_NAMES } from '../../stores/store.js';
import { print, progressBar, subcommand, type OutputOptions } from '../output.js';
import { stopSignal } from '../stop-signal.js';
import { warningsAbout } from '../warnings.js';

/** The longest that a model download delays start-up. The server then starts degraded while the download continues. */
const WAIT_FOR_MODELS = 20 * SECOND;

export function serveCommand(program: Command): void {
  subcommand(
    program,
    'serve',
    'run the HTTP server and the web console',
    'MEMVEIL_PORT=7700 memveil serve',
  ).action(serve);
}

async function serve(options: OutputOptions): Promise<void> {
  const settings = readSettings(process.env);
  const log = createLog(settings);
  const stopped = stopSignal();

  let app: App | undefined;
  process.on('SIGHUP', () => app && reload(app, settings, log));
  const listener = await listen(settings.host, settings.port, settings.tls);
  let watching: Repeating | undefined;
  try {
    app = await openApp(settings, { mode: 'create', log });
    const modelsReady = app.models.start(progressBar());
    const api = await buildApi(app, settings);
    if (
      (await Promise.race([modelsReady, stopped, sleep(WAIT_FOR_MODELS, null, { ref: false })])) === 'stopped'
    )
      return;

    const rootKey = settings.auth.rootKey === undefined ? await firstRootKey(app.services) : undefined;
    listener.serve((request, response) => api.routing(request, response));
    app.startBackground();
    const warnings = warningsAbout(settings);
    for (const warning of warnings) log.warn({}, warning);
    watching = watch(app.models, log);
    const problems = app.models.problems();
    print(
      options,
      { url: listener.url, dataDir: settings.stores.dataDir, rootKey, problems, warnings },
      [
        ...warnings.map((warning) => `Warning: ${warning}\n`),
        banner(listener.url, settings, rootKey, app),
      ].join('\n'),
    );
    await stopped;
  } finally {
    await listener.close();
    await watching?.stop();
    await app?.close();
  }
}

function reload(app: App, { policyFile }: Settings, log: Log): void {
  if (policyFile === undefined) return log.info({}, 'there is no policy file to reload');
  try {
    app.reloadPolicies();
    log.info({}, 'the policy file was read again');
  } catch (error) {
    log.error({}, `${safeMessage(error)} The policy stays as it was.`);
  }
}

/** Logs each time that a model becomes available or unavailable. */
function watch(models: Models, log: Log): Repeating {
  let known = models.problems().join(' ');
  const look = async (): Promise<void> => {
    const now = models.problems().join(' ');
    if (now !== known) log[now ? 'warn' : 'info']({}, now || 'all models are available');
    known = now;
  };
  return repeat(SECOND, look, () => {});
}

function banner(
  url: string,
  settings: Settings,
  newKey: string | undefined,
  { services, models }: App,
): string {
  const keyNote = newKey
    ? [`Your root API key, shown only this once:\n\n  ${newKey}\n`]
    : settings.auth.rootKey === undefined
      ? [
          'Export your key as MEMVEIL_API_KEY for the command below. If the key is lost, "memveil keys reset-root" creates another.\n',
        ]
      : [];
  const body = '{"userId":"u-42","text":"My name is Anna, write to anna@example.org"}';
  const { dataDir, urls } = settings.stores;
  const remote = STORE_NAMES.filter((name) => urls[name]);
  const isStateless = urls.ledger && urls.keys && urls.graph && urls.vector;
  return [
    `memveil is listening on ${url}, with ${isStateless ? 'no data of its own' : `its data in ${dataDir}`}`,
    ...remote.map((name) => `The ${name} store: ${services.stores[name].location}`),
    `${models.describe().join('\n')}\n`,
    ...keyNote,
    `The console is at ${url}/console, and the API's reference at ${url}/docs\n`,
    'Try it:\n',
    `  curl ${url}/memories -H "Authorization: Bearer ${newKey ?? '$MEMVEIL_API_KEY'}" -H "Content-Type: application/json" -d '${body}'\n`,
  ].join('\n');
}
