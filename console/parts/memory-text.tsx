import type { VNode } from 'preact';
import type { Memory } from '../../src/contract/memories.js';
import { Badge, Stored, Time } from './display.js';

const LONGEST_SHOWN = 1200;

export function MemoryText({ memory }: { memory: Memory }): VNode {
  const { at, kind, role, name, title, text, agent, team, expiresAt, status, tags } = memory;
  const from = kind === 'message' && team === undefined ? (name ?? role) : kind;
  return (
    <>
      <p class="meta">
        <strong>
          <Stored text={title ?? from} />
        </strong>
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
        {status === 'superseded' && <Badge>{status}</Badge>}
        {tags.map((tag) => (
          <Badge>
            <Stored text={tag} />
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
    </>
  );
}
