import { Gauge, Registry } from 'prom-client';
import { targetsInUse } from '../indexing/outbox.js';
import { SECOND, type Instant } from '../platform/time.js';
import type { Services } from '../services.js';
import type { Backlog } from '../stores/ledger/port.js';
import { STORE_NAMES } from '../stores/store.js';
import type { Metrics } from '../telemetry/metrics.js';

const GAUGES = {
  store_up: 'Whether the store answers.',
  backlog_known: 'Whether this backlog could be read from the ledger. If not, its gauges are left out.',
  outbox_jobs: 'Outbox jobs that wait for a background worker.',
  outbox_lag_seconds: 'The age of the oldest record that has a waiting outbox job.',
  sweeper_due_records: 'Expired or deleted records that are not yet purged, outside legal holds.',
  sweeper_lag_seconds: 'How long the oldest due record has waited to be purged.',
  open_erasures: 'Erasures that are accepted and not complete.',
  open_erasure_age_seconds: 'The time since the oldest open erasure was requested.',
};

interface Sample {
  gauge: keyof typeof GAUGES;
  labels: Record<string, string>;
  value: number;
}

type Reading = () => Promise<Sample[]>;

/** Well within the ten seconds that Prometheus waits by default. */
const READ_TIMEOUT = 3 * SECOND;

/** Returns a function that renders a scrape: the app's counters, and gauges read from the stores at that moment. */
export function scraper(services: Services, metrics: Metrics, timeout = READ_TIMEOUT): () => Promise<string> {
  const pings = STORE_NAMES.map((store) =>
    withSuccessFlag({ gauge: 'store_up', labels: { store } }, timeout, () =>
      services.stores[store].ping().then(() => []),
    ),
  );
  const backlogs = Object.entries(backlogsOf(services)).map(([backlog, read]) =>
    withSuccessFlag({ gauge: 'backlog_known', labels: { backlog } }, timeout, read),
  );
  return async () => {
    const samples = await Promise.all([...pings, ...backlogs].map((read) => read()));
    return Registry.merge([metrics.registry, registryOf(samples.flat())]).metrics();
  };
}

function backlogsOf(services: Services): Record<string, Reading> {
  const { stores, clock } = services;
  const { outbox, records, erasures } = stores.ledger;

  const ageOf = (since: Instant | null): number =>
    since === null ? 0 : Math.max(0, clock() - since) / SECOND;
  const pair = (
    size: Sample['gauge'],
    age: Sample['gauge'],
    { count, since }: Backlog,
    labels = {},
  ): Sample[] => [
    { gauge: size, labels, value: count },
    { gauge: age, labels, value: ageOf(since) },
  ];

  return {
    async outbox() {
      const samples: Sample[] = [];
      for (const target of targetsInUse(services))
        samples.push(
          ...pair('outbox_jobs', 'outbox_lag_seconds', await outbox.backlog(target, clock()), { target }),
        );
      return samples;
    },
    sweeper: async () => pair('sweeper_due_records', 'sweeper_lag_seconds', await records.backlog(clock())),
    erasures: async () =>
      Object.entries(await erasures.backlog()).flatMap(([status, backlog]) =>
        pair('open_erasures', 'open_erasure_age_seconds', backlog, { status }),
      ),
  };
}

/** Adds a gauge that is 1 if `read` succeeds in time. Otherwise that gauge is 0, and is the only sample. */
function withSuccessFlag(flag: Omit<Sample, 'value'>, timeout: number, read: Reading): Reading {
  // A later scrape joins a query that is still running, so that scrapes do not pile up on a struggling store.
  let running: Promise<Sample[] | null> | undefined;
  return async () => {
    running ??= read()
      .catch(() => null)
      .finally(() => (running = undefined));
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<null>((resolve) => (timer = setTimeout(resolve, timeout, null)));
    const samples = await Promise.race([running, late]);
    clearTimeout(timer);
    return [{ ...flag, value: samples ? 1 : 0 }, ...(samples ?? [])];
  };
}

/** A new registry for each scrape: a long-lived gauge would show an old value, or zero, when the value is unknown. */
function registryOf(samples: readonly Sample[]): Registry {
  const registry = new Registry();
  for (const [name, help] of Object.entries(GAUGES)) {
    const own = samples.filter(({ gauge }) => gauge === name);
    if (!own[0]) continue;
    const labelNames = Object.keys(own[0].labels);
    const gauge = new Gauge({ name: `memveil_${name}`, help, labelNames, registers: [registry] });
    for (const { labels, value } of own) gauge.set(labels, value);
  }
  return registry;
}
