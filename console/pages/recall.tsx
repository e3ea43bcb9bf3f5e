import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { RecallInput } from '../../src/client/memveil.js';
import type { RecalledMemory, RecallReply } from '../../src/contract/recall.js';
import type { Intent } from '../../src/domain/intents.js';
import { Badge, Details, FactText, Section, Stored, Table } from '../parts/display.js';
import { Choice, Field, Form, type Values } from '../parts/forms.js';
import { MemoryText } from '../parts/memory-text.js';
import { Loaded, useLoad } from '../parts/requests.js';
import { useSession } from '../session.js';
import type { PageProps } from '../shell.js';

const ROUTES: Record<Intent, string> = {
  factual_recall: 'A fact',
  historical_context: 'History',
  none: 'No search',
};

const percent = (share: number): string => `${Math.round(1000 * share) / 10}%`;

export function RecallPage({ userId, setUserId }: PageProps): VNode {
  const { api } = useSession();
  const teams = useLoad(() => api.teams.list().all(), []).data ?? [];
  const [asked, setAsked] = useState<{ request: RecallInput; count: number }>();

  function ask(values: Values): void {
    setUserId(values('userId') ?? '');
    const request = {
      userId: values('userId'),
      query: values('query') ?? '',
      team: values('team'),
      intent: values('intent') as RecallInput['intent'],
      timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      explain: true,
    };
    setAsked({ request, count: (asked?.count ?? 0) + 1 });
  }

  return (
    <>
      <Form label="Recall" onSubmit={ask}>
        <Field name="query" label="What the agent would ask" required wide />
        <Field name="userId" label="User id" initial={userId} required={teams.length === 0} />
        {teams.length > 0 && (
          <Choice
            name="team"
            label="Team"
            options={[['', 'None'], ...teams.map(({ name }) => [name, name] as const)]}
          />
        )}
        <Choice
          name="intent"
          label="Route"
          options={[
            ['auto', 'Let memveil choose'],
            ['factual_recall', ROUTES.factual_recall],
            ['historical_context', ROUTES.historical_context],
          ]}
        />
        <button class="primary">Recall</button>
      </Form>
      {asked ? (
        <Outcome key={asked.count} request={asked.request} />
      ) : (
        <p class="quiet">
          Try "Where do I live?" or "What did we do about the router?". A recall stores nothing.
        </p>
      )}
    </>
  );
}

function Outcome({ request }: { request: RecallInput }): VNode {
  const { api } = useSession();
  return (
    <Loaded from={useLoad(() => api.recall(request), [])} what="the recall">
      {(reply) => (
        <>
          {reply.degraded.length > 0 && (
            <p class="notice warn">
              Down or behind: {reply.degraded.join(', ')}. Something may be missing below. The Health page
              says more.
            </p>
          )}
          <Masking query={request.query} {...reply} />
          <Route {...reply} />
          <Results {...reply} />
          <Section title="What the agent gets">
            {reply.context === '' ? (
              <p class="quiet">Nothing is added to its prompt.</p>
            ) : (
              <pre>{reply.context}</pre>
            )}
            <p class="quiet">
              Trace id: <code>{reply.traceId}</code>
            </p>
          </Section>
        </>
      )}
    </Loaded>
  );
}

function Masking({ query, explain }: RecallReply & { query: string }): VNode {
  const spans = explain?.spans ?? [];
  return (
    <Section title="What was masked">
      <blockquote>
        <Stored text={explain?.maskedQuery ?? ''} />
      </blockquote>
      {spans.length === 0 ? (
        <p class="quiet">No personal data was found in the query.</p>
      ) : (
        <Table
          label="Masked values"
          rows={spans}
          columns={{
            'You typed': ({ start, end }) => <Stored text={query.slice(start, end)} />,
            'The search saw': ({ token }) => <Stored text={token} />,
          }}
        />
      )}
    </Section>
  );
}

function Route({ route: { intent, searched }, explain }: RecallReply): VNode {
  const odds = explain?.odds ?? [];
  return (
    <Section title="The route">
      <Details
        items={{
          Taken: <strong>{ROUTES[intent]}</strong>,
          ...(odds.length > 0 && {
            Odds: odds.map((chance) => `${ROUTES[chance.intent]} ${percent(chance.confidence)}`).join(' · '),
          }),
          Searched: searched.join(', ') || 'nothing',
          Why: explain?.reasons.join(' '),
        }}
      />
    </Section>
  );
}

function Results({ facts, memories }: RecallReply): VNode {
  return (
    <Section title="Results">
      {facts.length + memories.length === 0 && (
        <p class="quiet">
          Nothing was relevant. Check the user id on the Person page, use other words, or choose the route
          yourself.
        </p>
      )}
      <ol class="bare items">
        {facts.map((fact) => (
          <li key={fact.id}>
            <div>
              <p class="meta">
                <strong>fact</strong>
                <span>by {fact.agent}</span>
                <span>confidence {percent(fact.confidence)}</span>
                {fact.team && <Badge>team {fact.team}</Badge>}
                {fact.status === 'disputed' && <Badge tone="warn">disputed</Badge>}
              </p>
              <p>
                <FactText fact={fact} />
              </p>
            </div>
          </li>
        ))}
        {memories.map((memory) => (
          <li key={memory.id}>
            <div>
              <MemoryText memory={memory} />
              <Signals {...memory} />
            </div>
          </li>
        ))}
      </ol>
    </Section>
  );
}

function Signals({ score, explain, team, outdated }: RecalledMemory): VNode {
  const shares = Object.entries(explain ?? {})
    .filter(([, share]) => share >= 0.005)
    .toSorted(([, a], [, b]) => b - a);
  return (
    <p class="meta signals">
      <strong>score {score.toFixed(2)}</strong>
      {shares.map(([signal, share]) => (
        <span key={signal}>
          <meter value={share} max={0.3} aria-label={signal} /> {signal} {share.toFixed(2)}
        </span>
      ))}
      {team && <Badge>team {team}</Badge>}
      {outdated && <Badge tone="warn">outdated</Badge>}
    </p>
  );
}
