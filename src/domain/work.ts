/** What is sealed in the records that serve agents' work. */
import type { JsonObject } from '../platform/json.js';
import type { Instant } from '../platform/time.js';
import type { Blind, MaskedText, SpaceId } from './brands.js';

export interface DigestBody {
  sessionId: string;
  /** One for each of the record's sources, in their order. */
  lines: MaskedText[];
  /** The `seq` of the last message that was considered. */
  through: number;
}

export const TASK_STATUSES = ['open', 'completed', 'failed', 'cancelled'] as const;
export const EFFECT_STATUSES = ['claimed', 'confirmed', 'failed'] as const;

export interface Approval {
  description: MaskedText;
  status: 'pending' | 'granted' | 'denied';
  /** It must be granted, and acted on, before this. */
  expiresAt: Instant;
  decidedBy: string | null;
}

/** Something done to the world outside, which must not be done twice. */
export interface Effect {
  /** The caller's idempotency key. Like their other ids it is sealed and not masked, so it comes back exact. */
  key: string;
  step: MaskedText | null;
  stepKey: Blind | null;
  /** How many times it has been claimed. */
  attempt: number;
  status: (typeof EFFECT_STATUSES)[number];
  result: MaskedText | null;
  agent: string;
  at: Instant;
}

export interface TaskBody {
  goal: MaskedText;
  status: (typeof TASK_STATUSES)[number];
  owner: string;
  sessionId: string | null;
  schemaVersion: number;
  /** The number of its checkpoint. */
  version: number;
  currentStep: MaskedText | null;
  /** By this a step is known again. Two that differ may read the same once masked. */
  stepKey: Blind | null;
  completedSteps: MaskedText[];
  state: JsonObject;
  approval: Approval | null;
  effects: Effect[];
  /** The last restore that the task is known to have been checked against. */
  reconciledWith: Instant | null;
}

export interface RelayBody {
  from: string;
  to: string;
  sessionId: string;
  topic: MaskedText | null;
  note: MaskedText | null;
  /** What it refers to. Each is looked up when the relay is read. */
  ids: string[];
  acknowledgedAt: Instant | null;
}

export const DECISION_MODES = ['advised', 'acted'] as const;

export interface DecisionBody {
  traceId: string;
  /** The spaces that hold what it used. */
  homes: SpaceId[];
  agent: string;
  mode: (typeof DECISION_MODES)[number];
  used: {
    id: string;
    kind: string | null;
    revision: number | null;
    version: number | null;
    hash: string | null;
  }[];
  tools: { name: string; inputHash: string | null; outputHash: string | null }[];
  outputHash: string | null;
}

export interface WorkBodies {
  digest: DigestBody;
  task: TaskBody;
  relay: RelayBody;
  decision: DecisionBody;
}
