import { pull } from '../../src/models/hub/pull.js';
import { localModels } from '../../src/models/models.js';
import { safeMessage } from '../../src/platform/errors.js';
import { readSettings } from '../../src/settings/settings.js';
import { MODEL_ENVIRONMENT } from './models.js';

/** Fetches the default models once, so that the tests which need them can run offline. */
export default async function setup() {
  const { models } = readSettings({ ...MODEL_ENVIRONMENT, MEMVEIL_OFFLINE: process.env.MEMVEIL_OFFLINE });
  for (const model of localModels(models)) {
    try {
      await pull(model, models.hub, {});
    } catch (error) {
      console.warn(
        `The model ${model.name} cannot be had (${safeMessage(error)}): the tests that need it will be skipped.`,
      );
    }
  }
}
