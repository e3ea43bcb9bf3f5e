import { Counter, Histogram, Registry } from 'prom-client';
import { INTENTS } from '../domain/intents.js';
import { PII_TYPES } from '../domain/pii.js';
import type { Policies, Policy } from '../policy/policy.js';
import type { RequestEnd, RequestKind } from './port.js';

const BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30];

/** One app's Prometheus metrics. No label ever takes a value that a caller chose. */
export class Metrics {
  readonly registry = new Registry();

  readonly #requests = new Histogram({
    name: 'memveil_request_duration_seconds',
    help: 'The time from the start of a request to the end of its reply.',
    labelNames: ['method', 'route', 'status'],
    buckets: BUCKETS,
    registers: [this.registry],
  });

  readonly #recalls = new Histogram({
    name: 'memveil_recall_duration_seconds',
    help: 'The duration of answered recalls, by intent.',
    labelNames: ['intent'],
    buckets: BUCKETS,
    registers: [this.registry],
  });

  readonly #masked = new Counter({
    name: 'memveil_masked_values_total',
    help: 'Occurrences of personal values that were replaced by a token.',
    labelNames: ['type'],
    registers: [this.registry],
  });

  constructor() {
    // A series that begins above zero hides its first increase.
    for (const intent of INTENTS) this.#recalls.zero({ intent });
    for (const type of PII_TYPES) this.#masked.inc({ type }, 0);
  }

  countRequest({ method, route }: RequestKind, { status, intent }: RequestEnd, seconds: number): void {
    this.#requests.observe({ method, route, status }, seconds);
    if (intent) this.#recalls.observe({ intent }, seconds);
  }

  /** Wraps the policies so that each masked value is counted. */
  counting(policies: Policies): Policies {
    const counted = new WeakMap<Policy, Policy>();
    return (tenant) => {
      const policy = policies(tenant);
      const copy = counted.get(policy) ?? {
        ...policy,
        // A vault may hold types that the policy no longer has.
        onMasked: (type) => this.#masked.inc({ type: policy.actions.has(type) ? type : 'other' }),
      };
      counted.set(policy, copy);
      return copy;
    };
  }
}
