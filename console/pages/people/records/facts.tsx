import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Fact } from '../../../../src/contract/facts.js';
import { groupBy } from '../../../../src/platform/lists.js';
import { Stored, Table } from '../../../parts/display.js';
import { ifCode } from '../../../parts/failure.js';
import { Loaded, useLoad } from '../../../parts/loading.js';
import { Paged } from '../../../parts/paged.js';
import { FactStatus } from '../../../parts/records.js';
import { timeText } from '../../../parts/time.js';
import { counted, wordsOf } from '../../../parts/words.js';
import { useSession } from '../../../session.js';
import { DeleteRecord, type Shown } from './changes.js';
import { FactGraph } from './graph.js';

const PAGE = 200;
const MOST_SOURCES = 5;

/** The versions of each subject's predicate stand together, the latest first. */
function inOrder(facts: readonly Fact[]): Fact[] {
  const timelines = groupBy(facts, ({ subject, predicate }) => JSON.stringify([subject, predicate]));
  return [...timelines.values()].flatMap((timeline) =>
    timeline.toReversed().toSorted((a, b) => b.validFrom.localeCompare(a.validFrom)),
  );
}

export function Facts(shown: Shown): VNode {
  const { userId, team, reveal } = shown;
  const { api, mayWrite } = useSession();
  const what = team === undefined ? 'facts' : `facts of ${team}`;
  return (
    <>
      <h3>Facts</h3>
      <Paged
        list={() => api.facts.list({ ...shown, history: true, limit: PAGE })}
        inputs={[userId]}
        variant={reveal}
        what={what}
        empty="None."
      >
        {(facts) => (
          <>
            {team === undefined && <FactGraph facts={facts.filter(({ status }) => status === 'current')} />}
            <Table
              label={`The ${what}, with their history`}
              rows={inOrder(facts)}
              columns={{
                Fact: ({ subject, predicate }) => (
                  <Stored
                    text={subject === 'user' ? wordsOf(predicate) : `${subject} · ${wordsOf(predicate)}`}
                  />
                ),
                Value: ({ value, status }) => (
                  <>
                    <Stored text={value} /> <FactStatus status={status} />
                  </>
                ),
                True: ({ validFrom, validUntil }) =>
                  `from ${timeText(validFrom, 'day')}${validUntil ? ` to ${timeText(validUntil, 'day')}` : ''}`,
                Source: (fact) => <Sources fact={fact} {...shown} />,
                Action: mayWrite('facts', team) && ((fact) => <DeleteRecord record={fact} {...shown} />),
              }}
            />
          </>
        )}
      </Paged>
    </>
  );
}

function Sources({ fact: { agent, sources, retraction }, ...shown }: Shown & { fact: Fact }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      {sources.length === 0 ? (
        <span class="quiet">stated by {agent}</span>
      ) : (
        <details onToggle={(event) => setOpen(event.currentTarget.open)}>
          <summary>
            {counted(sources.length, 'message')}, by {agent}
          </summary>
          {isOpen &&
            sources
              .slice(-MOST_SOURCES)
              .map(({ memoryId }) => <Source key={memoryId} id={memoryId} {...shown} />)}
        </details>
      )}
      {retraction && (
        <p>
          Taken back: <Stored text={retraction.reason} />
        </p>
      )}
    </>
  );
}

function Source({ id, ...shown }: Shown & { id: string }): VNode {
  const { api } = useSession();
  const source = useLoad(
    () => api.memories.get(id, shown).catch(ifCode(['not_found'], null)),
    [shown.reveal],
  );
  return (
    <Loaded from={source} what="the message">
      {(memory) => (
        <blockquote>
          {memory ? (
            <Stored text={memory.text} />
          ) : (
            'This message has expired, or is private to another agent.'
          )}
        </blockquote>
      )}
    </Loaded>
  );
}
