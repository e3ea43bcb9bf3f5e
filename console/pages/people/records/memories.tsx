import type { VNode } from 'preact';
import { WRITTEN_KINDS } from '../../../../src/domain/records.js';
import { Paged } from '../../../parts/paged.js';
import { Records } from '../../../parts/records.js';
import { useSession } from '../../../session.js';
import { CorrectMemory, DeleteRecord, type Shown } from './changes.js';

const PAGE = 25;

export function Memories(shown: Shown): VNode {
  const { userId, team, reveal } = shown;
  const { api, mayWrite } = useSession();
  return (
    <>
      <h3>Memories</h3>
      <Paged
        list={() => api.memories.list({ ...shown, history: true, order: 'newest', limit: PAGE })}
        inputs={[userId]}
        variant={reveal}
        what={team === undefined ? 'memories' : `memories of ${team}`}
        empty="None."
      >
        {(memories) => (
          <Records
            records={memories}
            beside={(memory) =>
              mayWrite('messages', team) && (
                <>
                  {WRITTEN_KINDS.some((kind) => kind === memory.kind) && (
                    <CorrectMemory memory={memory} {...shown} />
                  )}
                  <DeleteRecord record={memory} {...shown} />
                </>
              )
            }
          />
        )}
      </Paged>
    </>
  );
}
