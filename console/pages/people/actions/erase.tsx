import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { ErasurePreview } from '../../../../src/contract/compliance/erasures.js';
import { Confirm } from '../../../parts/confirm.js';
import { nameOf, Notice, Table } from '../../../parts/display.js';
import { Refusal } from '../../../parts/failure.js';
import { CaseInputs, caseOf, Check, Field } from '../../../parts/forms.js';
import { storeName } from '../../../parts/words.js';
import { byRef, useSession, type Who } from '../../../session.js';

/** `isAgain` is for a person whose erasure is open already. Each further request gets its own receipt. */
export function Erase({ who, isAgain }: { who: Who; isAgain: boolean }): VNode {
  const { api, kept } = useSession();
  const toType = who.userId?.trim() ?? who.ref?.slice(0, 8);
  const checked = useRef(new Set<string>());

  /** The case number outlives the person, so a warning about it stops the first press. */
  async function checkReference(reference: string | undefined): Promise<void> {
    if (reference === undefined || checked.current.has(reference)) return;
    const { warnings: [warning] = [] } = await api.erasures.preview({ ...byRef(who), reference });
    checked.current.add(reference);
    if (warning)
      throw new Refusal(`Nothing was erased yet. ${warning.message} Change it, or press again to keep it.`);
  }

  return (
    <Confirm
      label={isAgain ? 'Record another erasure request' : 'Erase'}
      answer="Erase for good"
      question={`Erase ${nameOf(who)}?`}
      isGrave
      gist={({ users, held }) => [users, held]}
      preview={() => api.erasures.preview(byRef(who))}
      isPossible={({ users }) => users > 0}
      act={async ({ values, once }) => {
        if (values('again') !== toType) throw new Refusal(`That is not "${toType}", so nothing was erased.`);
        await checkReference(values('reference'));
        const { id } = await api.erase(
          { ...byRef(who), ...caseOf(values), suppress: values('suppress') !== undefined },
          once,
        );
        Object.assign(kept, { person: undefined, forms: {} });
        location.hash = `#/requests/${id}`;
      }}
    >
      {(preview) =>
        preview.users === 0 ? (
          <Notice tone="warn">{preview.notice}</Notice>
        ) : (
          <>
            <WhatGoes {...preview} />
            <CaseInputs />
            <p class="quiet">The receipt names nobody, so the case number is what ties it to this request.</p>
            <Check name="suppress" label="Also refuse to store anything new for this person" />
            <Field name="again" label={`This cannot be undone. To go on, type ${toType}`} required />
          </>
        )
      }
    </Confirm>
  );
}

export function WhatGoes({ stores, held }: ErasurePreview): VNode {
  return (
    <>
      <Table
        label="What will go"
        rows={stores}
        columns={{
          What: ({ store }) => storeName(store),
          Items: ({ count }) =>
            count?.toLocaleString() ?? 'not known: it is down, and will be emptied when it is back',
        }}
      />
      {held > 0 && (
        <Notice tone="warn">
          A legal hold stands. All this is hidden now, and kept until the hold is lifted.
        </Notice>
      )}
    </>
  );
}
