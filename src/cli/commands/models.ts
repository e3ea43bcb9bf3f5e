import type { Command } from 'commander';
import { pull } from '../../models/hub/pull.js';
import { localModels } from '../../models/models.js';
import { safeMessage, SetupError } from '../../platform/errors.js';
import { readSettings } from '../../settings/settings.js';
import { print, progressBar, subcommand, type OutputOptions } from '../output.js';

export function modelsCommand(program: Command): void {
  const models = program.command('models').description('manage the local models');
  subcommand(
    models,
    'pull',
    'download the configured models, for example to copy them to a closed network',
    'MEMVEIL_MODEL_DIR=./models memveil models pull',
  ).action(async (options: OutputOptions) => {
    const settings = readSettings(process.env).models;
    const wanted = localModels(settings);
    for (const model of wanted) {
      await pull(model, settings.hub, { progress: progressBar() }).catch((error: unknown) => {
        throw new SetupError(
          `The model ${model.name} cannot be pulled from ${settings.hub.hubUrl}: ${safeMessage(error)}.`,
        );
      });
    }
    const names = wanted.map(({ name }) => name);
    const { modelDir } = settings.hub;
    print(
      options,
      { modelDir, models: names },
      names.length > 0
        ? `${modelDir} contains ${names.join(' and ')}.`
        : 'These settings use no local model.',
    );
  });
}
