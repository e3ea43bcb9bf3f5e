import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Confirm, Question } from '../../../parts/confirm.js';
import { nameOf, Notice } from '../../../parts/display.js';
import { Refusal } from '../../../parts/failure.js';
import { CaseInputs, caseOf, Field } from '../../../parts/forms.js';
import { counted } from '../../../parts/words.js';
import { byRef, useSession, type Who } from '../../../session.js';
import { WhatGoes } from './erase.js';

/** Asks for the other user first, so that the second question can show both sides. */
export function Merge({ who }: { who: Who }): VNode {
  const { api, kept } = useSession();
  const [into, setInto] = useState<string>();
  return (
    <>
      <Confirm
        label="Merge"
        answer="Preview"
        question={`Merge ${nameOf(who)} into another user`}
        act={async ({ values }) => {
          if (values('into') === who.userId) throw new Refusal('That is this same person. Give another id.');
          setInto(values('into'));
        }}
      >
        <p>Use this when a guest turns out to be a user whom you know.</p>
        <Field name="into" label="The id of the user who stays" required />
      </Confirm>
      {into !== undefined && (
        <Question
          question={`Merge ${nameOf(who)} into ${into}?`}
          answer="Merge for good"
          isGrave
          onClose={() => setInto(undefined)}
          preview={() =>
            Promise.all([api.erasures.preview(byRef(who)), api.erasures.preview({ userId: into })])
          }
          gist={(sides) => sides.map(({ users, held }) => [users, held])}
          act={async ({ values, once }) => {
            const { erasure } = await api.people.merge(
              { from: who.ref ?? who.userId ?? '', into, ...caseOf(values) },
              once,
            );
            kept.person = undefined;
            location.hash = `#/requests/${erasure.id}`;
          }}
        >
          {([from, to]) => (
            <>
              {to.users === 0 ? (
                <Notice tone="warn">
                  No user has exactly the id {into}, so the merge would make a new user.
                </Notice>
              ) : (
                <p>
                  {into} has{' '}
                  {counted(to.stores.find(({ store }) => store === 'vault')?.count ?? 0, 'identifier')}{' '}
                  stored. None of their records is deleted, but where both state a fact, such as their name,
                  the later one becomes current.
                </p>
              )}
              <p>
                This is copied to {into}, whose agents can then recall it. Then {nameOf(who)} is erased. It
                cannot be undone.
              </p>
              <WhatGoes {...from} />
              <CaseInputs />
            </>
          )}
        </Question>
      )}
    </>
  );
}
