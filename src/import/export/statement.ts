import type { Field } from '../../detect/inspection.js';
import type { MaskedText } from '../../domain/brands.js';
import { THE_USER } from '../../domain/facts.js';
import { isMemory } from '../../domain/records.js';
import { TOKEN_PATTERN } from '../../domain/tokens.js';
import { sourceOf } from '../../facts/sources.js';
import type { Statement } from '../../facts/statements.js';
import { openMemory } from '../../vault/bodies.js';
import { entityKey } from '../../vault/entity-keys.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { asStructure } from '../../vault/tokens/structure.js';
import type { Run } from '../run.js';
import { endOf, type LineOf } from './lines.js';

/** A fact's line, with its texts ready to be masked. */
export interface ExportedFact {
  line: LineOf<'fact'>;
  fields: Record<'subject' | 'predicate' | 'value' | 'entity' | 'reason', Field>;
}

/** `spellings` are the export's values by token. An entity is exported with its tokens, whose numbers may differ here. */
export function exportedFact(line: LineOf<'fact'>, spellings: ReadonlyMap<string, string>): ExportedFact {
  const entity = (line.entity ?? '').replace(TOKEN_PATTERN, (token) => spellings.get(token) ?? token);
  return {
    line,
    fields: {
      subject: { text: line.subject, key: '' },
      predicate: { text: line.predicate, key: '', patternsOnly: true },
      value: { text: line.value, key: line.predicate },
      entity: { text: entity, key: '' },
      reason: { text: line.retraction?.reason ?? '' },
    },
  };
}

/** The fact as a statement, whose sources are the imported memories. */
export async function statementOf(
  { scratch }: Run,
  space: OpenSpace,
  { line, fields }: ExportedFact,
  masked: (field: Field) => MaskedText,
): Promise<Statement> {
  const ids = line.sources.map(({ memoryId }) => scratch.idOf(memoryId) ?? memoryId);
  const memories = new Map(
    (await space.records.get(ids)).filter(isMemory).map((record) => [record.id, record]),
  );
  const sources = line.sources.map(({ memoryId: id, sourceId, at, expiresAt }, i) => {
    const record = memories.get(ids[i] ?? id);
    if (record) return sourceOf(space, record);
    // The source had expired before the export, so only its stub is known.
    const digest = space.cipher.blind('text', id);
    return { sourceId, stub: { id, digest, at: Date.parse(at), labels: [], expiresAt: endOf(expiresAt) } };
  });
  const speaker = [...memories.values()].map((record) => openMemory(space, record).name).find(Boolean);
  return {
    subject: asStructure(space.policy, line.subject) ?? masked(fields.subject),
    predicate: asStructure(space.policy, line.predicate) ?? masked(fields.predicate),
    value: masked(fields.value),
    object: line.entity === null ? undefined : masked(fields.entity),
    topic: line.topic,
    speaker: speaker && line.subject === THE_USER ? entityKey(space, speaker) : null,
    authoritative: line.authoritative,
    valueIds: [],
    validFrom: Date.parse(line.validFrom),
    at: Date.parse(line.confirmedAt),
    keepUntil: endOf(line.keepUntil),
    confidence: line.confidence,
    agent: line.agent,
    sources,
  };
}
