import type { TestContext } from 'vitest';
import type { ModelSource } from '../../src/models/hub/catalog.js';
import { isPulled } from '../../src/models/hub/pull.js';
import { readSettings } from '../../src/settings/settings.js';

const { modelDir, hubUrl } = readSettings(process.env).models.hub;

export const MODEL_ENVIRONMENT = {
  MEMVEIL_MODEL_DIR: modelDir,
  MEMVEIL_MODEL_HUB: hubUrl,
  MEMVEIL_OFFLINE: '1',
};

/** Skips a test whose model is missing, and says so. With REQUIRE_MODELS set, that is a failure. */
export function needModel(context: TestContext, model: ModelSource) {
  if (isPulled(model, { modelDir })) return;
  const reason = `needs the model ${model.name}: run "memveil models pull"`;
  if (process.env.REQUIRE_MODELS) throw new Error(reason);
  console.warn(`Skipped "${context.task.name}": ${reason}`);
  context.skip(reason);
}
