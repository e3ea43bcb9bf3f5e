import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { RecallInput } from '../../../src/client/memveil.js';
import { MEMORY_KINDS } from '../../../src/domain/records.js';
import { isObject, jsonIn, type JsonObject } from '../../../src/platform/json.js';
import { Refusal } from '../../parts/failure.js';
import { Check, Choice, Field, Form, startOf, type Values } from '../../parts/forms.js';
import { Loaded, useLoad } from '../../parts/loading.js';
import { kindName, ROUTES } from '../../parts/words.js';
import { useSession } from '../../session.js';
import { Recalled } from './recalled.js';
import { WhyNotPicker } from './why-not.js';

const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

function requestOf(values: Values): RecallInput {
  const number = (name: string): number | undefined =>
    values(name) === undefined ? undefined : Number(values(name));
  const metadata = values('metadata') && jsonIn(values('metadata') ?? '');
  if (values('metadata') && !isObject(metadata))
    throw new Refusal('The metadata must be a JSON object, such as {"plan":"gold"}.');
  return {
    query: values('query') ?? '',
    userId: values('userId'),
    team: values('team'),
    intent: values('intent') as RecallInput['intent'],
    sessionId: values('sessionId'),
    topK: number('topK'),
    maxTokens: number('maxTokens'),
    minScore: number('minScore'),
    asOf: values('asOf'),
    now: values('now'),
    timeZone: values('timeZone') ?? OWN_ZONE,
    profile: values('noProfile') === undefined,
    reveal: values('reveal') !== undefined,
    filter: {
      sessionId: values('onlySession'),
      agent: values('agent'),
      kind: values('kind') as (typeof MEMORY_KINDS)[number] | undefined,
      title: values('title'),
      tags: values('tags')
        ?.split(',')
        .flatMap((tag) => tag.trim() || []),
      metadata: metadata as JsonObject | undefined,
      after: startOf(values('from')),
      before: startOf(values('to'), 1),
    },
  };
}

export function RecallPage(): VNode {
  const { api } = useSession();
  const [asked, setAsked] = useState<{ values: Values; count: number }>();
  return (
    <Loaded from={useLoad(() => api.teams.list().all(), [])} what="the teams">
      {(teams) => (
        <>
          <Form
            label="Recall"
            keep="recall"
            onSubmit={(values) => setAsked({ values, count: (asked?.count ?? 0) + 1 })}
          >
            <Options teams={teams.map(({ name }) => name)} />
            <button class="primary">Recall</button>
          </Form>
          {asked ? (
            <Result {...asked} />
          ) : (
            <p class="quiet">
              Try "Where do I live?" or "What did we do about the router?". A recall stores nothing. To see
              what an agent's own recall returned, <a href="#/traces">open its trace</a>.
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}

function Options({ teams }: { teams: string[] }): VNode {
  const { kept, may } = useSession();
  return (
    <>
      <Field name="query" label="What the agent would ask" required wide />
      <Field
        name="userId"
        label="User id"
        initial={kept.person?.userId ?? undefined}
        required={teams.length === 0}
      />
      {teams.length > 0 && (
        <Choice
          name="team"
          label="Team"
          options={[['', 'None'], ...teams.map((name) => [name, name] as const)]}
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
      <details class="wide">
        <summary>More options</summary>
        <div class="fields">
          <Field name="sessionId" label="Current session (sessionId)" />
          <Field name="topK" label="Most results (topK)" type="number" />
          <Field name="maxTokens" label="Budget (maxTokens)" type="number" placeholder="1500" />
          <Field name="minScore" label="Lowest score (minScore)" type="number" placeholder="0 to 1" />
          <Field name="asOf" label="Facts as they were on (asOf)" type="date" />
          <Field name="now" label={'The day of "today" (now)'} type="date" />
          <Field name="timeZone" label="Time zone (timeZone)" placeholder={OWN_ZONE} />
          <Check name="noProfile" label="Leave out the standing profile" />
          {may('pii:reveal') && (
            <Check name="reveal" label="Show real names and numbers, which goes on the audit trail" unkept />
          )}
        </div>
      </details>
      <details class="wide">
        <summary>Filter</summary>
        <div class="fields">
          <Field name="onlySession" label="Only this session" />
          <Field name="agent" label="Only by this agent" />
          <Choice
            name="kind"
            label="Only this kind"
            options={[['', 'Any'], ...MEMORY_KINDS.map((kind) => [kind, kindName(kind)] as const)]}
          />
          <Field name="title" label="Only this title" />
          <Field name="tags" label="With all these tags" placeholder="separated by commas" />
          <Field name="metadata" label="With this metadata" placeholder={'{"plan":"gold"}'} />
          <Field name="from" label="From" type="date" />
          <Field name="to" label="To" type="date" />
        </div>
      </details>
    </>
  );
}

function Result({ values, count }: { values: Values; count: number }): VNode {
  const { api } = useSession();
  async function recall() {
    const request = requestOf(values);
    return { request, reply: await api.recall({ ...request, explain: true }) };
  }
  return (
    <Loaded from={useLoad(recall, [count])} what="the recall">
      {({ request, reply }) => (
        <>
          <Recalled query={request.query} reply={reply} />
          <WhyNotPicker request={request} used={reply.used} />
        </>
      )}
    </Loaded>
  );
}
