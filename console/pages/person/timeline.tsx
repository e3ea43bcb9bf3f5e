import type { VNode } from 'preact';
import type { Memory } from '../../../src/contract/memories.js';
import { Badge, Section, Stored, Time } from '../../parts/display.js';
import { Confirm } from '../../parts/forms.js';
import { Paged } from '../../parts/paged.js';
import { useSession } from '../../session.js';
import type { Shown } from './shown.js';

const PAGE = 25;

export function Timeline({
  title,
  team,
  userId,
  reveal,
  changes,
  onChange,
}: Shown & { title: string; team?: string }): VNode {
  const { api, me, mayWrite } = useSession();
  const mayDelete = mayWrite('messages') && (team === undefined || me.root || me.teams[team] === 'write');
  return (
    <Section title={title}>
      <Paged
        list={() => api.memories.list({ userId, team, reveal, history: true, order: 'newest', limit: PAGE })}
        inputs={[userId]}
        variant={[reveal, changes]}
        what={team === undefined ? 'memories' : `notes of ${team}`}
        empty="No memories to show. The export also has what is private to an agent, tasks and proposals."
      >
        {(memories) => (
          <ol class="bare items">
            {memories.map((memory) => (
              <li key={memory.id}>
                <div>
                  <MemoryText memory={memory} />
                </div>
                {mayDelete && (
                  <Confirm
                    label="Delete"
                    of={`the ${memory.kind} of ${memory.at}`}
                    question="Delete this memory?"
                    isGrave
                    act={() => api.memories.delete(memory.id, { userId, team }).then(onChange)}
                  >
                    <blockquote>
                      <Stored text={memory.text.slice(0, 400)} />
                    </blockquote>
                    <p>Facts and summaries that came from it alone go with it. It cannot be undone.</p>
                  </Confirm>
                )}
              </li>
            ))}
          </ol>
        )}
      </Paged>
    </Section>
  );
}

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
