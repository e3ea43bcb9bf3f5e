import type { AuditEvent } from '../domain/audit.js';
import { KeyedLock } from '../platform/keyed-lock.js';
import type { AuditTable } from '../stores/ledger/port.js';

/** With this many events unwritten, a read waits for the ledger, and fails if the ledger does. */
const MAX_BUFFERED = 5000;

/** Buffers the audit events of reads. A write does not use this class: its event is part of its own commit. */
export class AuditTrail {
  #buffered: AuditEvent[] = [];
  readonly #lock = new KeyedLock();

  constructor(private readonly table: AuditTable) {}

  /** A plain read is committed with the next batch. A read that reveals values is committed before this resolves. */
  async recordRead(read: AuditEvent | AuditEvent[], { reveal }: { reveal: boolean }): Promise<void> {
    const events = [read].flat();
    if (reveal) return this.flush(events.flatMap((event) => [event, { ...event, action: 'reveal' }]));
    if (this.#buffered.length >= MAX_BUFFERED) return this.flush(events);
    this.#buffered.push(...events);
  }

  /** Commits the buffered events, then `events`. After a failure the buffered events stay in the buffer. */
  flush(events: readonly AuditEvent[] = []): Promise<void> {
    return this.#lock.run('flush', async () => {
      const count = this.#buffered.length;
      if (count + events.length === 0) return;
      await this.table.append([...this.#buffered, ...events]);
      this.#buffered = this.#buffered.slice(count);
    });
  }
}
