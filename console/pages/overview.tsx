import type { VNode } from 'preact';
import type { Overview } from '../../src/contract/overview.js';
import { INTENTS } from '../../src/domain/intents.js';
import { Bars, DayColumns } from '../parts/charts.js';
import { Needs, Section } from '../parts/display.js';
import { Loaded, useLoad } from '../parts/loading.js';
import { counted, kindName, ROUTES } from '../parts/words.js';
import { useSession } from '../session.js';
import { RequestTable } from './requests/list.js';

const MOST_URGENT = 5;

export function OverviewPage(): VNode {
  const { may } = useSession();
  return (
    <>
      <Section title="Open requests">
        {may('erase') ? <OpenRequests /> : <Needs scope="erase" to="see requests" />}
      </Section>
      {may('audit:read') ? <Figures /> : <Needs scope="audit:read" to="see what is stored and recalled" />}
    </>
  );
}

function OpenRequests(): VNode {
  const { api } = useSession();
  return (
    <Loaded from={useLoad(() => api.requests.list({ status: 'open' }).all(), [])} what="the requests">
      {(open) => {
        const overdue = open.filter((request) => request.overdue).length;
        const urgent = open.toSorted((a, b) => a.dueAt.localeCompare(b.dueAt)).slice(0, MOST_URGENT);
        return (
          <>
            <ul class="row bare figures">
              <li>
                <strong>{open.length}</strong> open
              </li>
              <li class={overdue > 0 ? 'bad' : undefined}>
                <strong>{overdue}</strong> overdue
              </li>
              <li>
                <strong>{open.filter(({ status }) => status === 'held').length}</strong> waiting for a hold
              </li>
            </ul>
            {urgent.length > 0 && <RequestTable label="The requests that are due first" requests={urgent} />}
            <p class="row">
              <a class="button" href="#/people">
                Answer a new request
              </a>
              <a class="button" href="#/requests">
                All requests
              </a>
            </p>
          </>
        );
      }}
    </Loaded>
  );
}

function Figures(): VNode {
  const { api } = useSession();
  return (
    <Loaded from={useLoad(() => api.overview(), [])} what="the figures">
      {(overview) => <Charts {...overview} />}
    </Loaded>
  );
}

function Charts({ users, records, expiring, recalls }: Overview): VNode {
  return (
    <div class="cards">
      <Section title="What is stored">
        <p class="quiet">
          For {counted(users, 'person', 'people')}, and the teams. Those being erased are not counted.
        </p>
        <Bars rows={records.map(({ kind, count }) => ({ name: kindName(kind), count }))} />
      </Section>
      <Section title={`Expiring within ${expiring.length} days`}>
        {expiring.some(({ count }) => count > 0) ? (
          <DayColumns
            label="Records that expire each day"
            series={['Records']}
            days={expiring.map(({ day, count }) => ({ day, counts: [count] }))}
          />
        ) : (
          <p class="quiet">Nothing expires in this time.</p>
        )}
      </Section>
      <Section title={`Recalls by route, last ${recalls.length} days`}>
        {recalls.some(({ routes }) => Object.values(routes).some((count) => count > 0)) ? (
          <DayColumns
            label="Recalls each day"
            series={INTENTS.map((intent) => ROUTES[intent])}
            days={recalls.map(({ day, routes }) => ({
              day,
              counts: INTENTS.map((intent) => routes[intent]),
            }))}
          />
        ) : (
          <p class="quiet">No recall was counted in this time.</p>
        )}
      </Section>
    </div>
  );
}
