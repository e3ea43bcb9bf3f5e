import type { VNode } from 'preact';
import type { Memveil } from '../../../src/client/memveil.js';
import type { Hold } from '../../../src/contract/compliance/holds.js';
import { idsOf } from '../../../src/platform/lists.js';
import { Confirm } from '../../parts/confirm.js';
import { nameOf, Notice, Section, Stored, Table } from '../../parts/display.js';
import { ifCode } from '../../parts/failure.js';
import { Field } from '../../parts/forms.js';
import { Loaded, useLoad } from '../../parts/loading.js';
import { succeeded, warned } from '../../parts/outcomes.js';
import { Time } from '../../parts/time.js';
import { counted } from '../../parts/words.js';
import { byRef, useSession, type Who } from '../../session.js';
import { referenceOf } from '../requests/list.js';

/** A ref ends with its user's erasure, and no hold is left then. */
function holdsOn(api: Memveil, who: Who): Promise<Hold[]> {
  return api.holds
    .list(byRef(who))
    .all()
    .catch(ifCode(['not_found'], []));
}

export function PersonHolds({ who }: { who: Who }): VNode {
  const { api, isOfficer } = useSession();
  return (
    <Section title="Legal holds">
      <Loaded from={useLoad(() => holdsOn(api, who), [who])} what="the holds">
        {(holds) =>
          holds.length === 0 ? (
            <p class="quiet">
              None. Place one if this person's data must be kept for a legal matter, whatever is deleted
              meanwhile.
            </p>
          ) : (
            <Table
              label="Legal holds"
              rows={holds}
              columns={{
                'Case number': ({ reference }) => <Stored text={reference ?? 'none'} />,
                Placed: ({ placedAt }) => <Time at={placedAt} />,
                Action: isOfficer && ((hold) => <LiftHold hold={hold} who={who} />),
              }}
            />
          )
        }
      </Loaded>
      {isOfficer && (
        <div class="row">
          <Confirm
            label="Place a hold"
            question={`Place a legal hold on ${nameOf(who)}?`}
            act={async ({ values }) => {
              const { warnings } = await api.holds.place({ ...byRef(who), reference: values('reference') });
              return (warnings ? warned : succeeded)(
                'The hold stands.',
                ...(warnings ?? []).map(({ message }) => message),
              );
            }}
          >
            <p>
              Nothing of this person is destroyed until it is lifted. What expires or is deleted is still
              hidden from agents.
            </p>
            <Field name="reference" label="Your case number" placeholder="nothing personal" />
          </Confirm>
        </div>
      )}
    </Section>
  );
}

const takesAll = ({ kind }: { kind: string }): boolean => kind === 'erasure' || kind === 'merge';

export function LiftHold({ hold, who }: { hold: Hold; who: Who }): VNode {
  const { api, may } = useSession();
  const isKnown = (who.ref ?? who.userId) !== null;
  async function preview() {
    const open = await api.requests.list({ status: 'open' }).all();
    return {
      others: isKnown ? (await holdsOn(api, who)).filter(({ id }) => id !== hold.id).length : 0,
      waiting: open.filter(({ ref, status }) => status === 'held' && (ref === null || ref === who.ref)),
      kept: isKnown && may('memory:read') ? (await api.inventory(byRef(who))).records?.kept : undefined,
    };
  }

  return (
    <Confirm
      label="Lift"
      of={`the hold ${hold.reference ?? ''}`.trim()}
      question={`Lift this hold on ${nameOf(who)}?`}
      isGrave
      preview={preview}
      gist={({ others, waiting }) => [others, idsOf(waiting)]}
      act={async ({ preview: { waiting } }) => {
        await api.holds.lift(hold.id).catch(ifCode(['not_found'], undefined));
        const now = await Promise.all(waiting.map(({ id }) => api.requests.get(id)));
        const others = isKnown ? (await holdsOn(api, who)).length : 0;
        return succeeded(
          'The hold is lifted.',
          others > 0 && 'Another still stands, so nothing was destroyed.',
          ...now.map(
            (request) => `${referenceOf(request)} ${request.completedAt ? 'is completed' : 'is still open'}.`,
          ),
        );
      }}
    >
      {({ others, waiting, kept }) =>
        others > 0 ? (
          <p>This person has {counted(others, 'other hold')}, so nothing is destroyed yet.</p>
        ) : (
          <>
            <p>
              It is the last one. What has expired or was deleted meanwhile is destroyed at once
              {kept !== undefined && !waiting.some(takesAll) && `: ${counted(kept, 'record')}`}.
            </p>
            {waiting.map((request) => (
              <Notice key={request.id} tone="warn">
                {takesAll(request)
                  ? `All of this person is destroyed for good, because of the request ${referenceOf(request)}.`
                  : `The deletion ${referenceOf(request)} goes on, if it waits for this person.`}
              </Notice>
            ))}
          </>
        )
      }
    </Confirm>
  );
}
