import type { Intent } from '../domain/intents.js';
import { KeyedLock } from '../platform/keyed-lock.js';
import { startOfDay, type Instant } from '../platform/time.js';
import type { RecallCount, StatisticsTable } from '../stores/ledger/port.js';

/** Counts each tenant's recalls by day and route. The counts are written in batches, so a crash loses the last few. */
export class RecallCounts {
  readonly #unwritten = new Map<string, RecallCount>();
  readonly #lock = new KeyedLock();

  constructor(private readonly table: StatisticsTable) {}

  add(tenant: string, intent: Intent, at: Instant, count = 1): void {
    const day = startOfDay(at);
    const key = `${tenant} ${day} ${intent}`;
    this.#unwritten.set(key, { tenant, day, intent, count: count + (this.#unwritten.get(key)?.count ?? 0) });
  }

  /** After a failure, the counts wait for the next flush. */
  flush(): Promise<void> {
    return this.#lock.run('flush', async () => {
      const counts = [...this.#unwritten.values()];
      this.#unwritten.clear();
      try {
        if (counts.length > 0) await this.table.addRecalls(counts);
      } catch (error) {
        for (const { tenant, intent, day, count } of counts) this.add(tenant, intent, day, count);
        throw error;
      }
    });
  }
}
