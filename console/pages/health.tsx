import type { VNode } from 'preact';
import type { Readiness, Status } from '../../src/contract/health.js';
import { SECOND } from '../../src/platform/time.js';
import { ageOf, Badge, Details, Section, Table, Time, type Tone } from '../parts/display.js';
import { Loaded, useLoad, usePolling } from '../parts/requests.js';
import { readOpen, useSession } from '../session.js';

const REFRESH = 10 * SECOND;

const TONES: Record<Readiness['parts'][number]['state'], Tone> = {
  up: 'good',
  behind: 'warn',
  down: 'bad',
  off: 'plain',
};

const VERDICTS: Record<Readiness['status'], [Tone, string]> = {
  ready: ['good', 'Everything is working.'],
  degraded: [
    'warn',
    'memveil is answering, but a part is down or behind. Nothing is lost. The table says what to do.',
  ],
  unavailable: ['bad', 'memveil cannot answer requests. Show your operator the table below.'],
};

export function HealthPage(): VNode {
  const { may } = useSession();
  const readiness = useLoad(() => readOpen<Readiness>('readyz'), []);
  usePolling(readiness, REFRESH);
  return (
    <>
      <Section title="Stores and models">
        <Loaded from={readiness} what="their state">
          {({ status, parts }) => (
            <>
              <p class={`notice ${VERDICTS[status][0]}`} role="status">
                {VERDICTS[status][1]}
              </p>
              <Table
                label="Stores and models"
                rows={parts}
                columns={{
                  Part: ({ name }) => name,
                  Using: ({ using }) => using,
                  State: ({ state }) => <Badge tone={TONES[state]}>{state}</Badge>,
                  'What to do': parts.some(({ fix }) => fix !== null) && (({ fix }) => fix),
                }}
              />
            </>
          )}
        </Loaded>
      </Section>
      {may('audit:read') && <Background />}
    </>
  );
}

function Background(): VNode {
  const { api } = useSession();
  const status = useLoad(() => api.status(), []);
  usePolling(status, REFRESH);
  return (
    <Section title="Backlog and sweeper">
      <Loaded from={status} what="the backlog">
        {({ outbox, sweeper }) => (
          <Details
            items={{
              ...Object.fromEntries(
                outbox.map((backlog) => [
                  `Waiting for the ${backlog.target === 'llm' ? 'LLM' : `${backlog.target} store`}`,
                  waiting(backlog),
                ]),
              ),
              'Expired, not yet purged': waiting(sweeper),
              'Last sweep':
                sweeper.lastRunAt === null ? (
                  'None yet. The server sweeps every minute, unless that is left to "memveil sweep".'
                ) : (
                  <>
                    <Time at={sweeper.lastRunAt} />, {ageOf(sweeper.lastRunAt)} ago
                  </>
                ),
            }}
          />
        )}
      </Loaded>
    </Section>
  );
}

function waiting({ count, since }: Pick<Status['sweeper'], 'count' | 'since'>): string {
  return since === null ? 'nothing' : `${count?.toLocaleString() ?? 'some'}, the oldest for ${ageOf(since)}`;
}
