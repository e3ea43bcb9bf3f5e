import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ListRequestsQuery } from '../../../src/contract/compliance/requests.js';
import { Section, Table } from '../../parts/display.js';
import { download } from '../../parts/download.js';
import { Failure, useAction } from '../../parts/failure.js';
import { Choice, Field, Form, valuesOf, type Values } from '../../parts/forms.js';
import { Loaded, useLoad } from '../../parts/loading.js';
import { Paged } from '../../parts/paged.js';
import { REQUEST_KINDS } from '../../parts/words.js';
import { useSession } from '../../session.js';
import { RequestTable } from './list.js';
import { Request } from './request.js';

export function RequestsPage({ detail }: { detail: string | undefined }): VNode {
  const { isOfficer } = useSession();
  if (detail) return <Request id={detail} />;
  return (
    <>
      <p>
        To answer a new request, <a href="#/people">find the person</a> by whatever they gave you.
      </p>
      {isOfficer ? (
        <>
          <Requests />
          <Months />
        </>
      ) : (
        <p class="quiet">To list requests, the key must be for all users.</p>
      )}
    </>
  );
}

function filterOf(values: Values): Omit<ListRequestsQuery, 'limit'> {
  return {
    reference: values('reference'),
    status: values('status') as ListRequestsQuery['status'],
    kind: values('kind') as ListRequestsQuery['kind'],
  };
}

function Requests(): VNode {
  const { api, kept } = useSession();
  const [{ filter, count }, setAsked] = useState({
    filter: filterOf(valuesOf(kept.forms['requests'])),
    count: 0,
  });
  return (
    <Section title="Requests, newest first">
      <Form
        label="Find a request"
        keep="requests"
        onSubmit={(values) => setAsked({ filter: filterOf(values), count: count + 1 })}
      >
        <Field name="reference" label="Case number" />
        <Choice
          name="status"
          label="Status"
          options={[
            ['', 'Any'],
            ['open', 'Open'],
            ['overdue', 'Overdue'],
            ['completed', 'Completed'],
          ]}
        />
        <Choice name="kind" label="Kind" options={[['', 'Any'], ...Object.entries(REQUEST_KINDS)]} />
        <button class="primary">Find</button>
      </Form>
      <Paged
        list={() => api.requests.list({ ...filter, limit: 20 })}
        inputs={[count]}
        what="requests"
        empty={
          <>
            No request matches. A case number must be given whole. Those of holds are under{' '}
            <a href="#/holds">Holds and blocks</a>.
          </>
        }
      >
        {(requests) => <RequestTable label="Requests" requests={requests} />}
      </Paged>
    </Section>
  );
}

function Months(): VNode {
  const { api } = useSession();
  const saving = useAction();
  async function save(): Promise<void> {
    download(
      `memveil-requests-${new Date().toISOString().slice(0, 10)}.csv`,
      'text/csv',
      await api.requests.summaryCsv(),
    );
  }
  return (
    <Section title="By month">
      <Loaded from={useLoad(() => api.requests.summary(), [])} what="the summary">
        {({ months }) => (
          <Table
            label="By month, in UTC"
            rows={months
              .toReversed()
              .filter(({ requests, reveals, expiries }, i) => i === 0 || requests + reveals + expiries > 0)}
            columns={{
              Month: ({ month }) => month,
              Received: ({ requests }) => requests,
              Open: ({ open }) => open,
              Late: ({ overdue }) => overdue,
              'Median hours': ({ medianHours }) => medianHours ?? '–',
              Reveals: ({ reveals }) => reveals.toLocaleString(),
              'Expired records': ({ expiries }) => expiries.toLocaleString(),
            }}
          />
        )}
      </Loaded>
      <div class="row">
        <button aria-busy={saving.isBusy} onClick={() => saving.run(save)}>
          Download twelve months as CSV
        </button>
      </div>
      <Failure error={saving.error} />
    </Section>
  );
}
