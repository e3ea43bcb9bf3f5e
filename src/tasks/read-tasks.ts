import type { Page, ReadQuery } from '../contract/common.js';
import type { ListTasksQuery, ResumeRequest, Resumption, Task } from '../contract/tasks.js';
import type { Caller } from '../domain/access.js';
import { EMPTY_PAGE, readCursor } from '../domain/paging.js';
import { isVisible, ofKind, type WorkRecord } from '../domain/records.js';
import { presentTask } from '../records/kinds/task.js';
import { beginRead, notFound, pageWhere, sessionIn } from '../records/read.js';
import type { View } from '../records/view.js';
import type { Services } from '../services.js';
import { restoredAt } from '../stores/ledger/marks.js';
import { openWork } from '../vault/bodies.js';
import { obstaclesToEffects, obstaclesToWorker } from './obstacles.js';

/** The newest first. */
export async function listTasks(
  services: Services,
  caller: Caller,
  query: ListTasksQuery,
): Promise<Page<Task>> {
  const reading = await beginRead(services, caller, query);
  if (!reading) return EMPTY_PAGE;
  const { view, place } = reading;
  const session = (await sessionIn(services, place, query.sessionId)) ?? undefined;
  const { rows, nextCursor } = await pageWhere(
    view,
    { ...reading.query, session, cursor: readCursor(query.cursor), limit: query.limit },
    'task',
    ({ status, owner }) => (query.status ?? status) === status && (query.owner ?? owner) === owner,
  );
  await reading.audit('task.read', rows);
  return { items: rows.map((record) => presentTask(view, record)), nextCursor };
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
  const reading = await beginRead(services, caller, query);
  const record = (await reading?.view.records.get([id]))?.find(ofKind('task'));
  if (!reading || !record || !isVisible(record, reading.reader)) throw notFound('task');
  await reading.audit('task.read', [record]);
  return { view: reading.view, record };
}
