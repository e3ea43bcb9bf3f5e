import type { VNode } from 'preact';
import { Section, Stored } from '../../parts/display.js';
import { Confirm } from '../../parts/forms.js';
import { MemoryText } from '../../parts/memory-text.js';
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
