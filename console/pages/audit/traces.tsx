import type { VNode } from 'preact';
import type { Trace } from '../../../src/contract/traces.js';
import { Badge, Notice, Section, Table } from '../../parts/display.js';
import { ifCode } from '../../parts/failure.js';
import { Field, Form } from '../../parts/forms.js';
import { Loaded, useLoad } from '../../parts/loading.js';
import { Time } from '../../parts/time.js';
import { useSession } from '../../session.js';
import { Entries } from './entries.js';

type Decision = Trace['decisions'][number];

const FATES: Record<Decision['used'][number]['since'], string> = {
  unchanged: 'unchanged',
  changed: 'changed',
  superseded: 'replaced',
  retracted: 'taken back',
  forgotten: 'forgotten',
  unknown: 'it did not exist',
};

/** Takes the id out of a `traceparent` header too. Anything else is not put in the address. */
const idIn = (text = ''): string => /[\da-f]{32}/.exec(text.toLowerCase())?.[0] ?? 'invalid';

export function TracesPage({ detail }: { detail: string | undefined }): VNode {
  const id = detail && idIn(detail);
  return (
    <>
      <Form label="Open a trace" onSubmit={(values) => (location.hash = `#/traces/${idIn(values('id'))}`)}>
        <div class="grow">
          <Field name="id" label="Trace id" initial={id === 'invalid' ? undefined : id} required />
        </div>
        <button class="primary">Open</button>
      </Form>
      {!id ? (
        <p class="quiet">
          Every reply has a trace id. Its trace shows what was recalled and written, and what the agent says
          that it relied on.
        </p>
      ) : id === 'invalid' ? (
        <Notice tone="bad">A trace id has 32 digits and letters from a to f.</Notice>
      ) : (
        <Opened id={id} />
      )}
    </>
  );
}

function Opened({ id }: { id: string }): VNode {
  const { api } = useSession();
  return (
    <Loaded
      from={useLoad(() => api.traces.get(id).catch(ifCode(['not_found'], null)), [id])}
      what="the trace"
    >
      {(trace) =>
        trace ? (
          <>
            <Section title="What happened, oldest first">
              <Entries entries={trace.steps} />
            </Section>
            <Section title="What the agent relied on">
              {trace.decisions.length === 0 && <p class="quiet">It recorded no decision under this trace.</p>}
              {trace.decisions.map((decision) => (
                <Decided key={decision.id} {...decision} />
              ))}
            </Section>
          </>
        ) : (
          <Notice tone="warn">
            The audit trail has nothing under this id. A recall that read nobody's memory leaves no entry, and
            old entries age out.
          </Notice>
        )
      }
    </Loaded>
  );
}

function Decided({ agent, mode, at, used, tools }: Decision): VNode {
  return (
    <>
      <p>
        {agent} {mode} on <Time at={at} to="second" />
        {tools.length > 0 && `, with ${tools.map(({ name }) => name).join(', ')}`}.
      </p>
      <Table
        label="The records that it used"
        rows={used}
        columns={{
          Record: ({ id }) => <code>{id}</code>,
          Kind: ({ kind }) => kind ?? 'none',
          'From this trace': ({ recalled }) => (recalled ? 'yes' : <Badge tone="warn">no</Badge>),
          Since: ({ since }) => <Badge tone={since === 'unchanged' ? 'plain' : 'warn'}>{FATES[since]}</Badge>,
        }}
      />
    </>
  );
}
