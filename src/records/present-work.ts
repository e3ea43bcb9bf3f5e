import type { Relay, RelayHeader } from '../contract/relays.js';
import type { Decision } from '../contract/traces.js';
import type { WorkRecord } from '../domain/records.js';
import { toIso } from '../platform/time.js';
import { openWork } from '../vault/bodies.js';
import type { OpenSpace } from '../vault/spaces.js';
import { showing, type View } from './present.js';

export function relayHeader(space: OpenSpace, record: WorkRecord<'relay'>): RelayHeader {
  const { from, to, sessionId, acknowledgedAt } = openWork(space, record);
  const { id, createdAt, expiresAt } = record;
  return {
    id,
    from,
    to,
    sessionId,
    createdAt: toIso(createdAt),
    expiresAt: toIso(expiresAt),
    acknowledgedAt: toIso(acknowledgedAt),
  };
}

/** With its references as they are, not looked up. */
export function presentRelay(
  view: View,
  record: WorkRecord<'relay'>,
): RelayHeader & Pick<Relay, 'topic' | 'note'> & { ids: string[] } {
  const { topic, note, ids } = openWork(view, record);
  const show = showing(view, record);
  return { ...relayHeader(view, record), topic: topic && show(topic), note: note && show(note), ids };
}

export function presentDecision(space: OpenSpace, record: WorkRecord<'decision'>): Decision {
  const { traceId: _traceId, homes: _homes, ...decision } = openWork(space, record);
  return { id: record.id, at: toIso(record.createdAt), ...decision };
}
