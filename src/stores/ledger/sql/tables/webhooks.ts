import { DAY } from '../../../../platform/time.js';
import { inSlices } from '../../../sql/database.js';
import type { Webhook, WebhookOutbox } from '../../port.js';
import type { LedgerDb } from '../schema.js';

const ABANDONED_AFTER = 7 * DAY;

export function webhookOutbox(db: LedgerDb): WebhookOutbox {
  const update = ({ endpoint, id }: Pick<Webhook, 'endpoint' | 'id'>) =>
    db.updateTable('webhooks').where('endpoint', '=', endpoint).where('id', '=', id);

  return {
    async claim(endpoint, now, leaseUntil) {
      const due = db.selectFrom('webhooks').selectAll().where('endpoint', '=', endpoint);
      const row = await due.where('due_at', '<=', now).orderBy('due_at').limit(1).executeTakeFirst();
      if (!row) return null;
      const { due_at: dueAt, ...webhook } = row;
      const taken = await update(webhook)
        .set({ due_at: leaseUntil })
        .where('due_at', '=', dueAt)
        .executeTakeFirst();
      return taken.numUpdatedRows === 1n ? { ...webhook, dueAt } : null;
    },

    async retryAt(webhook, dueAt) {
      await update(webhook)
        .set({ due_at: dueAt, attempts: webhook.attempts + 1 })
        .execute();
    },

    async remove({ endpoint, id }) {
      await db.deleteFrom('webhooks').where('endpoint', '=', endpoint).where('id', '=', id).execute();
    },

    async removeExpired(now) {
      await db
        .deleteFrom('webhooks')
        .where('due_at', '<=', now - ABANDONED_AFTER)
        .execute();
    },
  };
}

export async function queueWebhooks(tx: LedgerDb, webhooks: readonly Webhook[]): Promise<void> {
  await inSlices(webhooks, (slice) =>
    tx
      .insertInto('webhooks')
      .values(slice.map(({ dueAt, ...webhook }) => ({ ...webhook, due_at: dueAt })))
      .onConflict((conflict) => conflict.doNothing()),
  );
}
