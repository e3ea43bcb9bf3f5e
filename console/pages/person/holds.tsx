import type { VNode } from 'preact';
import { Section, Stored, Table, Time } from '../../parts/display.js';
import { Confirm, Field } from '../../parts/forms.js';
import { Loaded, useLoad } from '../../parts/requests.js';
import { useSession } from '../../session.js';

export function Holds({ userId, onChange }: { userId: string; onChange: () => void }): VNode {
  const { api, me } = useSession();
  const holds = useLoad(() => api.holds.list({ userId }).all(), [userId]);
  function changed(): void {
    holds.reload();
    onChange();
  }

  return (
    <Section title="Legal holds">
      <Loaded from={holds} what="the holds">
        {(rows) =>
          rows.length === 0 ? (
            <p class="quiet">
              None. Place one if this person's data must be kept for a legal matter, whatever is deleted
              meanwhile.
            </p>
          ) : (
            <Table
              label="Legal holds"
              rows={rows}
              columns={{
                Reference: ({ reference }) => <Stored text={reference ?? 'none'} />,
                Placed: ({ placedAt }) => <Time at={placedAt} />,
                Action:
                  !me.userBound &&
                  (({ id }) => (
                    <Confirm
                      label="Lift"
                      of="the hold"
                      question={`Lift this hold on ${userId}?`}
                      isGrave
                      act={() => api.holds.lift(id).then(changed)}
                    >
                      <p>
                        If it is the last one, all that has expired, was deleted or waits to be erased is
                        destroyed at once.
                      </p>
                    </Confirm>
                  )),
              }}
            />
          )
        }
      </Loaded>
      {!me.userBound && (
        <div class="row">
          <Confirm
            label="Place a hold"
            question={`Place a legal hold on ${userId}?`}
            act={(values) => api.holds.place({ userId, reference: values('reference') }).then(changed)}
          >
            <p>
              Nothing of this person is destroyed until it is lifted. What expires or is deleted is still
              hidden from agents.
            </p>
            <Field name="reference" label="Case number, with nothing personal in it" wide />
          </Confirm>
        </div>
      )}
    </Section>
  );
}
