/** How a memory and a fact look, on whichever page. */
import type { ComponentChildren, VNode } from 'preact';
import type { Fact } from '../../src/contract/facts.js';
import type { Memory } from '../../src/contract/memories.js';
import { Badge, Stored } from './display.js';
import { Time } from './time.js';
import { FACT_STATUSES, percent, wordsOf } from './words.js';

const LONGEST_SHOWN = 1200;

export function MemoryText({ memory, children }: { memory: Memory; children?: ComponentChildren }): VNode {
  const { at, kind, role, name, title, text, agent, team, expiresAt, status, version, document } = memory;
  const from = kind === 'message' && team === undefined ? (name ?? role) : kind;
  const labels = [
    ...memory.tags,
    ...(memory.categories ?? []).map((category) => `special category: ${category}`),
  ];
  const fields = [
    ...Object.entries({
      conversation: memory.sessionId,
      'source id': memory.sourceId,
      document: document?.version,
    }).filter(([, value]) => value),
    ...Object.entries(memory.metadata),
  ];
  return (
    <div>
      <p class="meta">
        <strong>
          <Stored text={title ?? from} />
        </strong>
        {version !== undefined && <span>version {version}</span>}
        <Time at={at} />
        <span>by {agent}</span>
        <span>
          {expiresAt === null ? (
            'does not expire'
          ) : (
            <>
              expires <Time at={expiresAt} to="day" />
            </>
          )}
        </span>
        {status === 'superseded' && <Badge>replaced</Badge>}
        {memory.private && <Badge>private to {agent}</Badge>}
        {labels.map((label) => (
          <Badge>
            <Stored text={label} />
          </Badge>
        ))}
      </p>
      <p>
        <Stored text={text.slice(0, LONGEST_SHOWN)} />
      </p>
      {text.length > LONGEST_SHOWN && (
        <details>
          <summary>The rest of it</summary>
          <Stored text={text.slice(LONGEST_SHOWN)} />
        </details>
      )}
      {fields.length > 0 && (
        <p class="meta">
          {fields.map(([key, value]) => (
            <Stored text={`${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`} />
          ))}
        </p>
      )}
      {children}
    </div>
  );
}

export function FactText({ fact }: { fact: Fact }): VNode {
  const { subject, predicate, value, validFrom, agent, confidence, authoritative } = fact;
  return (
    <div>
      <p class="meta">
        <strong>fact</strong>
        <span>
          from <Time at={validFrom} to="day" />
        </span>
        <span>by {agent}</span>
        <span>confidence {percent(confidence)}</span>
        {fact.aboutUser === 'other' && <Badge>about a user</Badge>}
        {authoritative && <Badge>from a system of record</Badge>}
        <FactStatus {...fact} />
      </p>
      <p>
        <Stored text={`${subject} · ${wordsOf(predicate)}: `} />
        <strong>
          <Stored text={value} />
        </strong>
      </p>
    </div>
  );
}

export function FactStatus({ status }: Pick<Fact, 'status'>): VNode | null {
  const tone = status === 'retracted' || status === 'disputed' ? 'warn' : 'plain';
  return status === 'current' ? null : <Badge tone={tone}>{FACT_STATUSES[status]}</Badge>;
}

export function RecordText({ record }: { record: Memory | Fact }): VNode {
  return 'predicate' in record ? <FactText fact={record} /> : <MemoryText memory={record} />;
}

/** `beside` adds each record's buttons. */
export function Records<Item extends Memory | Fact>({
  records,
  beside,
}: {
  records: readonly Item[];
  beside?: (record: Item) => ComponentChildren;
}): VNode {
  return (
    <ol class="bare items">
      {records.map((record) => (
        <li key={record.id}>
          <RecordText record={record} />
          {beside && <div class="row">{beside(record)}</div>}
        </li>
      ))}
    </ol>
  );
}
