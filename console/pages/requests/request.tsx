import type { VNode } from 'preact';
import type { Erasure } from '../../../src/contract/compliance/erasures.js';
import type { RequestWithReceipt } from '../../../src/contract/compliance/requests.js';
import { SECOND } from '../../../src/platform/time.js';
import { Badge, Details, Notice, Section, Stored, Table } from '../../parts/display.js';
import { Failure, hasCode } from '../../parts/failure.js';
import { Loaded, useLoad, usePolling } from '../../parts/loading.js';
import { Time, timeText } from '../../parts/time.js';
import { REQUEST_KINDS, storeName } from '../../parts/words.js';
import { useSession } from '../../session.js';
import { AuditLink } from '../audit/link.js';
import { Due, Status } from './list.js';
import { Receipt } from './receipt.js';

type Followed = RequestWithReceipt & Pick<Erasure, 'progress'>;

const POLL = { pending: SECOND, held: 5 * SECOND, completed: undefined };
const PATIENCE = { timeoutMs: 10 * SECOND };

export function Request({ id }: { id: string }): VNode {
  const { api, isOfficer } = useSession();
  async function follow(): Promise<Followed> {
    // A key for one user can read only the erasure that it asked for.
    if (!isOfficer) {
      const erasure = await api.erasures.get(id, {}, PATIENCE);
      return { ...erasure, kind: 'erasure', ref: null, receivedAt: erasure.requestedAt, overdue: false };
    }
    const request = await api.requests.get(id, {}, PATIENCE);
    const hasProgress =
      request.completedAt === null && (request.kind === 'erasure' || request.kind === 'merge');
    return hasProgress
      ? { ...request, progress: (await api.erasures.get(id, {}, PATIENCE)).progress }
      : request;
  }
  const load = useLoad(follow, [id]);
  const { data, at, error } = load;
  const isUnknown = hasCode(error, 'not_found');
  usePolling(load, isUnknown ? undefined : POLL[data?.status ?? 'pending']);

  return (
    <>
      <p class="unprinted">
        <a href="#/requests">← All requests</a>
      </p>
      {data && at && (
        <Failure
          error={error}
          note={`The last check failed, so this is how things stood at ${timeText(at, 'second')}. The page keeps checking.`}
        />
      )}
      <Loaded from={{ ...load, error: data ? undefined : error }} what="the request">
        {(request) => (
          <>
            <Case request={request} />
            {request.receipt && (
              <Receipt id={id} kind={request.kind} file={request} jws={request.receipt.jws} />
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

function Case({ request }: { request: Followed }): VNode {
  const { kind, status, notice, reference, receivedAt, ref, progress } = request;
  return (
    <div class={status === 'completed' ? 'unprinted' : undefined}>
      <Section title={REQUEST_KINDS[kind]}>
        {status === 'pending' && (
          <Notice tone="warn">
            This has not finished yet. It goes on by itself, so you can leave this page. If it stays so,
            Health says what is down.
          </Notice>
        )}
        {status === 'held' && (
          <Notice tone="warn">
            <span>
              The data is hidden now, and kept until the hold is lifted.{' '}
              <a href="#/holds">Holds and blocks</a> shows what stands in the way.
            </span>
          </Notice>
        )}
        <Details
          items={{
            'Case number': <Stored text={reference ?? 'none'} />,
            Received: <Time at={receivedAt} />,
            Due: <Due {...request} />,
            Status: <Status status={status} notice={notice} />,
            ...(progress && {
              "The person's key": progress.keyDestroyed
                ? 'destroyed, so what is left cannot be read'
                : 'not known to be destroyed yet',
            }),
          }}
        />
        {progress && (
          <Table
            label="What is left"
            rows={progress.stores}
            columns={{
              What: ({ store }) => storeName(store),
              State: ({ count }) =>
                count === null ? (
                  <Badge tone="bad">down, and will be tried again</Badge>
                ) : (
                  <Badge tone={count === 0 ? 'good' : 'plain'}>
                    {count === 0 ? 'empty' : `${count.toLocaleString()} left`}
                  </Badge>
                ),
            }}
          />
        )}
        {ref !== null && (
          <div class="row">
            <AuditLink who={{ userId: null, ref }} />
          </div>
        )}
      </Section>
    </div>
  );
}
