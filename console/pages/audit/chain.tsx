import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ChainState } from '../../../src/contract/compliance/audit.js';
import { MINUTE, SECOND } from '../../../src/platform/time.js';
import { Notice, Section } from '../../parts/display.js';
import { Failure, useAction } from '../../parts/failure.js';
import { useLoad, usePolling } from '../../parts/loading.js';
import { ageOf, timeText } from '../../parts/time.js';
import { counted } from '../../parts/words.js';
import { useSession } from '../../session.js';

type Check = ChainState & { at: string };

export function Chain(): VNode {
  const { api } = useSession();
  const [check, setCheck] = useState<Check>();
  const { run, isBusy, error } = useAction();
  async function verify(): Promise<void> {
    setCheck(undefined);
    setCheck({ ...(await api.audit.verify({}, { timeoutMs: 10 * MINUTE })), at: new Date().toISOString() });
  }

  return (
    <Section title="Has the trail been changed?">
      <div class="row">
        <button aria-busy={isBusy} onClick={() => run(verify)}>
          {isBusy ? 'Checking…' : 'Check the chain'}
        </button>
      </div>
      {!check ? (
        <p class="quiet">
          Each entry is chained to the one before it, so a change shows. Checking reads them all, which takes
          a while on a long trail.
        </p>
      ) : check.fault === null ? (
        <Whole {...check} />
      ) : (
        <Notice tone="bad">
          The chain is broken at entry {check.brokenAt}: {check.fault}. Tell your operator, and keep the
          backups from before it.
        </Notice>
      )}
      <Failure error={error} />
    </Section>
  );
}

/** A check speaks only for its moment. It is out of date once the trail has grown, or after a minute. */
function Whole({ verified, agedOut, head, at }: Check): VNode {
  const { api } = useSession();
  const last = useLoad(
    () => api.audit.list({ order: 'newest', limit: 1 }, { timeoutMs: 4 * SECOND }).page(),
    [],
  );
  usePolling(last, 3 * SECOND);
  const [newest] = last.data?.items ?? [];
  const added = newest ? newest.seq - agedOut - verified : 0;
  const checked = `${counted(verified, 'entry', 'entries')} checked at ${timeText(at, 'second')}`;
  const isUpToDate =
    last.error === undefined && (newest?.hash ?? head) === head && Date.now() - Date.parse(at) < MINUTE;

  if (isUpToDate)
    return (
      <Notice tone="good">
        The chain is whole: {checked}
        {agedOut > 0 && `, after ${agedOut.toLocaleString()} that have aged out`}.
      </Notice>
    );
  return (
    <Notice tone="warn">
      This check is out of date. It is {ageOf(at)} old
      {added > 0 && `, and ${counted(added, 'entry has', 'entries have')} been added since`}. No fault was
      found in the {checked}. Check again.
    </Notice>
  );
}
