import { DeleteQuery, NoContent, pageOf, ReadQuery } from '../../contract/common.js';
import {
  ApprovalRequest,
  CheckpointRequest,
  ClaimRequest,
  CreateTaskRequest,
  ListTasksQuery,
  OutcomeRequest,
  ResumeRequest,
  Resumption,
  Task,
} from '../../contract/tasks.js';
import { deleteOne } from '../../forget/deletion/delete-one.js';
import type { Services } from '../../services.js';
import { createTask, decideApproval, writeCheckpoint } from '../../tasks/checkpoints.js';
import { claimEffect, settleEffect } from '../../tasks/effects.js';
import { getTask, listTasks, resumeTask } from '../../tasks/read-tasks.js';
import type { Api } from '../api.js';
import { route } from '../route.js';

export function taskRoutes(api: Api, services: Services): void {
  route(api, 'POST /tasks', 'memory:write', {
    summary: 'Create a task',
    idempotent: true,
    body: CreateTaskRequest,
    reply: [201, Task],
    handle: ({ caller, body, idempotencyKey }) => createTask(services, caller, body, idempotencyKey),
  });

  route(api, 'GET /tasks', 'memory:read', {
    summary: "List a user's or a team's tasks",
    querystring: ListTasksQuery,
    reply: [200, pageOf(Task)],
    handle: ({ caller, query }) => listTasks(services, caller, query),
  });

  route(api, 'GET /tasks/:id', 'memory:read', {
    summary: 'Read a task',
    querystring: ReadQuery,
    reply: [200, Task],
    handle: ({ caller, id, query }) => getTask(services, caller, id, query),
  });

  route(api, 'DELETE /tasks/:id', 'memory:write', {
    summary: 'Forget a task',
    querystring: DeleteQuery,
    reply: [204, NoContent],
    handle: ({ caller, id, query }) => deleteOne(services, caller, { what: 'task', id, ...query }),
  });

  route(api, 'POST /tasks/:id/checkpoints', 'memory:write', {
    summary: 'Write a checkpoint, by compare-and-swap',
    idempotent: true,
    body: CheckpointRequest,
    reply: [200, Task],
    handle: ({ caller, id, body, idempotencyKey }) =>
      writeCheckpoint(services, caller, id, body, idempotencyKey),
  });

  route(api, 'POST /tasks/:id/approval', 'memory:write', {
    summary: "Grant or deny a task's request for approval",
    body: ApprovalRequest,
    reply: [200, Task],
    handle: ({ caller, id, body }) => decideApproval(services, caller, id, body),
  });

  route(api, 'POST /tasks/:id/effects', 'memory:write', {
    summary: 'Claim a side effect, such as a payment, before carrying it out',
    body: ClaimRequest,
    reply: [201, Task],
    handle: ({ caller, id, body }) => claimEffect(services, caller, id, body),
  });

  route(api, 'POST /tasks/:id/outcomes', 'memory:write', {
    summary: 'Report the outcome of a side effect',
    body: OutcomeRequest,
    reply: [200, Task],
    handle: ({ caller, id, body }) => settleEffect(services, caller, id, body),
  });

  route(api, 'POST /tasks/:id/resumption', 'memory:read', {
    summary: 'Check whether a task is safe to resume',
    body: ResumeRequest,
    reply: [200, Resumption],
    handle: ({ caller, id, body }) => resumeTask(services, caller, id, body),
  });
}
