/** The obstacles to resuming a task. */
import type { Obstacle } from '../contract/tasks.js';
import type { Caller } from '../domain/access.js';
import type { TaskBody } from '../domain/work.js';
import { MemveilError } from '../platform/errors.js';
import type { Instant } from '../platform/time.js';
import { approvalStatus, isOwner } from '../records/kinds/task.js';

export const CLOSED: Obstacle = { code: 'closed', detail: 'The task is no longer open.' };

export function blockedBy({ detail }: Pick<Obstacle, 'detail'>): MemveilError {
  return new MemveilError('task_blocked', detail);
}

const APPROVALS = {
  pending: 'An approval is pending.',
  denied: 'The approval was denied. Ask for another, or clear it, in a checkpoint.',
  expired: 'The approval has expired. Ask for another, or clear it, in a checkpoint.',
};

/** The obstacles that block every claim of an effect. `restoredAt` is the time of the last restore. */
export function obstaclesToEffects(task: TaskBody, restoredAt: Instant | null, now: Instant): Obstacle[] {
  if (task.status !== 'open') return [CLOSED];
  const obstacles: Obstacle[] = [];
  if (task.reconciledWith !== restoredAt) {
    const detail =
      'The task comes from a backup, so later effects may be missing from it. Check them, report their outcomes, and write a checkpoint with "reconciled".';
    obstacles.push({ code: 'restored', detail });
  }
  const approval = task.approval ? approvalStatus(task.approval, now) : 'granted';
  if (approval !== 'granted') obstacles.push({ code: `approval_${approval}`, detail: APPROVALS[approval] });
  return obstacles;
}

export function obstaclesToWorker(task: TaskBody, caller: Caller, schemaVersion: number): Obstacle[] {
  const obstacles: Obstacle[] = [];
  if (!isOwner(caller, task)) obstacles.push({ code: 'other_owner', detail: 'Another agent owns the task.' });
  if (schemaVersion !== task.schemaVersion)
    obstacles.push({
      code: 'schema_mismatch',
      detail: `The task's state has schema version ${task.schemaVersion}.`,
    });
  for (const { key: effect, status, stepKey } of task.effects) {
    if (status === 'claimed') {
      const detail =
        'An effect was claimed and may have happened. Ask the outside system, and report the outcome.';
      obstacles.push({ code: 'effect_unconfirmed', detail, effect });
    } else if (status === 'confirmed' && stepKey === task.stepKey && task.status === 'open') {
      obstacles.push({
        code: 'effect_done',
        detail: 'The current step has already carried out this effect. Do not repeat the effect.',
        effect,
      });
    }
  }
  return obstacles;
}
