import type { VNode } from 'preact';
import type { PrivacyRequest } from '../../../src/contract/compliance/requests.js';
import { Badge, Stored, Table } from '../../parts/display.js';
import { ageOf, Time } from '../../parts/time.js';
import { REQUEST_KINDS } from '../../parts/words.js';

const STATUSES = { completed: 'completed', pending: 'under way', held: 'waiting for a hold' };

export function referenceOf({ id, reference }: Pick<PrivacyRequest, 'id' | 'reference'>): string {
  return reference ?? `No case number (${id.slice(0, 8)})`;
}

export function RequestLink({ request }: { request: Pick<PrivacyRequest, 'id' | 'reference'> }): VNode {
  return (
    <a href={`#/requests/${request.id}`}>
      <Stored text={referenceOf(request)} />
    </a>
  );
}

/** A request that matched nobody did nothing, so it is never shown as plainly completed. */
export function Status({ status, notice }: Pick<PrivacyRequest, 'status' | 'notice'>): VNode {
  if (notice) return <Badge tone="warn">matched nobody</Badge>;
  return <Badge tone={status === 'completed' ? 'good' : 'warn'}>{STATUSES[status]}</Badge>;
}

export function Due({ dueAt, overdue, completedAt }: PrivacyRequest): VNode {
  return (
    <>
      <Time at={dueAt} to="day" />{' '}
      {overdue && <Badge tone="bad">{completedAt ? 'completed late' : `overdue by ${ageOf(dueAt)}`}</Badge>}
    </>
  );
}

export function RequestTable({
  label,
  requests,
}: {
  label: string;
  requests: readonly PrivacyRequest[];
}): VNode {
  return (
    <Table
      label={label}
      rows={requests}
      columns={{
        'Case number': (request) => <RequestLink request={request} />,
        Kind: ({ kind }) => REQUEST_KINDS[kind],
        Received: ({ receivedAt }) => <Time at={receivedAt} to="day" />,
        Due: (request) => <Due {...request} />,
        Status: ({ status, notice }) => <Status status={status} notice={notice} />,
      }}
    />
  );
}
