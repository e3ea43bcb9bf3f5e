import type { VNode } from 'preact';
import type { Erasure } from '../../../src/contract/compliance/erasures.js';
import { SECOND } from '../../../src/platform/time.js';
import { ageOf, Badge, Details, Section, Stored, Table, Time } from '../../parts/display.js';
import { Loaded, useLoad, usePolling } from '../../parts/requests.js';
import { useSession } from '../../session.js';
import { SignedReceiptView } from './receipt.js';
import { storeName } from './stores.js';

const WAITING = {
  pending:
    'No agent can read this memory any more. A store has yet to finish, which it does by itself. You can leave this page, and find the request in the list.',
  held: 'No agent can read this memory any more. It is destroyed when the legal hold is lifted, on the Person page.',
};

export function StatusBadge({ status }: Pick<Erasure, 'status'>): VNode {
  return (
    <Badge tone={status === 'completed' ? 'good' : 'warn'}>
      {status === 'held' ? 'under a legal hold' : status}
    </Badge>
  );
}

export function Progress({ id }: { id: string }): VNode {
  const { api } = useSession();
  const load = useLoad(() => api.erasures.get(id), [id]);
  const status = load.data?.status;
  usePolling(load, status === 'pending' ? SECOND : status === 'held' ? 10 * SECOND : undefined);
  return (
    <>
      <p class="unprinted">
        <a href="#/erasures">← All requests</a>
      </p>
      <Loaded from={load} what="the request">
        {(erasure) =>
          erasure.receipt ? (
            <SignedReceiptView erasure={erasure} jws={erasure.receipt.jws} />
          ) : (
            <Open {...erasure} />
          )
        }
      </Loaded>
    </>
  );
}

function Open({ status, reference, requestedAt, progress }: Erasure): VNode {
  return (
    <Section title="Erasure under way">
      <p class="notice warn" role="status">
        {WAITING[status === 'held' ? status : 'pending']}
      </p>
      <Details
        items={{
          Reference: <Stored text={reference ?? 'none'} />,
          Requested: <Time at={requestedAt} />,
          'Open for': ageOf(requestedAt),
          Status: <StatusBadge status={status} />,
          ...(progress && {
            "The person's key": progress.keyDestroyed
              ? 'destroyed, so what is left cannot be read'
              : 'not yet destroyed',
          }),
        }}
      />
      {progress && (
        <Table
          label="Each store"
          rows={progress.stores}
          columns={{
            Store: storeName,
            State: ({ count }) =>
              count === 0 ? (
                <Badge tone="good">empty</Badge>
              ) : count === null ? (
                <Badge tone="bad">down, and will be tried again</Badge>
              ) : (
                <Badge>{count.toLocaleString()} left</Badge>
              ),
          }}
        />
      )}
    </Section>
  );
}
