import { decodeJwt } from 'jose';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { SignedCaseReceipt } from '../../../src/contract/compliance/cases.js';
import type { SignedReceipt } from '../../../src/contract/compliance/erasures.js';
import type { CaseKind } from '../../../src/domain/cases.js';
import { Details, Notice, Section, Stored, Table } from '../../parts/display.js';
import { download } from '../../parts/download.js';
import { Loaded, useLoad } from '../../parts/loading.js';
import { Time } from '../../parts/time.js';
import { counted, REQUEST_KINDS, storeName } from '../../parts/words.js';
import { checkSignature } from './signature.js';

/** All that it shows comes from inside the signature. `file` is what is downloaded. */
export function Receipt({
  id,
  kind,
  file,
  jws,
}: {
  id: string;
  kind: CaseKind;
  file: object;
  jws: string;
}): VNode {
  const [checks, setChecks] = useState(0);
  const save = (): void =>
    download(`memveil-receipt-${id}.json`, 'application/json', JSON.stringify(file, null, 2));
  return (
    <Section title={`Receipt: ${REQUEST_KINDS[kind].toLowerCase()}`}>
      <Loaded from={useLoad(() => checkSignature(jws, id), [jws, checks])} what="the signature's check">
        {(verdict) =>
          verdict === 'invalid' ? (
            <Notice tone="bad">
              The signature does not match this server's keys. Do not rely on this receipt, and tell your
              operator.
            </Notice>
          ) : (
            <>
              <Findings kind={kind} receipt={decodeJwt<SignedReceipt | SignedCaseReceipt>(jws)} />
              {verdict === 'valid' && <p role="status">Signature checked: it is valid, and this server's.</p>}
              {verdict === 'no keys' && (
                <Notice tone="warn">
                  Could not check the signature, because the server did not give its public keys. This says
                  nothing against the receipt.
                  <button class="unprinted" onClick={() => setChecks(checks + 1)}>
                    Check again
                  </button>
                </Notice>
              )}
              {verdict === 'no cryptography' && (
                <Notice tone="warn">
                  Could not check the signature: that takes HTTPS and a recent browser. Download the receipt,
                  and run "memveil receipt verify" on it.
                </Notice>
              )}
              <div class="row unprinted">
                <button class="primary" onClick={save}>
                  Download
                </button>
                <button onClick={() => print()}>Print</button>
              </div>
              <p class="printed signature">{jws}</p>
            </>
          )
        }
      </Loaded>
    </Section>
  );
}

function Findings({ kind, receipt }: { kind: CaseKind; receipt: SignedReceipt | SignedCaseReceipt }): VNode {
  const { id, tenant, notice, reference, requestedAt, completedAt } = receipt;
  const isErasure = 'stores' in receipt;
  return (
    <>
      {notice ? (
        <Notice tone="warn">This receipt does not show that anybody's data is gone. {notice}</Notice>
      ) : kind === 'merge' ? (
        <Notice tone="warn">
          This person's data is still stored: it was copied to the user into whom they were merged. This
          receipt shows only that the old copy is destroyed.
        </Notice>
      ) : (
        <Notice tone={isErasure && receipt.users === 0 ? 'warn' : 'good'}>
          {isErasure ? erased(receipt) : receipt.done}
        </Notice>
      )}
      <Details
        items={{
          'Case number': <Stored text={reference ?? 'none'} />,
          Requested: <Time at={requestedAt} to="second" />,
          Completed: completedAt && <Time at={completedAt} to="second" />,
          Organisation: tenant,
          'Receipt id': <code>{id}</code>,
        }}
      />
      {isErasure ? receipt.keyDestroyed && <Stores {...receipt} /> : <Counts {...receipt} />}
    </>
  );
}

function erased({ users, scope }: SignedReceipt): string {
  if (users === 0) return 'Nobody was erased.';
  const whom = `${counted(users, 'person', 'people')}${scope === 'tenant' ? ', the whole organisation' : ''}`;
  return `Erased ${whom}. The key that encrypted their data is destroyed.`;
}

function Stores({ stores, keyCheck }: SignedReceipt): VNode {
  return (
    <>
      <Table
        label="What was deleted"
        rows={stores}
        columns={{
          What: ({ store }) => storeName(store),
          Deleted: ({ deleted }) => deleted.toLocaleString(),
          Remaining: ({ remaining }) => remaining.toLocaleString(),
        }}
      />
      <details>
        <summary>How this was checked, in the receipt's technical words</summary>
        <Details
          items={{
            Key: keyCheck,
            ...Object.fromEntries(
              stores.map(({ store, adapter, check }) => [`${storeName(store)} (${adapter})`, check]),
            ),
          }}
        />
      </details>
    </>
  );
}

const COUNTS: Partial<Record<string, string>> = {
  spaces: 'people and teams',
  vectors: 'entries in the search index',
  others: 'other records',
  values: 'names and other identifiers',
};

function Counts({ counts, left = [], check, sha256 }: SignedCaseReceipt): VNode {
  const spaced = (name: string): string =>
    COUNTS[name] ?? name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return (
    <>
      {left.map((text) => (
        <Notice tone="warn">{text}</Notice>
      ))}
      <Details
        items={{
          ...Object.fromEntries(
            Object.entries(counts).map(([name, count]) => [
              `Count of ${spaced(name)}`,
              count.toLocaleString(),
            ]),
          ),
          ...(sha256 && { "The file's SHA-256": <code>{sha256}</code> }),
        }}
      />
      {check && (
        <details>
          <summary>How this was checked, in the receipt's technical words</summary>
          <p>{check}</p>
        </details>
      )}
    </>
  );
}
