import type { ExportLine } from '../contract/compliance/export.js';
import type { Fact } from '../contract/facts.js';
import type { Memory } from '../contract/memories.js';
import {
  isFact,
  type FactRecord,
  type LedgerRecord,
  type MemoryKind,
  type MemoryRecord,
  type WorkKind,
  type WorkRecord,
} from '../domain/records.js';
import { MemveilError } from '../platform/errors.js';
import type { OpenSpace } from '../vault/spaces.js';
import { decisionKind } from './kinds/decision.js';
import { digestKind } from './kinds/digest.js';
import { factKind, presentFacts } from './kinds/fact.js';
import { goesWithAnySource, type Kind, type Origin, type Renaming } from './kinds/kind.js';
import { memoryKind, presentMemories } from './kinds/memory.js';
import { relayKind } from './kinds/relay.js';
import { taskKind } from './kinds/task.js';
import type { View } from './view.js';

type RecordOf<Name> = Name extends MemoryKind
  ? MemoryRecord
  : Name extends WorkKind
    ? WorkRecord<Name>
    : FactRecord;

/** The table of kinds. It does not compile until every kind of `LedgerRecord` has a row. */
const KINDS: { [Name in LedgerRecord['kind']]: Kind<RecordOf<Name>> } = {
  message: memoryKind,
  event: memoryKind,
  note: memoryKind,
  procedure: memoryKind,
  summary: memoryKind,
  insight: memoryKind,
  fact: factKind,
  digest: digestKind,
  task: taskKind,
  relay: relayKind,
  decision: decisionKind,
};

function kindOf({ kind }: LedgerRecord): Kind<LedgerRecord> {
  if (Object.hasOwn(KINDS, kind)) return KINDS[kind];
  // Such a record comes from a newer release. If it passed for one with no text, a deletion by value would miss it.
  throw new MemveilError(
    'unreadable',
    `This memveil does not know records of the kind "${kind}". Upgrade memveil.`,
  );
}

type ForgetRules = Pick<Kind<LedgerRecord>, 'countedAs' | 'withoutSources' | 'dropsValues'>;

/** A kind that only a newer release knows must not stop a deletion or a sweep. */
export function forgetRulesOf({ kind }: Pick<LedgerRecord, 'kind'>): ForgetRules {
  if (Object.hasOwn(KINDS, kind)) return KINDS[kind];
  return { countedAs: 'others', withoutSources: goesWithAnySource, dropsValues: false };
}

export function textsOf(space: OpenSpace, record: LedgerRecord): string[] {
  return kindOf(record).sealedTexts(space, record);
}

export function originOf(space: OpenSpace, record: LedgerRecord): Origin {
  return kindOf(record).originOf(space, record);
}

export function copiedBodyOf(space: OpenSpace, record: LedgerRecord, renaming: Renaming): object | null {
  return kindOf(record).copiedBody(space, record, renaming);
}

export function exportLineOf(view: View, record: LedgerRecord): ExportLine {
  const kind = kindOf(record);
  return kind.exportLine(kind.present(view, record), view, record);
}

export async function presentMemoriesAndFacts(
  view: View,
  records: readonly LedgerRecord[],
): Promise<{ memories: Memory[]; facts: Fact[] }> {
  return {
    memories: await presentMemories(view, records),
    facts: await presentFacts(view, records.filter(isFact)),
  };
}
