import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Needs, Section, Table } from '../../parts/display.js';
import { Field, Form, valuesOf } from '../../parts/forms.js';
import { Paged } from '../../parts/paged.js';
import { Time } from '../../parts/time.js';
import { recordsText } from '../../parts/words.js';
import { useSession } from '../../session.js';
import { PersonLink, Standing } from './link.js';
import { ExactMatches, Matches } from './matches.js';
import { Person } from './person.js';

export function PeoplePage({ detail }: { detail: string | undefined }): VNode {
  const { kept, isOfficer } = useSession();
  const who = kept.people.find((_, position) => detail === `${kept.visit}-${position}`);
  if (who) return <Person who={(kept.person = who)} />;
  return (
    <>
      <Search />
      {isOfficer && <Everyone />}
    </>
  );
}

function Search(): VNode {
  const { kept, isOfficer } = useSession();
  const [{ value, count }, setAsked] = useState({
    value: valuesOf(kept.forms['people'])('value', { asTyped: true }),
    count: 0,
  });
  const Found = isOfficer ? Matches : ExactMatches;
  return (
    <Section title="Find a person">
      <Form
        label="Find a person"
        keep="people"
        onSubmit={(values) => setAsked({ value: values('value', { asTyped: true }), count: count + 1 })}
      >
        <div class="grow">
          <Field
            name="value"
            label={isOfficer ? 'E-mail address, phone number, name or user id' : 'User id'}
            required
          />
        </div>
        <button class="primary">Find</button>
      </Form>
      {value?.trim() && <Found key={count} value={value} />}
      {!isOfficer && <Needs scope="erase" to="find people by their e-mail address, phone number or name" />}
    </Section>
  );
}

function Everyone(): VNode {
  const { api } = useSession();
  return (
    <Section title="Everyone">
      <Paged
        list={() => api.people.list({ limit: 20 })}
        inputs={[]}
        what="people"
        empty="Nobody is stored yet."
      >
        {(people) => (
          <Table
            label="Everyone"
            rows={people}
            columns={{
              Person: (person) => <PersonLink who={person} />,
              Stored: recordsText,
              'Last active': ({ lastActiveAt }) => (lastActiveAt ? <Time at={lastActiveAt} /> : 'not known'),
              Standing: (person) => <Standing {...person} />,
            }}
          />
        )}
      </Paged>
    </Section>
  );
}
