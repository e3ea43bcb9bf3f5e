import { expect, it } from 'vitest';
import { verifyChains } from '../../src/audit/verify.js';
import { Driver } from './driver.js';
import { Simulation } from './simulation.js';

const STEPS = Number(process.env.MODEL_STEPS ?? 700);
const SEED = Number(process.env.MODEL_SEED ?? 2);

it(
  `agrees with a simple model through ${STEPS} random steps from seed ${SEED}`,
  { timeout: 120_000 + STEPS * 200 },
  async () => {
    const driver = new Driver(SEED);
    await driver.start();
    const simulation = new Simulation(driver);
    for (let step = 1; step <= STEPS; step++) {
      await simulation.step().catch((error: Error) => {
        throw Object.assign(error, { message: `At step ${step}: ${error.message}` });
      });
    }
    await simulation.settle();
    expect((await verifyChains(driver.service.services)).map(({ fault }) => fault)).toEqual([null, null]);

    if (process.env.MODEL_STEPS) console.log(driver.tally);
    // The run did meet the states that it is meant to.
    expect(Object.keys(driver.tally)).toEqual(
      expect.arrayContaining([
        'refused write',
        'refused under a lock',
        'slow recall',
        'degraded recall',
        'summary seen',
        'erasure completed',
        'erasure pending',
        'crash before the reply',
        'person found',
        'corrected',
        'merged',
        'segments checked',
        'deletion everywhere completed',
      ]),
    );
  },
);
