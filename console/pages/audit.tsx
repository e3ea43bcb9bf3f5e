import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AuditFilter, ChainState } from '../../src/contract/compliance/audit.js';
import { AUDIT_ACTIONS } from '../../src/domain/audit-actions.js';
import { counted, Details, Section, Table, Time } from '../parts/display.js';
import { downloadLines } from '../parts/download.js';
import { Choice, Field, Form, type Values } from '../parts/forms.js';
import { Paged } from '../parts/paged.js';
import { Failure, useAction } from '../parts/requests.js';
import { useSession } from '../session.js';

/** The start of a day where the reader is, so many days on. */
function startOf(day: string | undefined, later = 0): string | undefined {
  if (day === undefined) return undefined;
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + later);
  return Number.isNaN(start.getTime()) ? day : start.toISOString();
}

function filterOf(values: Values): AuditFilter {
  return {
    userId: values('userId'),
    agent: values('agent')?.trim(),
    action: values('action') as AuditFilter['action'],
    traceId: values('traceId')?.trim(),
    after: startOf(values('from')),
    before: startOf(values('to'), 1),
  };
}

export function AuditPage(): VNode {
  const { api, me } = useSession();
  const [{ filter, count }, setAsked] = useState<{ filter: AuditFilter; count: number }>({
    filter: {},
    count: 0,
  });
  const saving = useAction();
  return (
    <>
      {!me.userBound && <Chain />}
      <Section title="The trail, newest first">
        <Form
          label="Filter the trail"
          onSubmit={(values) => setAsked({ filter: filterOf(values), count: count + 1 })}
        >
          <Field name="userId" label="User id" />
          <Field name="agent" label="Agent" />
          <Choice
            name="action"
            label="Action"
            options={[['', 'Any'], ...AUDIT_ACTIONS.toSorted().map((action) => [action, action] as const)]}
          />
          <Field name="traceId" label="Trace id" />
          <Field name="from" label="From" type="date" />
          <Field name="to" label="To" type="date" />
          <button class="primary">Filter</button>
          <button
            type="button"
            aria-busy={saving.isBusy}
            onClick={() => saving.run(() => downloadLines('memveil-audit', api.audit.export(filter)))}
          >
            Download
          </button>
        </Form>
        <Failure error={saving.error} />
        <Paged
          list={() => api.audit.list({ ...filter, order: 'newest', limit: 25 })}
          inputs={[count]}
          what="entries"
          empty="No entry matches. Widen the filter. Once a person is erased, their id no longer finds their entries."
        >
          {(entries) => (
            <Table
              label="Audit entries"
              rows={entries}
              columns={{
                'No.': ({ seq }) => seq,
                Time: ({ at }) => <Time at={at} to="second" />,
                Action: ({ action }) => action,
                Agent: ({ agent }) => agent,
                Details: ({ ids, space, credential, traceId, hash }) => (
                  <details>
                    <summary>{counted(ids.length, 'record')}</summary>
                    <Details
                      items={{
                        Records: <code>{ids.join(' ') || 'none'}</code>,
                        Memory: <code>{space ?? 'none'}</code>,
                        Key: <code>{credential}</code>,
                        Trace: <code>{traceId}</code>,
                        Hash: <code>{hash}</code>,
                      }}
                    />
                  </details>
                ),
              }}
            />
          )}
        </Paged>
      </Section>
    </>
  );
}

function Chain(): VNode {
  const { api } = useSession();
  const [state, setState] = useState<ChainState>();
  const { run, isBusy, error } = useAction();
  return (
    <Section title="The chain">
      <div role="status">
        {!state ? (
          <p class="quiet">
            Each entry is chained to the one before it. Checking reads them all, which takes a while on a long
            trail.
          </p>
        ) : state.fault === null ? (
          <p class="notice good">
            The chain is whole: {counted(state.verified, 'entry', 'entries')} checked
            {state.agedOut > 0 && `, after ${state.agedOut.toLocaleString()} that have aged out`}.
          </p>
        ) : (
          <p class="notice bad">
            The chain is broken at entry {state.brokenAt}: {state.fault}. Tell your operator, and keep the
            backups from before it.
          </p>
        )}
      </div>
      <div class="row">
        <button
          aria-busy={isBusy}
          onClick={() => run(async () => setState(await api.audit.verify({}, { timeoutMs: 600_000 })))}
        >
          {isBusy ? 'Checking…' : 'Check the chain'}
        </button>
      </div>
      <Failure error={error} />
    </Section>
  );
}
