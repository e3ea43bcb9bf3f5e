import type { ClaimRequest, OutcomeRequest, Task } from '../contract/tasks.js';
import type { Caller } from '../domain/access.js';
import { LIMITS } from '../domain/limits.js';
import type { Effect, TaskBody } from '../domain/work.js';
import { invalidField, MemveilError } from '../platform/errors.js';
import { requireOwner } from '../records/kinds/task.js';
import type { Services } from '../services.js';
import { restoredAt } from '../stores/ledger/marks.js';
import { changeTask } from './change-task.js';
import { blockedBy, obstaclesToEffects } from './obstacles.js';

/** Only one claim of a key succeeds, and only that caller may carry out the effect. */
export function claimEffect(
  services: Services,
  caller: Caller,
  id: string,
  request: ClaimRequest,
): Promise<Task> {
  const { key } = request;
  return changeTask(services, caller, {
    id,
    request,
    action: 'effect.claim',
    effect: key,
    async change(task, _masking, now) {
      requireOwner(caller, task);
      const { status: effectStatus = 'failed', attempt = 0 } =
        task.effects.find((effect) => effect.key === key) ?? {};
      if (effectStatus !== 'failed') {
        const reason = `key: this effect is already ${effectStatus}. Do not carry it out.`;
        throw new MemveilError('effect_claimed', reason, { field: 'key', details: { effectStatus } });
      }
      const [obstacle] = obstaclesToEffects(task, await restoredAt(services.stores.ledger), now);
      if (obstacle) throw blockedBy(obstacle);
      return withEffect(task, {
        key,
        step: task.currentStep,
        stepKey: task.stepKey,
        attempt: attempt + 1,
        status: 'claimed',
        result: null,
        agent: caller.agent,
        at: now,
      });
    },
  });
}

/** Records an effect's outcome. After a restore, the effect's claim may be missing from the backup. */
export function settleEffect(
  services: Services,
  caller: Caller,
  id: string,
  request: OutcomeRequest,
): Promise<Task> {
  const { key, status } = request;
  const field = request.result === undefined ? undefined : { text: request.result };
  return changeTask(services, caller, {
    id,
    request,
    action: 'effect.settle',
    effect: key,
    fields: field && [field],
    async change(task, masking, now) {
      const claim = task.effects.find((effect) => effect.key === key);
      // The agent that made the claim knows its outcome, even if it has handed the task over since.
      if (claim?.agent !== caller.agent) requireOwner(caller, task);
      if (!claim && task.reconciledWith === (await restoredAt(services.stores.ledger)))
        throw new MemveilError(
          'task_blocked',
          'key: no effect has been claimed under this key. Claim the effect first.',
          { field: 'key' },
        );
      if (claim?.status === 'confirmed' && status === 'failed')
        throw blockedBy({ detail: 'The effect is already confirmed, so it cannot be reported as failed.' });
      if (claim && status === 'failed' && claim.attempt !== (request.attempt ?? 1))
        throw new MemveilError(
          'task_blocked',
          `attempt: the effect's latest claim is attempt ${claim.attempt}.`,
          {
            field: 'attempt',
          },
        );
      const effect = claim ?? {
        key,
        step: task.currentStep,
        stepKey: task.stepKey,
        attempt: 1,
        result: null,
        agent: caller.agent,
      };
      return withEffect(task, {
        ...effect,
        status,
        result: field ? masking.of(field).text : effect.result,
        at: now,
      });
    },
  });
}

function withEffect(task: TaskBody, effect: Effect): TaskBody {
  const at = task.effects.findIndex(({ key }) => key === effect.key);
  if (at >= 0) return { ...task, effects: task.effects.with(at, effect) };
  if (task.effects.length >= LIMITS.taskEffects)
    throw invalidField('key', `a task may have at most ${LIMITS.taskEffects} effects`);
  return { ...task, effects: [...task.effects, effect] };
}
