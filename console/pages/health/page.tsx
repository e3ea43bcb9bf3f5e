import type { VNode } from 'preact';
import { useContext, useRef } from 'preact/hooks';
import type { Part, Status } from '../../../src/contract/health.js';
import { hasScope } from '../../../src/domain/access.js';
import { SECOND } from '../../../src/platform/time.js';
import { Badge, Details, Notice, Section, Table, type Tone } from '../../parts/display.js';
import { Loaded, useLoad, usePolling } from '../../parts/loading.js';
import { ageOf, Time } from '../../parts/time.js';
import { partName } from '../../parts/words.js';
import { SessionContext } from '../../session.js';
import { checkHealth, type Health } from './check.js';

const REFRESH = 3 * SECOND;

const STATES: Record<Part['state'], [Tone, string]> = {
  up: ['good', 'working'],
  behind: ['warn', 'behind'],
  down: ['bad', 'down'],
  off: ['plain', 'turned off'],
};

const isFaulty = ({ state }: Part): boolean => state === 'down' || state === 'behind';

/** It also opens for somebody who is not signed in. */
export function HealthPage(): VNode {
  const session = useContext(SessionContext);
  const api = session && hasScope(session.me, 'audit:read') ? session.api : undefined;
  const load = useLoad(() => checkHealth(api), []);
  usePolling(load, REFRESH);
  const lastAnswerAt = useRef<string | undefined>(undefined);
  if (load.data?.parts.length) lastAnswerAt.current = load.at;

  return (
    <Loaded from={load} what="the server's state">
      {(health) => (
        <>
          <Verdict {...health} lastAnswerAt={lastAnswerAt.current} />
          {health.parts.filter(isFaulty).map((part) => (
            <Fault key={part.name} {...part} />
          ))}
          {health.parts.length > 0 && <Parts parts={health.parts} />}
          {health.status && <Backlogs {...health.status} />}
          <p class="quiet">
            Checked at {load.at && <Time at={load.at} to="second" />}, and again every few seconds.
          </p>
        </>
      )}
    </Loaded>
  );
}

function Verdict({
  state,
  parts,
  status,
  lastAnswerAt,
}: Health & { lastAnswerAt: string | undefined }): VNode {
  const since = lastAnswerAt
    ? `Its last report was ${ageOf(lastAnswerAt)} ago.`
    : 'It has given no report since this page was opened.';
  if (state === 'silent')
    return (
      <Notice tone="bad">
        The server does not answer. {since} Check your own connection. Then ask your operator to look at the
        server, and to restart it if it is stopped or frozen.
      </Notice>
    );
  if (state === 'slow')
    return (
      <Notice tone="bad">
        The server runs, but one of its stores does not answer in time. {since} The next checks should name
        the store.
      </Notice>
    );
  if (state === 'unavailable')
    return <Notice tone="bad">memveil cannot answer requests. Show your operator this page.</Notice>;
  if (state === 'degraded' || parts.some(isFaulty))
    return (
      <Notice tone="warn">
        memveil is answering, but a part is down or behind. Show your operator this page.
      </Notice>
    );
  if (status === null)
    return (
      <Notice tone="warn">
        The stores and models answer, but the state of the sweeper and the LLM could not be read.
      </Notice>
    );
  if (status === undefined)
    return (
      <Notice>
        The stores and models are working. The sweeper and the LLM were not checked: that needs a key with
        audit:read.
      </Notice>
    );
  return <Notice tone="good">Everything is working.</Notice>;
}

function Fault({ name, state, since, fix }: Part): VNode {
  return (
    <Section title={`${partName(name)} is ${STATES[state][1]}`}>
      <Details
        items={{
          ...(since && {
            For: (
              <>
                {ageOf(since)}, since <Time at={since} to="second" />
              </>
            ),
          }),
          'What to do': fix,
        }}
      />
    </Section>
  );
}

function Parts({ parts }: { parts: readonly Part[] }): VNode {
  return (
    <Section title="Each part">
      <Table
        label="Each part"
        rows={parts}
        columns={{
          Part: ({ name }) => partName(name),
          Using: ({ using }) => <span class="stored">{using}</span>,
          State: ({ state }) => <Badge tone={STATES[state][0]}>{STATES[state][1]}</Badge>,
        }}
      />
    </Section>
  );
}

function Backlogs({ outbox, sweeper }: Status): VNode {
  const waiting = ({ count, since }: Omit<Status['sweeper'], 'lastRunAt'>): string =>
    since === null
      ? 'nothing waits'
      : `${count?.toLocaleString() ?? 'some'} waiting, the oldest for ${ageOf(since)}`;
  return (
    <Section title="Waiting work">
      <Details
        items={{
          ...Object.fromEntries(outbox.map((backlog) => [partName(backlog.target), waiting(backlog)])),
          'Expired, not yet destroyed': waiting(sweeper),
          'Last sweep': sweeper.lastRunAt === null ? 'none yet' : `${ageOf(sweeper.lastRunAt)} ago`,
        }}
      />
    </Section>
  );
}
