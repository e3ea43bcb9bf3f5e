import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Suppression } from '../../src/contract/compliance/erasures.js';
import { Confirm } from '../parts/confirm.js';
import { Section, Stored, Table } from '../parts/display.js';
import { Field, Form } from '../parts/forms.js';
import { Loaded, useLoad } from '../parts/loading.js';
import { succeeded } from '../parts/outcomes.js';
import { Paged } from '../parts/paged.js';
import { Time } from '../parts/time.js';
import { recordsText } from '../parts/words.js';
import { useSession } from '../session.js';
import { Restriction } from './people/actions/restrict.js';
import { LiftHold } from './people/holds.js';
import { PersonLink } from './people/link.js';
import { Due, referenceOf, RequestLink } from './requests/list.js';

const MOST_SHOWN = 200;

export function HoldsPage(): VNode {
  const [wanted, setWanted] = useState('');
  return (
    <>
      <Form label="Find by case number" onSubmit={(values) => setWanted(values('reference') ?? '')}>
        <Field name="reference" label="Case number, or a part of it" />
        <button class="primary">Find</button>
      </Form>
      <Holds wanted={wanted} />
      <Suppressions wanted={wanted} />
      {wanted === '' && <Restrictions />}
    </>
  );
}

/** The rows with this in their case number. The server seals case numbers, so they are compared here. */
function Matching<Row extends { reference: string | null }>({
  rows,
  wanted,
  children,
}: {
  rows: readonly Row[];
  wanted: string;
  children: (rows: Row[]) => VNode;
}): VNode {
  const found = rows.filter(({ reference }) =>
    (reference ?? '').toLowerCase().includes(wanted.toLowerCase()),
  );
  if (found.length === 0)
    return <p class="quiet">{wanted === '' ? 'None.' : 'None has this case number.'}</p>;
  return (
    <>
      {children(found.slice(0, MOST_SHOWN))}
      {found.length > MOST_SHOWN && (
        <p class="quiet">
          These are {MOST_SHOWN} of {found.length.toLocaleString()}. Find the others by their case number.
        </p>
      )}
    </>
  );
}

function Holds({ wanted }: { wanted: string }): VNode {
  const { api } = useSession();
  const load = useLoad(
    () =>
      Promise.all([api.holds.list({ withUsers: true }).all(), api.requests.list({ status: 'open' }).all()]),
    [],
  );
  return (
    <Section title="Legal holds">
      <p class="quiet">Nothing of these people is destroyed. Place a hold on the person's own page.</p>
      <Loaded from={load} what="the holds">
        {([holds, open]) => (
          <Matching
            rows={holds.map(({ userId = null, ref = null, ...hold }) => ({ ...hold, who: { userId, ref } }))}
            wanted={wanted}
          >
            {(rows) => (
              <Table
                label="Legal holds"
                rows={rows}
                columns={{
                  'Case number': ({ reference }) => <Stored text={reference ?? 'none'} />,
                  Person: ({ who }) =>
                    who.ref === null ? 'nothing is stored for them' : <PersonLink who={who} />,
                  Placed: ({ placedAt }) => <Time at={placedAt} to="day" />,
                  'Requests that wait': ({ who }) => {
                    const waiting = open.filter(({ ref }) => ref !== null && ref === who.ref);
                    return waiting.length === 0
                      ? 'none'
                      : waiting.map((request) => (
                          <p key={request.id}>
                            <RequestLink request={request} />, due <Due {...request} />
                          </p>
                        ));
                  },
                  Action: ({ who, ...hold }) => <LiftHold hold={hold} who={who} />,
                }}
              />
            )}
          </Matching>
        )}
      </Loaded>
    </Section>
  );
}

function Suppressions({ wanted }: { wanted: string }): VNode {
  const { api } = useSession();
  return (
    <Section title="Blocked after an erasure (suppressions)">
      <p class="quiet">
        Nothing new is stored for these people. Their ids are not kept, so each is named by its erasure.
      </p>
      <Loaded from={useLoad(() => api.suppressions.list({ limit: 500 }).all(), [])} what="the blocks">
        {(suppressions) => (
          <Matching
            rows={suppressions.toSorted((a, b) => (b.since ?? '').localeCompare(a.since ?? ''))}
            wanted={wanted}
          >
            {(rows) => (
              <Table
                label="Blocked after an erasure"
                rows={rows}
                columns={{
                  Erasure: ({ erasureId: id, reference }) =>
                    id === null ? 'not known' : <RequestLink request={{ id, reference }} />,
                  Since: ({ since }) => (since ? <Time at={since} to="day" /> : 'not known'),
                  Action: (suppression) => <Unblock {...suppression} />,
                }}
              />
            )}
          </Matching>
        )}
      </Loaded>
    </Section>
  );
}

function Unblock({ id, erasureId, reference }: Suppression): VNode {
  const { api } = useSession();
  const whom = `the person of ${referenceOf({ id: erasureId ?? id, reference })}`;
  return (
    <Confirm
      label="Allow storing"
      of={`for ${whom}`}
      question={`Store new memories again for ${whom}?`}
      act={() =>
        api.suppressions.lift(id).then(() => succeeded('New memories can be stored for this person again.'))
      }
    >
      <p>They start with an empty memory. What was erased stays erased.</p>
    </Confirm>
  );
}

function Restrictions(): VNode {
  const { api } = useSession();
  return (
    <Section title="Restricted people">
      <p class="quiet">Their memory is kept, but no agent can recall it or add to it.</p>
      <Paged
        list={() => api.people.list({ only: 'restricted', limit: 20 })}
        inputs={[]}
        what="restricted people"
        empty="None."
      >
        {(people) => (
          <Table
            label="Restricted people"
            rows={people}
            columns={{
              Person: (person) => <PersonLink who={person} />,
              Stored: recordsText,
              Action: (person) => <Restriction key={person.ref} who={person} isRestricted />,
            }}
          />
        )}
      </Paged>
    </Section>
  );
}
