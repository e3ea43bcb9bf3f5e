import type { Relay, RelayHeader } from '../../contract/relays.js';
import type { WorkRecord } from '../../domain/records.js';
import type { RelayBody } from '../../domain/work.js';
import { toIso } from '../../platform/time.js';
import { openWork } from '../../vault/bodies.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { textPresenter, type View } from '../view.js';
import { stateOf } from './export-fields.js';
import { goesWithAnySource, type Kind } from './kind.js';

type ShownRelay = RelayHeader & Pick<Relay, 'topic' | 'note'> & { ids: string[] };

/** A session that one agent hands to another. */
export const relayKind: Kind<WorkRecord<'relay'>, ShownRelay> = {
  sealedTexts(space, record) {
    const { topic, note } = openWork(space, record);
    return [topic ?? '', note ?? ''];
  },
  present: presentRelay,
  exportLine: (relay, view, record) => ({ type: 'relay', ...relay, state: stateOf(view, record) }),
  originOf(space, record) {
    const { from, sessionId } = openWork(space, record);
    return { agent: from, sessionId };
  },
  copiedBody(space, record, { text, id }): RelayBody {
    const { topic, note, ids, ...body } = openWork(space, record);
    return { ...body, topic: topic && text(topic), note: note && text(note), ids: ids.map(id) };
  },
  countedAs: 'others',
  withoutSources: goesWithAnySource,
  dropsValues: false,
};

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

/** Gives the ids that the relay refers to, without looking them up. */
export function presentRelay(view: View, record: WorkRecord<'relay'>): ShownRelay {
  const { topic, note, ids } = openWork(view, record);
  const show = textPresenter(view, record);
  return { ...relayHeader(view, record), topic: topic && show(topic), note: note && show(note), ids };
}
