import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AuditFilter } from '../../../src/contract/compliance/audit.js';
import { AUDIT_ACTIONS } from '../../../src/domain/audit-actions.js';
import { Section } from '../../parts/display.js';
import { downloadLines, gather } from '../../parts/download.js';
import { Failure, useAction } from '../../parts/failure.js';
import { Choice, Field, Form, startOf, valuesOf, type Values } from '../../parts/forms.js';
import { succeeded, useOutcomes, warned } from '../../parts/outcomes.js';
import { Paged } from '../../parts/paged.js';
import { ACTIONS, counted } from '../../parts/words.js';
import { useSession } from '../../session.js';
import { Chain } from './chain.js';
import { Entries } from './entries.js';
import { DISCLOSURES } from './link.js';

const READS = [DISCLOSURES, 'recall', ...AUDIT_ACTIONS.filter((action) => action.endsWith('.read'))].join();

const CHOICES = [
  ['', 'Anything'],
  [DISCLOSURES, 'Saw real values, or exported'],
  [READS, 'Read anything, masked or not'],
  ...Object.entries(ACTIONS).toSorted(([, a], [, b]) => a.localeCompare(b)),
] as const;

function filterOf(values: Values): AuditFilter {
  return {
    userId: values('userId'),
    space: values('userId') === undefined ? values('space') : undefined,
    agent: values('agent'),
    actions: values('actions'),
    traceId: values('traceId'),
    after: startOf(values('from')),
    before: startOf(values('to'), 1),
  };
}

export function AuditPage(): VNode {
  const { api, me, kept } = useSession();
  const [{ filter, count }, setAsked] = useState({
    filter: filterOf(valuesOf(kept.forms['audit'])),
    count: 0,
  });
  const [saving, { report }] = [useAction(), useOutcomes()];

  async function save(wanted: AuditFilter): Promise<void> {
    const entries = await gather(api.audit.export(wanted));
    if (entries.length === 0) return report(warned('No entry matches the filter, so no file was saved.'));
    report(
      succeeded(
        `Saved ${downloadLines(['audit'], entries)}, with the ${counted(entries.length, 'entry', 'entries')} that the filter gives.`,
      ),
    );
  }

  /** Both buttons apply what is typed, so that the file and the table cannot differ. */
  function submit(values: Values, button: string | undefined): void {
    setAsked({ filter: filterOf(values), count: count + 1 });
    if (button === 'download') saving.run(() => save(filterOf(values)));
  }

  return (
    <>
      <Section title="The trail, newest first">
        <Form label="Filter the trail" keep="audit" onSubmit={submit}>
          <Field name="userId" label="User id" />
          <Field name="space" label="Without an id: their ref, also once erased" />
          <Choice name="actions" label="What" options={CHOICES} />
          <Field name="agent" label="Who (agent)" />
          <Field name="from" label="From" type="date" />
          <Field name="to" label="To" type="date" />
          <Field name="traceId" label="Trace id" />
          <button class="primary">Filter</button>
          <button value="download" aria-busy={saving.isBusy}>
            Download
          </button>
        </Form>
        <Failure error={saving.error} />
        <Paged
          list={() => api.audit.list({ ...filter, order: 'newest', limit: 25 })}
          inputs={[count]}
          what="entries"
          empty={
            filter.userId === undefined ? (
              'No entry matches.'
            ) : (
              <>
                No entry matches, which may only mean that no user has exactly this id. Open the trail from
                the person's page under <a href="#/people">People</a>, or from their erasure under{' '}
                <a href="#/requests">Requests</a>.
              </>
            )
          }
        >
          {(entries) => <Entries entries={entries} />}
        </Paged>
      </Section>
      {!me.userBound && <Chain />}
    </>
  );
}
