import { IdParams, NoContent, pageOf, ReadQuery, WhereQuery } from '../../contract/common.js';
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
import { idempotencyKeyOf, withUser } from '../input.js';

export function taskRoutes(api: Api, services: Services): void {
  const [reads, writes] = [{ scope: 'memory:read' }, { scope: 'memory:write' }] as const;
  const params = IdParams;

  api.post('/tasks', {
    config: { ...writes, idempotent: true },
    schema: { summary: 'Begin a task', body: CreateTaskRequest, response: { 201: Task } },
    handler: async (request, reply) =>
      reply
        .code(201)
        .send(await createTask(services, request.caller, request.body, idempotencyKeyOf(request))),
  });

  api.get('/tasks', {
    config: reads,
    schema: {
      summary: "List a user's or a team's tasks",
      querystring: ListTasksQuery,
      response: { 200: pageOf(Task) },
    },
    handler: (request) => listTasks(services, request.caller, withUser(request)),
  });

  api.get('/tasks/:id', {
    config: reads,
    schema: { summary: 'Read a task', params, querystring: ReadQuery, response: { 200: Task } },
    handler: (request) => getTask(services, request.caller, request.params.id, withUser(request)),
  });

  api.delete('/tasks/:id', {
    config: writes,
    schema: { summary: 'Forget a task', params, querystring: WhereQuery, response: { 204: NoContent } },
    async handler(request, reply) {
      await deleteOne(services, request.caller, {
        what: 'task',
        id: request.params.id,
        ...withUser(request),
      });
      return reply.code(204).send();
    },
  });

  api.post('/tasks/:id/checkpoints', {
    config: { ...writes, idempotent: true },
    schema: {
      summary: 'Write a checkpoint, by compare-and-swap',
      params,
      body: CheckpointRequest,
      response: { 200: Task },
    },
    handler: (request) =>
      writeCheckpoint(services, request.caller, request.params.id, request.body, idempotencyKeyOf(request)),
  });

  api.post('/tasks/:id/approval', {
    config: writes,
    schema: {
      summary: 'Grant or deny what a task asks for',
      params,
      body: ApprovalRequest,
      response: { 200: Task },
    },
    handler: (request) => decideApproval(services, request.caller, request.params.id, request.body),
  });

  api.post('/tasks/:id/effects', {
    config: writes,
    schema: {
      summary: 'Claim an effect, before carrying it out',
      params,
      body: ClaimRequest,
      response: { 201: Task },
    },
    handler: async (request, reply) =>
      reply.code(201).send(await claimEffect(services, request.caller, request.params.id, request.body)),
  });

  api.post('/tasks/:id/outcomes', {
    config: writes,
    schema: {
      summary: 'Report what became of an effect',
      params,
      body: OutcomeRequest,
      response: { 200: Task },
    },
    handler: (request) => settleEffect(services, request.caller, request.params.id, request.body),
  });

  api.post('/tasks/:id/resumption', {
    config: reads,
    schema: {
      summary: 'Ask whether it is safe to go on with a task',
      params,
      body: ResumeRequest,
      response: { 200: Resumption },
    },
    handler: (request) => resumeTask(services, request.caller, request.params.id, request.body),
  });
}
