import type { VNode } from 'preact';
import type { Erasure } from '../../../src/contract/compliance/erasures.js';
import { ageOf, Section, Stored, Table, Time } from '../../parts/display.js';
import { Paged } from '../../parts/paged.js';
import { useSession } from '../../session.js';
import type { PageProps } from '../../shell.js';
import { NewErasure } from './new.js';
import { Progress, StatusBadge } from './progress.js';

export function ErasuresPage({ userId, setUserId, detail }: PageProps): VNode {
  const { me } = useSession();
  if (detail) return <Progress key={detail} id={detail} />;
  return (
    <>
      <NewErasure userId={userId} setUserId={setUserId} />
      {!me.userBound && (
        <>
          <Requests
            status="open"
            title="Open requests, oldest first"
            empty="No request is open. A new one begins above."
          />
          <Requests
            status="completed"
            title="Completed requests"
            empty="None yet. Each receipt will be kept here."
          />
        </>
      )}
    </>
  );
}

function Requests({
  status,
  title,
  empty,
}: {
  status: 'open' | 'completed';
  title: string;
  empty: string;
}): VNode {
  const { api } = useSession();
  const link = ({ id, reference }: Erasure): VNode => (
    <a href={`#/erasures/${id}`}>
      <Stored text={reference ?? `No reference (${id.slice(0, 8)})`} />
    </a>
  );
  return (
    <Section title={title}>
      <Paged
        list={() => api.erasures.list({ status, limit: 20 })}
        inputs={[status]}
        what={`${status} requests`}
        empty={empty}
      >
        {(rows) => (
          <Table
            label={title}
            rows={rows}
            columns={{
              Reference: link,
              Requested: ({ requestedAt }) => <Time at={requestedAt} />,
              'Open for': status === 'open' && (({ requestedAt }) => ageOf(requestedAt)),
              Completed:
                status === 'completed' && (({ completedAt }) => completedAt && <Time at={completedAt} />),
              Status: (erasure) => <StatusBadge {...erasure} />,
            }}
          />
        )}
      </Paged>
    </Section>
  );
}
