import { MEMVEIL } from '../../domain/access.js';
import type { WorkRecord } from '../../domain/records.js';
import { openWork } from '../../vault/bodies.js';
import { textPresenter, type View } from '../view.js';
import { stateOf } from './export-fields.js';
import { goesWithAnySource, type Kind } from './kind.js';

/** A session's rolling summary. */
export const digestKind: Kind<WorkRecord<'digest'>, string> = {
  sealedTexts: (space, record) => openWork(space, record).lines,
  present: presentDigest,
  exportLine: (text, view, record) => ({
    type: 'digest',
    sessionId: openWork(view, record).sessionId,
    text,
    state: stateOf(view, record),
  }),
  originOf: (space, record) => ({ agent: MEMVEIL, sessionId: openWork(space, record).sessionId }),
  copiedBody: () => null,
  countedAs: 'others',
  withoutSources: goesWithAnySource,
  dropsValues: false,
};

export function presentDigest(view: View, digest: WorkRecord<'digest'>): string {
  return openWork(view, digest).lines.map(textPresenter(view, digest)).join('\n');
}
