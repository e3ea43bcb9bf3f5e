import type { VNode } from 'preact';
import type { Task } from '../../../../src/contract/tasks.js';
import { Stored, Table } from '../../../parts/display.js';
import { Paged } from '../../../parts/paged.js';
import { Time } from '../../../parts/time.js';
import { wordsOf } from '../../../parts/words.js';
import { useSession } from '../../../session.js';
import type { Shown } from './changes.js';

export function Tasks(shown: Shown): VNode {
  const { userId, team, reveal } = shown;
  const { api } = useSession();
  const what = team === undefined ? 'tasks' : `tasks of ${team}`;
  return (
    <>
      <h3>Tasks</h3>
      <Paged
        list={() => api.tasks.list({ ...shown, limit: 20 })}
        inputs={[userId]}
        variant={reveal}
        what={what}
        empty="None."
      >
        {(tasks) => (
          <Table
            label={`The ${what}`}
            rows={tasks}
            columns={{
              Goal: ({ goal }) => <Stored text={goal} />,
              Status: ({ status, owner }) => `${wordsOf(status)}, with ${owner}`,
              Changed: ({ updatedAt }) => <Time at={updatedAt} />,
              Details: (task) => <Progress {...task} />,
            }}
          />
        )}
      </Paged>
    </>
  );
}

function Progress({ currentStep, completedSteps, state, approval, effects }: Task): VNode {
  return (
    <details>
      <summary>Steps and state</summary>
      <pre>{JSON.stringify({ currentStep, completedSteps, state, approval, effects }, null, 2)}</pre>
    </details>
  );
}
