import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Section, Stored, Table } from '../../parts/display.js';
import { Field, Form, UserIdForm, type Values } from '../../parts/forms.js';
import { Failure, Loaded, useAction, useLoad } from '../../parts/requests.js';
import { useSession } from '../../session.js';
import type { PageProps } from '../../shell.js';
import { storeName } from './stores.js';

export function NewErasure({ userId, setUserId }: Omit<PageProps, 'detail'>): VNode {
  const [previews, setPreviews] = useState(0);
  return (
    <Section title="Erase a person">
      <UserIdForm
        label="Preview an erasure"
        action="Preview"
        initial={userId}
        onSubmit={(id) => {
          setUserId(id);
          setPreviews(previews + 1);
        }}
      />
      {previews === 0 ? (
        <p class="quiet">The preview shows what would go, and changes nothing.</p>
      ) : (
        <Preview key={previews} userId={userId} onErased={() => setUserId('')} />
      )}
    </Section>
  );
}

function Preview({ userId, onErased }: { userId: string; onErased: () => void }): VNode {
  const { api } = useSession();
  const preview = useLoad(() => api.erasures.preview({ userId }), []);
  const action = useAction();
  const [isMistyped, setMistyped] = useState(false);

  function confirm(values: Values): void {
    setMistyped(values('again') !== userId);
    if (values('again') !== userId) return;
    action.run(async () => {
      const { id } = await api.erase({
        userId,
        reference: values('reference'),
        suppress: values('suppress') !== undefined,
      });
      location.hash = `#/erasures/${id}`;
      onErased();
    });
  }

  return (
    <Loaded from={preview} what="the preview">
      {({ users, held, stores }) => (
        <>
          <h3>
            What will go for <Stored text={userId} />
          </h3>
          {users === 0 ? (
            <p class="notice warn">
              Nothing is held under this id. Check its spelling and letter case. If it is right, erasing gives
              you a signed receipt that says so.
            </p>
          ) : (
            <Table
              label="What will go"
              rows={stores}
              columns={{
                Store: storeName,
                Items: ({ count }) =>
                  count?.toLocaleString() ?? 'unknown: it is down, and will be emptied when it is back',
              }}
            />
          )}
          {held > 0 && (
            <p class="notice warn">
              A legal hold stands. The memory is hidden at once, and destroyed when the hold is lifted.
            </p>
          )}
          <Form label="Confirm the erasure" onSubmit={confirm}>
            <Field name="reference" label="Your case number, for the receipt" />
            <Field name="again" label="Type the user id again" required />
            <label class="check wide">
              <input type="checkbox" name="suppress" /> Also refuse to store anything new for this person
            </label>
            <p class="quiet wide">
              The receipt names nobody, so the case number is what ties it to this request. An erasure cannot
              be undone.
            </p>
            <button class="grave" aria-busy={action.isBusy}>
              {action.isBusy ? 'Erasing…' : 'Erase for good'}
            </button>
          </Form>
          {isMistyped && (
            <p class="notice bad" role="alert">
              That is not the id in the preview, so nothing was erased. Type it exactly.
            </p>
          )}
          <Failure error={action.error} />
        </>
      )}
    </Loaded>
  );
}
