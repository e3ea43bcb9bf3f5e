import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ENCODER, MULTILINGUAL_MINILM } from '../../src/models/hub/catalog.js';
import { temporaryFolder } from '../support/files.js';
import { MODEL_ENVIRONMENT, needModel } from '../support/models.js';
import { eventually, startServer } from '../support/process.js';
import { startService } from '../support/service.js';

it('finds by meaning, also at the end of a long message', async (context) => {
  needModel(context, ENCODER);
  const service = await startService({ realModels: true });
  const long = `${'The quarterly report lists revenue, costs and staffing for each region. '.repeat(60)}My puppy swallowed a sock and the vet had to operate.`;
  for (const text of [long, 'We painted the kitchen yellow', 'The train to Lyon leaves at noon'])
    await service.remember(text);
  expect((await service.history('dog surgery'))[0]).toBe(long);
  expect((await service.history('railway departure'))[0]).toBe('The train to Lyon leaves at noon');
});

it('the multilingual MiniLM finds Russian by meaning', async (context) => {
  needModel(context, MULTILINGUAL_MINILM);
  const service = await startService({
    realModels: true,
    environment: { MEMVEIL_EMBEDDER_MODEL: MULTILINGUAL_MINILM.name },
  });
  for (const text of ['Купили билеты в театр', 'Заменили роутер', 'Кошка заболела на выходных'])
    await service.remember(text);
  expect((await service.history('чинили интернет'))[0]).toBe('Заменили роутер');
});

it('without its model the server starts, says so, answers from keywords, and catches up when the model arrives', async (context) => {
  const modelDir = temporaryFolder();
  const server = await startServer({
    MEMVEIL_DATA_DIR: temporaryFolder(),
    MEMVEIL_EMBEDDER: 'local',
    MEMVEIL_MODEL_DIR: modelDir,
  });
  expect(server.output.stdout).toMatch(/WARNING: The model .* is not available.*memveil models pull/);
  expect((await server.post('/memories', { text: 'My puppy swallowed a sock' })).pending).toEqual(['vector']);
  expect(await server.recall('sock', { intent: 'historical_context' })).toMatchObject({
    degraded: ['vector'],
    memories: [{}],
  });

  needModel(context, ENCODER);
  symlinkSync(join(MODEL_ENVIRONMENT.MEMVEIL_MODEL_DIR, 'ibm-granite'), join(modelDir, 'ibm-granite'));
  await eventually(async () => expect((await server.ok('GET', '/readyz')).status).toBe('ready'));
  expect(await server.recall('dog ate clothing', { intent: 'historical_context' })).toMatchObject({
    degraded: [],
    memories: [{}],
  });
});
