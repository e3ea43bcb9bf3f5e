import type { Idempotency } from '../auth/idempotency.js';
import { placeFor, requireLayer } from '../auth/permissions.js';
import type { WhereQuery } from '../contract/common.js';
import type { Task } from '../contract/tasks.js';
import type { Field } from '../detect/inspection.js';
import type { Caller } from '../domain/access.js';
import type { AuditAction } from '../domain/audit-actions.js';
import { ofKind, type WorkRecord } from '../domain/records.js';
import type { TaskBody } from '../domain/work.js';
import { distinct, itemAt } from '../platform/lists.js';
import type { Instant } from '../platform/time.js';
import { presentTask, textsOfTask } from '../records/kinds/task.js';
import { maskForRecords, type StorageMasking } from '../records/storage-masking.js';
import { taskFor } from '../records/write-only.js';
import { amend, type Draft, type Written } from '../records/write.js';
import type { Services } from '../services.js';
import { openWork, sealWork } from '../vault/bodies.js';
import type { OpenSpace } from '../vault/spaces.js';
import { valueIdsIn } from '../vault/tokens/masking.js';

interface TaskChange {
  id: string;
  request: WhereQuery;
  action: AuditAction;
  idempotency?: Idempotency;
  /** The key of the effect that the change is about. */
  effect?: string;
  /** The new texts. `change` receives their masking. */
  fields?: readonly Field[];
  change(task: TaskBody, masking: StorageMasking, now: Instant): TaskBody | Promise<TaskBody>;
}

/** Changes a task by compare-and-swap on its space, so that `change` always sees the latest state. */
export async function changeTask(services: Services, caller: Caller, order: TaskChange): Promise<Task> {
  const { id, request, action, idempotency, fields = [] } = order;
  requireLayer(caller, 'tasks');
  const written = await amend<WorkRecord<'task'>>(services, caller, {
    place: await placeFor(services.tenants, caller, request, 'write'),
    id,
    what: 'task',
    is: ofKind('task'),
    action,
    idempotency,
    async draft(space, record, now) {
      const masking = await maskForRecords(services, space, fields, request.userId);
      return draftTask(
        space,
        record,
        await order.change(openWork(space, record), masking, now),
        masking,
        now,
      );
    },
  });
  return taskFor(caller, taskIn(written), order.effect);
}

export function taskIn({ view, shown }: Written): Task {
  return presentTask(view, itemAt(shown.filter(ofKind('task')), 0));
}

/**
 * A task's lifetime restarts at each change. A value that the task no longer uses stays in the vault for a
 * while, as after `/mask`.
 */
export function draftTask(
  space: OpenSpace,
  before: Omit<WorkRecord<'task'>, 'body' | 'retention' | 'expiresAt'>,
  body: TaskBody,
  masking: StorageMasking,
  now: Instant,
): Draft {
  const texts = textsOfTask(body);
  const kept = valueIdsIn(texts, masking.values).filter((id) => before.valueIds.includes(id));
  const valueIds = distinct([...kept, ...masking.valueIds(texts)]);
  const expiresAt = now + space.policy.lifetimes.task;
  const task = sealWork<'task'>(space, { ...before, retention: 'task', at: now, expiresAt, valueIds }, body);
  return {
    masking,
    kept: before.valueIds.filter((id) => !valueIds.includes(id)),
    put: [task],
    shown: [task],
  };
}
