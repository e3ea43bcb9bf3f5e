import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { UnlearnRequest, Unlearnt } from '../../src/contract/unlearning.js';
import { Question } from '../parts/confirm.js';
import { nameOf, Needs, Notice, Section, Stored } from '../parts/display.js';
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
            userId: values('userId', { asTyped: true }),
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
  const { api, may } = useSession();
  const { value, undo, everywhere, userId, team } = request;
  const isToken = /^\[[A-Z_]+_[\d.]+\]$/.test(value);
  const preview = async () => ({
    ...(await api.unlearn({ ...request, dryRun: true })),
    real: isToken && may('pii:reveal') ? (await api.unmask({ userId, team, text: value })).text : undefined,
  });
  return (
    <Question
      question={undo ? `Mask ${value} again?` : `Stop masking ${value}?`}
      answer={undo ? 'Mask again' : 'Stop masking'}
      isGrave={!undo}
      onClose={onClose}
      preview={preview}
      gist={({ spaces, real }) => [spaces, real]}
      isPossible={({ spaces }) => everywhere ?? spaces > 0}
      act={async () => {
        const result = await api.unlearn(request);
        return succeeded(
          `The value is ${undo ? 'masked again' : 'no longer masked'}. This changed ${reachOf(result)}.`,
          result.pending.length > 0 && 'The search index has yet to catch up.',
        );
      }}
    >
      {({ real, ...reach }) =>
        reach.spaces === 0 && !everywhere ? (
          <p>This would change nothing: the value is {undo ? 'masked' : 'unmasked'} there already.</p>
        ) : (
          <>
            <p>
              This changes {reachOf(reach)}
              {userId !== undefined && (
                <>
                  : <Stored text={nameOf({ userId, ref: null })} />
                </>
              )}
              {team !== undefined && `: the team ${team}`}.
              {everywhere && ' It also applies to all that is written later.'}
            </p>
            {real !== undefined && (
              <p>
                The token stands for <Stored text={real} />.
              </p>
            )}
            {isToken && real === undefined && <Needs scope="pii:reveal" to="see what the token stands for" />}
            {!undo && /^\[(?!(?:TEAM_)?PERSON_)|@|\d{4}/.test(value) && (
              <Notice tone="bad">
                This is not a name that was mistaken. An address or a number is nearly always personal.
              </Notice>
            )}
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
