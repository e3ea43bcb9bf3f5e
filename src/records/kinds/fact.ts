import type { Fact } from '../../contract/facts.js';
import { contradict, statusOf, THE_USER } from '../../domain/facts.js';
import { isLive, type FactBody, type FactRecord, type Stored } from '../../domain/records.js';
import { idsOf } from '../../platform/lists.js';
import { pause } from '../../platform/pause.js';
import { hasPassed, toIso, type Instant } from '../../platform/time.js';
import { openFact, sealFact } from '../../vault/bodies.js';
import { entityKey } from '../../vault/entity-keys.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { asStructure } from '../../vault/tokens/structure.js';
import { categoriesField, isAboutAnother, ownershipOf, textPresenter, type View } from '../view.js';
import { recordStateOf } from './export-fields.js';
import type { Kind, Renaming } from './kind.js';

export const factKind: Kind<FactRecord, Fact> = {
  sealedTexts(space, record) {
    const { subject, predicate, value, retraction, resolution } = openFact(space, record).body;
    return [subject, predicate, value, retraction?.reason ?? '', resolution?.reason ?? ''];
  },
  present: presentFact,
  exportLine(fact, view, record) {
    const { assertedAt, standalone, keepUntil, entity, topic, sourceIds } = openFact(view, record).body;
    return {
      type: 'fact',
      ...fact,
      ...recordStateOf(view, record, sourceIds),
      createdAt: toIso(record.createdAt),
      assertedAt: toIso(assertedAt),
      keepUntil: toIso(keepUntil),
      standalone,
      entity,
      topic,
    };
  },
  originOf: (space, record) => ({ agent: openFact(space, record).body.agent, sessionId: null }),
  copiedBody: copiedFact,
  countedAs: 'facts',
  /** A fact survives if another source supports it, or if it was also stated with no source. */
  withoutSources(space, record, deleted) {
    const { body } = openFact(space, record);
    const sources = record.sources.filter(({ id }) => !deleted.has(id));
    if (sources.length === 0 && !body.standalone) return null;
    const sourceIds = Object.fromEntries(Object.entries(body.sourceIds).filter(([id]) => !deleted.has(id)));
    return sealFact(space, { record: { ...record, sources }, body: { ...body, sourceIds } });
  },
  dropsValues: false,
};

export function copiedFact(space: OpenSpace, record: FactRecord, { text, id, key }: Renaming): FactBody {
  const { body } = openFact(space, record);
  const { subject, entity, speaker, supersedes, retraction, resolution } = body;
  return {
    ...body,
    subject: text(isOfTheUser(space, record, subject) ? THE_USER : subject),
    predicate: text(body.predicate),
    value: text(body.value),
    entity: entity && text(entity),
    speaker: speaker && key(speaker),
    supersedes: supersedes && id(supersedes),
    retraction: retraction && { ...retraction, reason: text(retraction.reason) },
    resolution: resolution && {
      ...resolution,
      winner: id(resolution.winner),
      reason: resolution.reason && text(resolution.reason),
    },
    sourceIds: Object.fromEntries(Object.entries(body.sourceIds).map(([source, own]) => [id(source), own])),
  };
}

export async function presentFacts(view: View, records: readonly FactRecord[]): Promise<Fact[]> {
  const facts: Fact[] = [];
  for (const record of records) {
    await pause();
    const rivals = await rivalsOf(view, record, view.now);
    facts.push({
      ...presentFact(view, record),
      ...(rivals.length > 0 && { status: 'disputed', disputedWith: idsOf(rivals) }),
    });
  }
  return facts;
}

/** Does not look up rival facts, so the status is never "disputed". `presentFacts` does. */
export function presentFact(view: View, record: FactRecord): Fact {
  const {
    subject,
    predicate,
    value,
    confidence,
    supersedes,
    authoritative,
    retraction,
    resolution,
    agent,
    sourceIds,
  } = openFact(view, record).body;
  const show = textPresenter(view, record);
  return {
    id: record.id,
    subject: isOfTheUser(view, record, subject)
      ? THE_USER
      : (asStructure(view.policy, subject) ?? show(subject)),
    predicate: asStructure(view.policy, predicate) ?? show(predicate),
    value: show(value),
    status: statusOf(record, view.now),
    validFrom: toIso(record.edge.validFrom),
    validUntil: toIso(record.edge.validUntil),
    confirmedAt: toIso(record.at),
    expiresAt: toIso(record.expiresAt),
    confidence,
    supersedes,
    authoritative,
    retraction: retraction && { reason: show(retraction.reason), at: toIso(retraction.at) },
    agent,
    sources: record.sources
      .filter(({ expiresAt }) => !hasPassed(expiresAt, view.now))
      .map(({ id }) => ({
        memoryId: id,
        sourceId: isAboutAnother(view, record) ? null : (sourceIds[id] ?? null),
      })),
    ...categoriesField(view, record),
    ...ownershipOf(view, record),
    ...(resolution && {
      resolution: {
        ...resolution,
        reason: resolution.reason && show(resolution.reason),
        at: toIso(resolution.at),
      },
    }),
  };
}

/**
 * In format version 1, a speaker's name that contained the word "user" turned this subject into a token. The
 * subject's graph key stayed the same.
 */
function isOfTheUser(space: OpenSpace, { edge }: FactRecord, subject: string): boolean {
  return subject.startsWith('[') && edge.subject === entityKey(space, THE_USER);
}

/**
 * The facts that contradict this fact now. The stored status only says that there once were rivals. So a
 * dispute ends by itself when the other side expires, is retracted or is deleted.
 */
export async function rivalsOf(
  space: OpenSpace,
  fact: FactRecord,
  now: Instant,
): Promise<Stored<FactRecord>[]> {
  if (fact.status !== 'disputed') return [];
  return (await space.records.factsAbout(fact.edge.subject)).filter(
    (other) => other.status === 'disputed' && isLive(other, now) && contradict(fact.edge, other.edge, now),
  );
}
