import type { Page, ReadQuery } from '../contract/common.js';
import type { ListTasksQuery, ResumeRequest, Resumption, Task } from '../contract/tasks.js';
import type { Caller } from '../domain/access.js';
import { ofKind, type WorkRecord } from '../domain/records.js';
import type { TaskBody } from '../domain/work.js';
import { presentTask } from '../records/kinds/task.js';
import { findRecord, listPage, pageWhere, sessionIn } from '../records/read.js';
import type { View } from '../records/view.js';
import type { Services } from '../services.js';
import { restoredAt } from '../stores/ledger/marks.js';
import { openWork } from '../vault/bodies.js';
import { obstaclesToEffects, obstaclesToWorker } from './obstacles.js';

/** The newest first. */
export function listTasks(services: Services, caller: Caller, query: ListTasksQuery): Promise<Page<Task>> {
  const isWanted = ({ status, owner }: TaskBody): boolean =>
    (query.status ?? status) === status && (query.owner ?? owner) === owner;
  return listPage(services, caller, query, {
    action: 'task.read',
    async find({ view, place }, page) {
      const session = (await sessionIn(services, place, query.sessionId)) ?? undefined;
      return pageWhere(view, { ...page, session }, 'task', isWanted);
    },
    present: (view, rows) => rows.map((record) => presentTask(view, record)),
  });
}

export async function getTask(
  services: Services,
  caller: Caller,
  id: string,
  query: ReadQuery,
): Promise<Task> {
  const { view, record } = await readTask(services, caller, id, query);
  return presentTask(view, record);
}

/** Says whether a worker may go on, and whether it may run the current step from its start. Changes nothing. */
export async function resumeTask(
  services: Services,
  caller: Caller,
  id: string,
  request: ResumeRequest,
): Promise<Resumption> {
  const { view, record } = await readTask(services, caller, id, request);
  const task = openWork(view, record);
  const reasons = [
    ...obstaclesToEffects(task, await restoredAt(services.stores.ledger), view.now),
    ...obstaclesToWorker(task, caller, request.schemaVersion),
  ];
  return {
    task: presentTask(view, record),
    safeToResume: reasons.every(({ code }) => code === 'effect_done'),
    safeToRepeat: reasons.length === 0,
    reasons,
  };
}

async function readTask(
  services: Services,
  caller: Caller,
  id: string,
  query: ReadQuery,
): Promise<{ view: View; record: WorkRecord<'task'> }> {
  const target = { id, what: 'task', is: ofKind('task') };
  const { read, record } = await findRecord<WorkRecord<'task'>>(services, caller, query, target);
  await read.audit('task.read', [record]);
  return { view: read.view, record };
}
