import type { Memory } from '../../contract/memories.js';
import { isMemory, type LedgerRecord, type MemoryBody, type MemoryRecord } from '../../domain/records.js';
import { textsInJson } from '../../platform/json.js';
import { mapWithPauses } from '../../platform/pause.js';
import { toIso } from '../../platform/time.js';
import { openMemory } from '../../vault/bodies.js';
import { memoryTextNow } from '../../vault/tokens/masked-now.js';
import {
  categoriesField,
  isAboutAnother,
  ownershipOf,
  presentObject,
  textPresenter,
  type View,
} from '../view.js';
import { recordStateOf } from './export-fields.js';
import { goesWithAnySource, type Kind, type Renaming } from './kind.js';

/** A message, an event, a note, a procedure, a summary or an insight. */
export const memoryKind: Kind<MemoryRecord, Memory> = {
  sealedTexts(space, record) {
    const body = openMemory(space, record);
    return [body.text, ...textsBesideText(body)];
  },
  present: presentMemory,
  exportLine: (memory, view, record) => ({ type: 'memory', ...memory, ...recordStateOf(view, record) }),
  originOf: openMemory,
  copiedBody: (space, record, renaming) => copiedMemory(openMemory(space, record), renaming),
  countedAs: 'memories',
  withoutSources: goesWithAnySource,
  dropsValues: false,
};

export function textsBesideText({ name, title, tags, metadata }: MemoryBody): string[] {
  return [name ?? '', title ?? '', ...tags, ...textsInJson(metadata)];
}

export function copiedMemory(body: MemoryBody, { text, id }: Renaming): MemoryBody {
  return {
    ...body,
    text: text(body.text),
    name: body.name && text(body.name),
    title: body.title && text(body.title),
    tags: body.tags.map(text),
    metadata: presentObject(body.metadata, text),
    causes: body.causes?.map(id),
  };
}

export function presentMemory(view: View, record: MemoryRecord): Memory {
  const { text, role, name, sessionId, sourceId, agent, tags, metadata, title, version, document, causes } =
    openMemory(view, record);
  const { status, sources, mergedInto } = record;
  const show = textPresenter(view, record);
  return {
    id: record.id,
    kind: record.kind,
    text: view.reveal ? show(text) : memoryTextNow(view, record, text),
    role,
    name: name && show(name),
    sessionId: isAboutAnother(view, record) ? null : sessionId,
    sourceId: isAboutAnother(view, record) ? null : sourceId,
    at: toIso(record.at),
    createdAt: toIso(record.createdAt),
    expiresAt: toIso(record.expiresAt),
    retention: record.retention,
    agent,
    tags: tags.map(show),
    metadata: presentObject(metadata, show),
    ...categoriesField(view, record),
    ...ownershipOf(view, record),
    ...((status === 'proposed' || status === 'superseded') && { status }),
    ...(title !== undefined && { title: show(title) }),
    ...(version !== undefined && { version }),
    ...(document && { document: { version: document.version, checkedAt: toIso(document.checkedAt) } }),
    ...(causes && { causes }),
    ...(sources.length > 0 && { sources: sources.map(({ id }) => ({ memoryId: id })) }),
    ...(mergedInto !== null && { mergedInto }),
  };
}

export function presentMemories(view: View, records: readonly LedgerRecord[]): Promise<Memory[]> {
  return mapWithPauses(records.filter(isMemory), (record) => presentMemory(view, record));
}
