import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { MemveilError } from '../../../src/client/errors.js';
import type { Fact } from '../../../src/contract/facts.js';
import { groupBy } from '../../../src/platform/lists.js';
import { Badge, counted, FactText, Section, Stored, Table, Time, wordsOf } from '../../parts/display.js';
import { Confirm } from '../../parts/forms.js';
import { Paged } from '../../parts/paged.js';
import { Loaded, useLoad } from '../../parts/requests.js';
import { useSession } from '../../session.js';
import { FactGraph } from './graph.js';
import type { Shown } from './shown.js';

const PAGE = 200;
const MOST_SOURCES = 5;

/** The versions of each subject's predicate stand together, the latest first. */
function inOrder(facts: readonly Fact[]): Fact[] {
  const timelines = groupBy(facts, ({ subject, predicate }) => JSON.stringify([subject, predicate]));
  return [...timelines.values()].flatMap((timeline) =>
    timeline.toReversed().toSorted((a, b) => b.validFrom.localeCompare(a.validFrom)),
  );
}

export function Profile(shown: Shown): VNode {
  const { userId, reveal, changes, onChange } = shown;
  const { api, mayWrite } = useSession();
  return (
    <Section title="Profile">
      <Paged
        list={() => api.facts.list({ userId, reveal, history: true, limit: PAGE })}
        inputs={[userId]}
        variant={[reveal, changes]}
        what="facts"
        empty="No facts yet. They appear when the person says something of themself, or an agent states one."
      >
        {(facts) => (
          <>
            <FactGraph facts={facts.filter(({ status }) => status === 'current')} />
            <Table
              label="Facts, with their history"
              rows={inOrder(facts)}
              columns={{
                Fact: ({ subject, predicate }) => (
                  <Stored
                    text={subject === 'user' ? wordsOf(predicate) : `${subject} · ${wordsOf(predicate)}`}
                  />
                ),
                Value: ({ value, status }) => (
                  <>
                    <Stored text={value} />{' '}
                    {status !== 'current' && (
                      <Badge tone={status === 'retracted' ? 'warn' : 'plain'}>{status}</Badge>
                    )}
                  </>
                ),
                Held: ({ validFrom, validUntil }) => (
                  <>
                    from <Time at={validFrom} to="day" />{' '}
                    {validUntil && (
                      <>
                        to <Time at={validUntil} to="day" />
                      </>
                    )}
                  </>
                ),
                Source: (fact) => <Sources fact={fact} {...shown} />,
                Action:
                  mayWrite('facts') &&
                  ((fact) => (
                    <Confirm
                      label="Delete"
                      of={`the fact ${wordsOf(fact.predicate)}`}
                      question="Delete this fact?"
                      isGrave
                      act={() => api.facts.delete(fact.id, { userId }).then(onChange)}
                    >
                      <p>
                        <FactText fact={fact} />
                      </p>
                      <p>It cannot be undone. The message that it came from stays.</p>
                    </Confirm>
                  )),
              }}
            />
          </>
        )}
      </Paged>
    </Section>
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
          Retracted: <Stored text={retraction.reason} />
        </p>
      )}
    </>
  );
}

function Source({ id, userId, reveal }: Shown & { id: string }): VNode {
  const { api } = useSession();
  const source = useLoad(
    () =>
      api.memories.get(id, { userId, reveal }).catch((error: unknown) => {
        if (error instanceof MemveilError && error.code === 'not_found') return null;
        throw error;
      }),
    [reveal],
  );
  return (
    <Loaded from={source} what="the message">
      {(memory) => (
        <blockquote>
          {memory ? (
            <Stored text={memory.text} />
          ) : (
            'This message has aged out, or is private to another agent.'
          )}
        </blockquote>
      )}
    </Loaded>
  );
}
