import { filledText, Name } from '../../contract/common.js';
import { RememberRequest } from '../../contract/memories.js';
import { parse } from '../../contract/parse.js';
import { LIMITS } from '../../domain/limits.js';
import { messagesOf } from '../../masking/messages.js';
import { MemveilError } from '../../platform/errors.js';
import { chunks, itemAt } from '../../platform/lists.js';
import { remember } from '../../remember/remember.js';
import type { Entry } from '../entry.js';
import { jsonLinesOf } from '../../platform/text-source.js';
import { reasonOf } from '../report.js';
import { findSpace, writeOrSplit, type Run } from '../run.js';
import { DERIVED, storeEntries } from '../store-entries.js';
import { leftOutAs, readLine, type Export, type LineOf } from './lines.js';

export async function storeValues(run: Run, { userId, values }: Export): Promise<void> {
  async function declare(lines: readonly LineOf<'value'>[]): Promise<void> {
    const space = await findSpace(run, userId);
    const known = new Set(space?.values.entries.map(({ token, spelling }) => `${token.type} ${spelling}`));
    const isKnown = lines.map(({ valueType, value }) => known.has(`${valueType} ${value}`));
    const knownValues = lines
      .filter((_, i) => !isKnown[i])
      .map(({ valueType: type, value }) => ({ type, value }));
    // The empty message is not stored, but the values declared with it are.
    if (run.writing && knownValues.length > 0)
      await remember(run.writing.services, run.caller, {
        userId,
        knownValues,
        messages: [{ role: 'user', content: '' }],
      });
    for (const exists of isKnown) run.report.count(exists ? 'existing' : 'imported', 'value');
  }
  for (const page of chunks(values, LIMITS.knownValues))
    await writeOrSplit(page, declare, (line, error) => run.report.reject(line, reasonOf(error)));
}

/** The export has its own facts, so none are extracted from the messages. */
export function storeMemories(run: Run, file: Export): Promise<void> {
  return storeEntries(run, entriesOf(run, file), ['messages']);
}

/** Also counts or rejects each line that no other step imports. */
function* entriesOf({ report, scratch, clock }: Run, { source, userId }: Export): Iterable<Entry> {
  for (const { line, value } of jsonLinesOf(source)) {
    const read = readLine(line, value);
    if (!('type' in read)) report.reject(read, read.reason);
    else if (read.type !== 'memory') {
      if (!['header', 'end', 'value', 'fact'].includes(read.type)) report.count('skipped', read.type);
    } else {
      const leftOut = leftOutAs(read, clock()) ?? (read.kind === 'insight' ? 'insight' : undefined);
      if (read.state === 'deleted') scratch.setId(read.id, null);
      try {
        if (leftOut === undefined) yield entryOf(read, userId);
        else report.count('skipped', leftOut);
      } catch (error) {
        if (!(error instanceof MemveilError)) throw error;
        report.reject(read, reasonOf(error));
      }
    }
  }
}

function entryOf(memory: LineOf<'memory'>, userId: string): Entry {
  const { line, id, version, role, name, text, at, retention, tags, metadata, title, document } = memory;
  const { messages, ...request } = parse(
    RememberRequest,
    {
      userId,
      sessionId: memory.sessionId ?? undefined,
      // Only the sweeper writes a summary, and it is all that is left of its session.
      kind: memory.kind === 'summary' ? 'note' : memory.kind,
      private: memory.private,
      expiresAt: memory.explicitExpiry ? memory.expiresAt : undefined,
      retention,
      tags,
      metadata,
      title,
      document,
      // A record's id is random, so it gives nothing away.
      messages: [
        {
          role,
          name,
          content: parse(filledText(LIMITS.textLength), text, 'text'),
          at,
          sourceId: memory.sourceId ?? DERIVED + id,
        },
      ],
    },
    'the line',
  );
  return {
    position: { line },
    agent: parse(Name, memory.agent, 'agent'),
    request,
    message: itemAt(messagesOf({ messages }), 0),
    original: { id, version },
  };
}
