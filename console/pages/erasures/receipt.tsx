import { compactVerify, createLocalJWKSet, decodeJwt, type JSONWebKeySet } from 'jose';
import type { VNode } from 'preact';
import type { Erasure, SignedReceipt } from '../../../src/contract/compliance/erasures.js';
import { counted, Details, Section, Stored, Table, Time } from '../../parts/display.js';
import { download } from '../../parts/download.js';
import { Loaded, useLoad } from '../../parts/requests.js';
import { readOpen } from '../../session.js';
import { storeName } from './stores.js';

type Verdict = { isValid: true; keyId: string } | { isValid: false } | { isValid: undefined };

async function check(jws: string, id: string): Promise<Verdict> {
  const keys = await readOpen<JSONWebKeySet>('.well-known/jwks.json');
  // A page that is served without TLS has no cryptography, and an older browser lacks this algorithm.
  try {
    await crypto.subtle.generateKey('Ed25519', false, ['sign']);
  } catch {
    return { isValid: undefined };
  }
  try {
    const {
      protectedHeader: { typ, kid = '' },
    } = await compactVerify(jws, createLocalJWKSet(keys), { algorithms: ['EdDSA'] });
    return typ === 'memveil-receipt+jws' && decodeJwt(jws)['id'] === id
      ? { isValid: true, keyId: kid }
      : { isValid: false };
  } catch {
    return { isValid: false };
  }
}

/** All that it shows comes from inside the signature. */
export function SignedReceiptView({ erasure, jws }: { erasure: Erasure; jws: string }): VNode {
  const verdict = useLoad(() => check(jws, erasure.id), [jws]);
  return (
    <Section title="Receipt of erasure">
      <Loaded from={verdict} what="the signature's check">
        {(outcome) =>
          outcome.isValid === false ? (
            <p class="notice bad" role="alert">
              The signature does not match this server's keys. Do not rely on this receipt, and tell your
              operator.
            </p>
          ) : (
            <>
              <p class={`notice ${outcome.isValid ? 'good' : 'warn'}`} role="status">
                {outcome.isValid
                  ? `Signature checked: it is valid, by this server's key ${outcome.keyId}.`
                  : 'This browser cannot check the signature: that takes HTTPS and a recent browser. Download the receipt, and run "memveil receipt verify" on it.'}
              </p>
              <Findings receipt={decodeJwt<SignedReceipt>(jws)} />
              <div class="row unprinted">
                <button
                  class="primary"
                  onClick={() =>
                    download(`memveil-receipt-${erasure.id}.json`, 'application/json', [
                      JSON.stringify(erasure, null, 2),
                    ])
                  }
                >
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

function Findings({ receipt }: { receipt: SignedReceipt }): VNode {
  const { id, tenant, scope, reference, requestedAt, completedAt, users, keyDestroyed, keyCheck, stores } =
    receipt;
  return (
    <>
      <Details
        items={{
          Reference: <Stored text={reference ?? 'none'} />,
          Erased:
            users === 0
              ? 'nobody: nothing was held'
              : `${counted(users, 'person', 'people')}${scope === 'tenant' ? ', the whole tenant' : ''}`,
          Requested: <Time at={requestedAt} to="second" />,
          Completed: completedAt && <Time at={completedAt} to="second" />,
          Key: `${keyDestroyed ? 'Destroyed. ' : ''}${keyCheck}`,
          Tenant: tenant,
          Id: <code>{id}</code>,
        }}
      />
      <Table
        label="Each store"
        rows={stores}
        columns={{
          Store: storeName,
          Deleted: ({ deleted }) => deleted.toLocaleString(),
          Remaining: ({ remaining }) => remaining.toLocaleString(),
          'How it was checked': (store) => <span class="quiet">{store.check}</span>,
        }}
      />
    </>
  );
}
