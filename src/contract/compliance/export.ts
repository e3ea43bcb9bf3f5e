/** The export format. Its version changes when a reader of the old one would misread the new. */
import { z } from 'zod';
import { LIMITS } from '../../domain/limits.js';
import { filledText, InTeam, listOf, Person, UtcTime } from '../common.js';
import { Fact } from '../facts.js';
import { Memory } from '../memories.js';
import { RelayHeader } from '../relays.js';
import { Task } from '../tasks.js';
import { Decision } from '../traces.js';
import { AuditEntry } from './audit.js';
import { CaseFields } from './cases.js';
import { Hold } from './holds.js';

export const ExportQuery = z.strictObject({
  ...Person,
  format: z
    .enum(['jsonl', 'html'])
    .default('jsonl')
    .describe('`html` is a report that can be sent to the person. `jsonl` has everything, unmasked.'),
  ...CaseFields,
});

/** `own` and `hide` are taken only in a body, because proxies log URLs. */
export const ExportRequest = ExportQuery.extend({
  own: listOf(filledText(LIMITS.factValueLength), 0, LIMITS.ownValues)
    .optional()
    .describe("The identifiers that the person's request named as their own. The report shows them."),
  hide: listOf(filledText(LIMITS.factValueLength), 0, LIMITS.ownValues)
    .optional()
    .describe("Identifiers that the report must hide, even if they seem to be the person's own."),
});
export type ExportRequest = z.infer<typeof ExportRequest>;

const RecordState = {
  state: z
    .enum(['live', 'expired', 'deleted'])
    .describe('Anything but `live` is exported only under a legal hold.'),
  deletedAt: UtcTime.nullable(),
  explicitExpiry: z
    .boolean()
    .describe('The caller asked for `expiresAt`; otherwise it follows from the retention class.'),
  private: z.boolean(),
  sources: z.array(
    z.object({
      memoryId: z.string(),
      sourceId: z.string().nullable(),
      at: UtcTime,
      expiresAt: UtcTime.nullable(),
    }),
  ),
};

export const ExportLine = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('header'),
    format: z.literal('memveil-export'),
    version: z.literal(1),
    tenant: z.string(),
    userId: z.string().nullable().describe('The user id, if the request gave it or it is stored'),
    exportedAt: UtcTime,
    retentionDays: z.record(z.string(), z.number()),
    holds: z.array(Hold),
    beingErased: z.boolean(),
    suppressed: z.boolean(),
  }),
  z.object({
    type: z.literal('value'),
    token: z.string(),
    valueType: z.string(),
    value: z.string(),
    keptUntil: UtcTime.nullable(),
  }),
  Memory.extend({ type: z.literal('memory'), ...RecordState }),
  Fact.extend({
    type: z.literal('fact'),
    ...RecordState,
    createdAt: UtcTime,
    assertedAt: UtcTime,
    standalone: z.boolean().describe('True if the fact was stated directly, and so needs no source to stay.'),
    keepUntil: UtcTime.nullable(),
    entity: z.string().nullable(),
    topic: z.string().nullable(),
  }),
  Task.extend({ type: z.literal('task'), recordState: RecordState.state }),
  RelayHeader.extend({
    type: z.literal('relay'),
    state: RecordState.state,
    topic: z.string().nullable(),
    note: z.string().nullable(),
    ids: z.array(z.string()),
  }),
  Decision.extend({
    type: z.literal('decision'),
    state: RecordState.state,
    traceId: z.string(),
    team: InTeam.team,
  }),
  z.object({ type: z.literal('digest'), state: RecordState.state, sessionId: z.string(), text: z.string() }),
  AuditEntry.extend({ type: z.literal('audit') }),
  z.object({ type: z.literal('end'), lines: z.int().describe('How many lines came before this line') }),
]);
export type ExportLine = z.infer<typeof ExportLine>;
