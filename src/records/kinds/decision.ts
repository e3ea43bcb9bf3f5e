import type { Decision } from '../../contract/traces.js';
import type { WorkRecord } from '../../domain/records.js';
import type { DecisionBody } from '../../domain/work.js';
import { toIso } from '../../platform/time.js';
import { openWork } from '../../vault/bodies.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { stateOf } from './export-fields.js';
import { goesWithAnySource, type Kind } from './kind.js';

/** What an agent did with a recall. A decision contains ids and hashes, and no text. */
export const decisionKind: Kind<WorkRecord<'decision'>, Decision> = {
  sealedTexts: () => [],
  present: presentDecision,
  exportLine: (decision, view, record) => ({
    type: 'decision',
    ...decision,
    traceId: openWork(view, record).traceId,
    team: view.team ?? undefined,
    state: stateOf(view, record),
  }),
  originOf: (space, record) => ({ agent: openWork(space, record).agent, sessionId: null }),
  copiedBody(space, record, { id }): DecisionBody {
    const body = openWork(space, record);
    return { ...body, used: body.used.map((used) => ({ ...used, id: id(used.id) })) };
  },
  countedAs: 'others',
  withoutSources: goesWithAnySource,
  dropsValues: false,
};

export function presentDecision(space: OpenSpace, record: WorkRecord<'decision'>): Decision {
  const { traceId: _traceId, homes: _homes, ...decision } = openWork(space, record);
  return { id: record.id, at: toIso(record.createdAt), ...decision };
}
