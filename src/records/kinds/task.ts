import type { Task } from '../../contract/tasks.js';
import type { Caller } from '../../domain/access.js';
import type { WorkRecord } from '../../domain/records.js';
import type { Approval, TaskBody } from '../../domain/work.js';
import { MemveilError } from '../../platform/errors.js';
import { textsInJson } from '../../platform/json.js';
import { hasPassed, toIso, type Instant } from '../../platform/time.js';
import { openWork } from '../../vault/bodies.js';
import { isAboutAnother, ownershipOf, presentObject, textPresenter, type View } from '../view.js';
import { stateOf } from './export-fields.js';
import { goesWithAnySource, type Kind, type Renaming } from './kind.js';

/** A piece of an agent's work, at its last checkpoint. */
export const taskKind: Kind<WorkRecord<'task'>, Task> = {
  sealedTexts: (space, record) => textsOfTask(openWork(space, record)),
  present: presentTask,
  exportLine: (task, view, record) => ({ type: 'task', ...task, recordState: stateOf(view, record) }),
  originOf(space, record) {
    const { owner, sessionId } = openWork(space, record);
    return { agent: owner, sessionId };
  },
  copiedBody: (space, record, renaming) => copiedTask(openWork(space, record), renaming),
  countedAs: 'others',
  withoutSources: goesWithAnySource,
  dropsValues: true,
};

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
  const show = textPresenter(view, record);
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
    state: presentObject(state, show),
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
    ...ownershipOf(view, record),
  };
}

function copiedTask(task: TaskBody, { text, key }: Renaming): TaskBody {
  const { goal, currentStep, stepKey, completedSteps, state, approval, effects } = task;
  return {
    ...task,
    goal: text(goal),
    currentStep: currentStep && text(currentStep),
    stepKey: stepKey && key(stepKey),
    completedSteps: completedSteps.map(text),
    state: presentObject(state, text),
    approval: approval && { ...approval, description: text(approval.description) },
    effects: effects.map((effect) => ({
      ...effect,
      step: effect.step && text(effect.step),
      stepKey: effect.stepKey && key(effect.stepKey),
      result: effect.result && text(effect.result),
    })),
  };
}

export function approvalStatus(
  { status, expiresAt }: Approval,
  now: Instant,
): Approval['status'] | 'expired' {
  return status !== 'denied' && hasPassed(expiresAt, now) ? 'expired' : status;
}

/** The root key may act for an owner that is gone. */
export const isOwner = ({ agent, root }: Caller, { owner }: TaskBody): boolean => root || agent === owner;

export function requireOwner(caller: Caller, task: TaskBody): void {
  if (!isOwner(caller, task)) throw new MemveilError('forbidden', "Only the task's owner may do this.");
}

export function textsOfTask({
  goal,
  currentStep,
  completedSteps,
  state,
  approval,
  effects,
}: TaskBody): string[] {
  const texts = [
    goal,
    currentStep,
    ...completedSteps,
    approval?.description,
    ...effects.flatMap(({ step, result }) => [step, result]),
  ];
  return [...texts.flatMap((text) => text ?? []), ...textsInJson(state)];
}
