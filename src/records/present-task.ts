import type { Task } from '../contract/tasks.js';
import type { WorkRecord } from '../domain/records.js';
import { toIso } from '../platform/time.js';
import { approvalStatus } from '../tasks/obstacles.js';
import { openWork } from '../vault/bodies.js';
import { isAboutAnother, showing, shownObject, whose, type View } from './present.js';

export function presentTask(view: View, record: WorkRecord<'task'>): Task {
  const {
    version,
    status,
    owner,
    goal,
    sessionId,
    schemaVersion,
    currentStep,
    completedSteps,
    state,
    approval,
    effects,
  } = openWork(view, record);
  const show = showing(view, record);
  return {
    id: record.id,
    version,
    status,
    owner,
    goal: show(goal),
    sessionId: isAboutAnother(view, record) ? null : sessionId,
    schemaVersion,
    currentStep: currentStep && show(currentStep),
    completedSteps: completedSteps.map(show),
    state: shownObject(state, show),
    approval: approval && {
      description: show(approval.description),
      status: approvalStatus(approval, view.now),
      expiresAt: toIso(approval.expiresAt),
      decidedBy: approval.decidedBy,
    },
    effects: effects.map(({ stepKey: _stepKey, ...effect }) => ({
      ...effect,
      step: effect.step && show(effect.step),
      result: effect.result && show(effect.result),
      at: toIso(effect.at),
    })),
    createdAt: toIso(record.createdAt),
    updatedAt: toIso(record.at),
    expiresAt: toIso(record.expiresAt),
    ...whose(view, record),
  };
}
