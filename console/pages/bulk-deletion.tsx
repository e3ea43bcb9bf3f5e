/** Deletions that reach every user and team. Each is previewed by a dry run. */
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Memveil } from '../../src/client/memveil.js';
import type { CallOptions } from '../../src/client/transport.js';
import type { Deletion, DeletionRequest, RetentionRequest } from '../../src/contract/compliance/deletions.js';
import type { SearchReply } from '../../src/contract/compliance/people.js';
import { SECOND } from '../../src/platform/time.js';
import { Question } from '../parts/confirm.js';
import { Notice, Section } from '../parts/display.js';
import { Refusal } from '../parts/failure.js';
import { CaseInputs, caseOf, Field, Form, startOf, type Values } from '../parts/forms.js';
import { timeText } from '../parts/time.js';
import { counted, recordsText } from '../parts/words.js';
import { useSession } from '../session.js';
import { MatchList, search } from './people/matches.js';

interface Order {
  question: string;
  send: (fields: RetentionRequest, options?: CallOptions) => Promise<Deletion>;
  /** For a deletion by value, whose holders are listed. */
  value?: string;
}

export function BulkDeletionPage(): VNode {
  const { api } = useSession();
  const everywhere =
    (selection: DeletionRequest): Order['send'] =>
    (fields, options) =>
      api.forget({ everywhere: true, ...selection, ...fields }, options);

  function byValue(values: Values): Order {
    const value = values('value') ?? '';
    return { question: `Forget ${value} everywhere?`, send: everywhere({ value }), value };
  }
  function byDate(values: Values): Order {
    const [after, before] = [startOf(values('from')), startOf(values('to'), 1)];
    const period = [
      after && `from ${timeText(after, 'second')}`,
      before && `until ${timeText(new Date(Date.parse(before) - SECOND).toISOString(), 'second')}`,
    ];
    return {
      question: `Delete everybody's records ${period.filter(Boolean).join(' ')}?`,
      send: everywhere({ after, before }),
    };
  }
  const byRetention = (): Order => ({
    question: 'Apply the present retention periods?',
    send: api.deletions.applyRetention,
  });

  return (
    <>
      <Offer title="Forget a value everywhere" orderOf={byValue}>
        <p class="wide quiet">
          Deletes every record in which this value was recognised as personal, whoever's memory it is in. It
          does not find ordinary words, such as a town.
        </p>
        <div class="grow">
          <Field name="value" label="E-mail address, phone number, name or other value" required />
        </div>
      </Offer>
      <Offer title="Delete by date" orderOf={byDate}>
        <p class="wide quiet">Deletes everybody's records of these days, the first and last included.</p>
        <Field name="from" label="First day, if not from the start" type="date" />
        <Field name="to" label="Last day" type="date" required />
      </Offer>
      <Offer title="Apply a shorter retention" orderOf={byRetention}>
        <p class="wide quiet">
          A period that was shortened in the policy applies only to new records. This applies it to those that
          are stored.
        </p>
      </Offer>
    </>
  );
}

function Offer({
  title,
  orderOf,
  children,
}: {
  title: string;
  orderOf: (values: Values) => Order;
  children: ComponentChildren;
}): VNode {
  const [order, setOrder] = useState<Order>();
  return (
    <Section title={title}>
      <Form label={title} onSubmit={(values) => setOrder(orderOf(values))}>
        {children}
        <button class="primary">Preview</button>
      </Form>
      {order && <Decide {...order} onClose={() => setOrder(undefined)} />}
    </Section>
  );
}

/** The dry run over a large tenant goes on in the background, and its counts are partial until it ends. */
async function finished(api: Memveil, dryRun: Deletion): Promise<Deletion> {
  if (dryRun.status === 'preview' || dryRun.id === undefined) return dryRun;
  await new Promise((resolve) => setTimeout(resolve, SECOND));
  return finished(api, { ...dryRun, ...(await api.deletions.get(dryRun.id)) });
}

function Decide({ question, send, value, onClose }: Order & { onClose: () => void }): VNode {
  const { api } = useSession();
  const preview = async () => ({
    dryRun: await finished(api, await send({ dryRun: true })),
    holders: value === undefined ? undefined : await search(api, value),
  });
  return (
    <Question
      question={question}
      answer="Delete for good"
      isGrave
      onClose={onClose}
      preview={preview}
      gist={value === undefined ? undefined : ({ dryRun }) => [dryRun.spaces, dryRun.waiting]}
      isPossible={({ dryRun }) => Boolean(dryRun.spaces)}
      act={async ({ values, once }) => {
        if (values('again')?.toLowerCase() !== 'delete')
          throw new Refusal('That is not "delete", so nothing was deleted.');
        const { id } = await send(caseOf(values), once);
        location.hash = `#/requests/${id}`;
      }}
    >
      {({ dryRun: { notice, spaces = 0, waiting = 0, shortened, warnings = [], ...counts }, holders }) => (
        <>
          {spaces === 0 ? (
            <Notice tone="warn">{notice ?? 'This would change nothing.'}</Notice>
          ) : (
            <p>
              This deletes {recordsText(counts)}, of {counted(spaces, 'person or team', 'people and teams')}.{' '}
              {shortened !== undefined &&
                `${counted(shortened, 'record')} will expire earlier than now planned.`}
            </p>
          )}
          {waiting > 0 && (
            <Notice tone="warn">
              {counted(waiting, 'of them is', 'of them are')} under a hold
              {value === undefined && ' or restricted'}. The receipt waits until that is lifted.
            </Notice>
          )}
          {warnings.map(({ code, message }) => (
            <Notice key={code} tone="warn">
              {message}
            </Notice>
          ))}
          {holders && <Holders holders={holders} />}
          {spaces > 0 && (
            <>
              <CaseInputs />
              <Field name="again" label="This cannot be undone. To go on, type delete" required />
            </>
          )}
        </>
      )}
    </Question>
  );
}

function Holders({ holders }: { holders: SearchReply }): VNode {
  const only = (match: string): SearchReply => ({
    ...holders,
    notice: undefined,
    items: holders.items.filter((person) => person.match === match),
    teams: holders.teams.filter((team) => team.match === match),
  });
  const [exact, similar] = [only('exact'), only('partial')];
  return (
    <>
      <MatchList reply={exact} unlinked />
      {exact.items.some(({ restricted }) => restricted) && (
        <Notice tone="warn">A restriction does not keep these records. Only a legal hold does.</Notice>
      )}
      {similar.items.length + similar.teams.length > 0 && (
        <>
          <h3>Not deleted, because their value is only similar</h3>
          <MatchList reply={{ ...similar, nextCursor: null }} label="People with a similar value" unlinked />
        </>
      )}
    </>
  );
}
