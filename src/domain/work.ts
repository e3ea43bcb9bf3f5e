/** The sealed bodies of digests, tasks, relays and decisions. */
import type { JsonObject } from '../platform/json.js';
import type { Instant } from '../platform/time.js';
import type { Blind, MaskedText, SpaceId } from './brands.js';

export interface DigestBody {
  sessionId: string;
  /** One line for each of the record's sources, in the same order. */
  lines: MaskedText[];
  /** The `seq` of the last message that was considered. */
  through: number;
}

export const TASK_STATUSES = ['open', 'completed', 'failed', 'cancelled'] as const;
export const EFFECT_STATUSES = ['claimed', 'confirmed', 'failed'] as const;

export interface Approval {
  description: MaskedText;
  status: 'pending' | 'granted' | 'denied';
  /** The approval must be granted, and acted on, before this time. */
  expiresAt: Instant;
  decidedBy: string | null;
}

/** A side effect in the outside world, which must not happen twice. */
export interface Effect {
  /** The caller's idempotency key. Like all caller ids it is sealed but not masked, so it comes back unchanged. */
  key: string;
  step: MaskedText | null;
  stepKey: Blind | null;
  /** How many times the effect has been claimed. */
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
  /** The number of the task's latest checkpoint. */
  version: number;
  currentStep: MaskedText | null;
  /** Identifies the current step. The text cannot: two different steps may read the same once masked. */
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
  /** The ids of the records that the relay refers to. They are looked up when the relay is read. */
  ids: string[];
  acknowledgedAt: Instant | null;
}

export const DECISION_MODES = ['advised', 'acted'] as const;

export interface DecisionBody {
  traceId: string;
  /** The spaces that contain the records in `used`. */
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
