import { Option, type Command } from 'commander';
import type { App } from '../../app.js';
import { INDEXES, type IndexName } from '../../domain/records.js';
import { rereadFacts, type Rereading } from '../../facts/reread/reread.js';
import { measuredSize } from '../../indexing/embedder-record.js';
import { reindex, type Rebuild } from '../../indexing/reindex.js';
import { ENCODER } from '../../models/hub/catalog.js';
import { embedderName } from '../../models/local/embedder.js';
import { SetupError } from '../../platform/errors.js';
import { inspectInstallation } from '../../stores/installation.js';
import { EXIT, print, progressBar, subcommand, type OutputOptions } from '../output.js';
import { withApp } from '../with-app.js';

interface Options extends OutputOptions {
  only?: IndexName;
  facts?: boolean;
  dryRun?: boolean;
}

export function reindexCommand(program: Command): void {
  subcommand(
    program,
    'reindex',
    'rebuild the graph and vector indexes from the ledger, or extract facts again',
    'memveil reindex --only graph',
  )
    .addOption(new Option('--only <index>', 'rebuild only this index').choices(INDEXES))
    .addOption(
      new Option('--facts', 'extract facts again from the stored messages, instead of rebuilding').conflicts(
        'only',
      ),
    )
    .option('--dry-run', 'with --facts, only count what would change')
    .action(async (options: Options) => {
      if (options.facts) return readFactsAgain(options);
      if (options.dryRun) throw new SetupError('--dry-run works only with --facts.');
      const result = await withApp('rebuild', async (app) => {
        const indexes = options.only ? [options.only] : await worthRebuilding(app);
        if (indexes.includes('vector')) await moveToDefaultEmbedder(app);
        return rebuild(app, indexes);
      });
      print(options, result, describeRebuild(result));
      if (result.remaining > 0) process.exitCode = EXIT.unfinished;
    });
}

async function readFactsAgain({ dryRun = false, ...output }: Options): Promise<void> {
  const result = await withApp('existing', async ({ services }) => {
    await services.encoder?.start(progressBar());
    const problem = services.encoder
      ? services.encoder.problem()
      : '--facts needs the local model, and these settings use none. The rules have already read every message.';
    if (problem !== null) throw new SetupError(problem);
    return rereadFacts(services, { dryRun }, progressBar());
  });
  print(output, { dryRun, ...result }, describeRereading(result, dryRun));
}

function describeRereading(
  { users, messages, added, ended, retracted, skipped }: Rereading,
  dryRun: boolean,
): string {
  return [
    `Read ${messages} messages of ${users} users.`,
    `${dryRun ? 'Facts that would change' : 'Facts'}: ${added} added, ${ended} ended, ${retracted} retracted.`,
    ...(skipped > 0 ? [`Left ${skipped} messages unread, since they could bring back a deleted fact.`] : []),
  ].join(' ');
}

/** If the settings name no model, switches from an earlier default embedder to the current one, provided it loads. */
async function moveToDefaultEmbedder({ services, models }: App): Promise<void> {
  const earlier = services.embedder?.model;
  const embedder = models.follow(embedderName(ENCODER));
  if (!embedder) return;
  await embedder.start(progressBar());
  const problem = embedder.problem();
  if (problem === null) services.embedder = embedder;
  else models.follow(earlier);
  console.error(
    problem === null ? `Moving from ${earlier} to ${embedder.model}.` : `${problem} Keeping ${earlier}.`,
  );
}

/** With no embedder, a healthy vector index is left alone, because a rebuild could only empty it. */
async function worthRebuilding({ services }: App): Promise<readonly IndexName[]> {
  if (services.embedder || (await inspectInstallation(services.stores)).faults.has('vector')) return INDEXES;
  console.error('There is no embedder, so the vectors are left as they are. "--only vector" empties them.');
  return ['graph'];
}

/** Checks the embedder first, so that no vectors are dropped when new ones cannot be made. */
export async function rebuild({ services }: App, indexes: readonly IndexName[]): Promise<Rebuild> {
  if (services.embedder && indexes.includes('vector')) {
    await services.embedder.start(progressBar());
    const problem = services.embedder.problem();
    if (problem) throw new SetupError(problem);
    await measuredSize(services.embedder);
  }
  return reindex(services, indexes, progressBar());
}

export function describeRebuild({ indexed, remaining, problem }: Rebuild): string {
  const rest =
    remaining > 0 ? ` ${remaining} remain: run the command again to continue. ${problem ?? ''}` : '';
  return `Indexed ${indexed} records.${rest}`;
}
