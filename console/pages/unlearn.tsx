import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { UnlearnRequest, Unlearnt } from '../../src/contract/unlearning.js';
import { Question } from '../parts/confirm.js';
import { Needs, Notice, Section } from '../parts/display.js';
import { Choice, Field, Form } from '../parts/forms.js';
import { succeeded } from '../parts/outcomes.js';
import { counted } from '../parts/words.js';
import { useSession } from '../session.js';

export function UnlearnPage(): VNode {
  const { may, me, kept } = useSession();
  const places = [
    ...(may('memory:write') ? [['userId', "One person's memory"] as const] : []),
    ...(may('memory:write') && !me.userBound ? [['team', "One team's memory"] as const] : []),
    ...(may('admin') && !me.userBound ? [['everywhere', "Everybody's, now and later"] as const] : []),
  ];
  const [place, setPlace] = useState<string | undefined>(places[0]?.[0]);
  const [request, setRequest] = useState<UnlearnRequest>();

  return (
    <Section title="Unlearn a value that is not personal">
      <p class="quiet">
        When a product or a place was taken for a name, agents see a token such as [PERSON_2] in its stead.
        Unlearning shows the word again, also in what is stored.
      </p>
      <Form
        label="Unlearn a value"
        onSubmit={(values, button) =>
          setRequest({
            value: values('value') ?? '',
            userId: values('userId'),
            team: values('team'),
            everywhere: place === 'everywhere' || undefined,
            undo: button === 'undo',
          })
        }
      >
        <Field
          name="value"
          label={place === 'everywhere' ? 'The value' : 'The value, or its token'}
          required
        />
        <Choice name="place" label="Where" options={places} onChange={setPlace} />
        {place === 'userId' && (
          <Field name="userId" label="User id" initial={kept.person?.userId ?? undefined} required />
        )}
        {place === 'team' && <Field name="team" label="Team" required />}
        <div class="wide row">
          <button class="primary">Stop masking</button>
          <button value="undo">Mask again</button>
        </div>
      </Form>
      {!may('admin') && <Needs scope="admin" to="unlearn a value for everybody" />}
      {request && <Decide request={request} onClose={() => setRequest(undefined)} />}
    </Section>
  );
}

const reachOf = ({ records, spaces }: Unlearnt): string =>
  `${counted(records, 'record')} of ${counted(spaces, 'person or team', 'people and teams')}`;

function Decide({ request, onClose }: { request: UnlearnRequest; onClose: () => void }): VNode {
  const { api } = useSession();
  const { value, undo, everywhere } = request;
  return (
    <Question
      question={undo ? `Mask ${value} again?` : `Stop masking ${value}?`}
      answer={undo ? 'Mask again' : 'Stop masking'}
      isGrave={!undo}
      onClose={onClose}
      preview={() => api.unlearn({ ...request, dryRun: true })}
      isPossible={({ spaces }) => everywhere ?? spaces > 0}
      act={async () => {
        const result = await api.unlearn(request);
        return succeeded(
          `The value is ${undo ? 'masked again' : 'no longer masked'}. This changed ${reachOf(result)}.`,
          result.pending.length > 0 && 'The search index has yet to catch up.',
        );
      }}
    >
      {(preview) =>
        preview.spaces === 0 && !everywhere ? (
          <p>This would change nothing: the value is {undo ? 'masked' : 'unmasked'} there already.</p>
        ) : (
          <>
            <p>
              This changes {reachOf(preview)}.{everywhere && ' It also applies to all that is written later.'}
            </p>
            {!undo && (
              <Notice tone="warn">
                Agents and their models will see the value itself. You can mask it again, but that does not
                take back what they saw.
              </Notice>
            )}
          </>
        )
      }
    </Question>
  );
}
