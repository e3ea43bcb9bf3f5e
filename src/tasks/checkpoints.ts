import { idempotencyOf } from '../auth/idempotency.js';
import { placeFor, requireLayer, requireScope } from '../auth/permissions.js';
import type { ApprovalRequest, CheckpointRequest, CreateTaskRequest, Task } from '../contract/tasks.js';
import type { Field } from '../detect/inspection.js';
import type { Caller } from '../domain/access.js';
import type { MaskedText } from '../domain/brands.js';
import type { TaskBody } from '../domain/work.js';
import { MemveilError } from '../platform/errors.js';
import { SECOND, type Instant } from '../platform/time.js';
import { approvalStatus, requireOwner } from '../records/kinds/task.js';
import { metadataFields } from '../records/metadata.js';
import { newRecord } from '../records/new-record.js';
import { sessionIn } from '../records/read.js';
import { maskForRecords, type StorageMasking } from '../records/storage-masking.js';
import { taskFor } from '../records/write-only.js';
import { write } from '../records/write.js';
import type { Services } from '../services.js';
import { restoredAt } from '../stores/ledger/marks.js';
import { composeMasked } from '../vault/passages.js';
import { changeTask, draftTask, taskIn } from './change-task.js';
import { blockedBy, CLOSED } from './obstacles.js';

export async function createTask(
  services: Services,
  caller: Caller,
  request: CreateTaskRequest,
  idempotencyKey?: string,
): Promise<Task> {
  requireLayer(caller, 'tasks');
  const place = await placeFor(services.tenants, caller, request, 'write');
  const session = await sessionIn(services, place, request.sessionId);
  const progress = progressIn(request);
  const written = await write(services, caller, {
    place,
    session,
    action: 'task.write',
    idempotency: await idempotencyOf(services, caller, idempotencyKey, { operation: 'task', body: request }),
    async draft(space, now) {
      const masking = await maskForRecords(services, space, progress.fields, request.userId);
      const blank: TaskBody = {
        goal: composeMasked(''),
        status: 'open',
        owner: caller.agent,
        sessionId: request.sessionId ?? null,
        schemaVersion: 1,
        version: 0,
        currentStep: null,
        stepKey: null,
        completedSteps: [],
        state: {},
        approval: null,
        effects: [],
        reconciledWith: await restoredAt(services.stores.ledger),
      };
      const record = newRecord(space, { kind: 'task', agent: caller.agent, session, now });
      return draftTask(space, record, progress.after(blank, masking, now), masking, now);
    },
  });
  const task = taskIn(written);
  // A repeated request gets the task's current state, which a write-only caller must not see.
  return task.version === 1 && task.effects.length === 0 ? task : taskFor(caller, task);
}

/** Writes progress, unless another checkpoint has been written since the caller's `version`. */
export async function writeCheckpoint(
  services: Services,
  caller: Caller,
  id: string,
  request: CheckpointRequest,
  idempotencyKey?: string,
): Promise<Task> {
  const progress = progressIn(request);
  return changeTask(services, caller, {
    id,
    request,
    action: 'task.write',
    idempotency: await idempotencyOf(services, caller, idempotencyKey, {
      operation: `checkpoint ${id}`,
      body: request,
    }),
    fields: progress.fields,
    async change(task, masking, now) {
      requireOwner(caller, task);
      checkVersion(task, request.version);
      if (task.status !== 'open') throw blockedBy(CLOSED);
      const reconciledWith = request.reconciled
        ? await restoredAt(services.stores.ledger)
        : task.reconciledWith;
      return { ...progress.after(task, masking, now), status: request.status ?? task.status, reconciledWith };
    },
  });
}

/** Any agent that may read and write these tasks can decide. The task records which agent did. */
export function decideApproval(
  services: Services,
  caller: Caller,
  id: string,
  request: ApprovalRequest,
): Promise<Task> {
  requireScope(caller, 'memory:read');
  return changeTask(services, caller, {
    id,
    request,
    action: 'task.approve',
    change(task, _masking, now) {
      checkVersion(task, request.version);
      if (task.status !== 'open') throw blockedBy(CLOSED);
      const { approval } = task;
      if (!approval) throw blockedBy({ detail: 'The task has not asked for an approval.' });
      const [standing, status] = [
        approvalStatus(approval, now),
        request.granted ? 'granted' : 'denied',
      ] as const;
      if (standing === status) return task;
      if (standing !== 'pending') throw blockedBy({ detail: `The approval is already ${standing}.` });
      return { ...task, approval: { ...approval, status, decidedBy: caller.agent } };
    },
  });
}

function checkVersion({ version: currentVersion }: TaskBody, version: number): void {
  if (version === currentVersion) return;
  const reason = `version: the task is at version ${currentVersion}. Read the task again.`;
  throw new MemveilError('stale_checkpoint', reason, { field: 'version', details: { currentVersion } });
}

/** The request's fields to mask. `after` gives the task with the masked fields applied. */
function progressIn(request: CreateTaskRequest | CheckpointRequest): {
  fields: Field[];
  after(task: TaskBody, masking: StorageMasking, now: Instant): TaskBody;
} {
  const stepField = (text: string): Field => ({ text, key: '' });
  const goal = request.goal === undefined ? undefined : { text: request.goal };
  const current =
    typeof request.currentStep === 'string' ? stepField(request.currentStep) : request.currentStep;
  const completed = request.completedSteps?.map(stepField);
  const asked = request.approval && {
    text: request.approval.description,
    ttl: request.approval.ttlSeconds * SECOND,
  };
  const state = request.state && metadataFields(request.state, { isState: true });

  return {
    fields: [goal, current, asked, ...(completed ?? []), ...(state?.fields ?? [])].flatMap(
      (field) => field ?? [],
    ),
    after(task, masking, now) {
      const masked = (field: Field): MaskedText => masking.of(field).text;
      return {
        ...task,
        version: task.version + 1,
        owner: request.owner ?? task.owner,
        schemaVersion: request.schemaVersion ?? task.schemaVersion,
        goal: goal ? masked(goal) : task.goal,
        currentStep: current === undefined ? task.currentStep : current && masked(current),
        stepKey: current === undefined ? task.stepKey : current && masking.keyOf(current),
        completedSteps: completed?.map(masked) ?? task.completedSteps,
        state: state?.masked(masking) ?? task.state,
        approval:
          asked === undefined
            ? task.approval
            : asked && {
                description: masked(asked),
                status: 'pending',
                expiresAt: now + asked.ttl,
                decidedBy: null,
              },
      };
    },
  };
}
