import type { VNode } from 'preact';
import type { Fact } from '../../../src/contract/facts.js';
import type { Dispute } from '../../../src/contract/teams.js';
import { Confirm } from '../../parts/confirm.js';
import { ifCode } from '../../parts/failure.js';
import { Field } from '../../parts/forms.js';
import { succeeded, warned } from '../../parts/outcomes.js';
import { Paged } from '../../parts/paged.js';
import { FactText, Records } from '../../parts/records.js';
import { counted, FACT_STATUSES } from '../../parts/words.js';
import { useSession } from '../../session.js';
import { About } from './about.js';

const CHANGED = warned(
  'Nothing was decided by this press, because the dispute changed after you opened it. If the reply to an earlier press was lost, that press may have decided it. The page now shows how it stands.',
);

export function Disputes({ team, reveal }: { team: string; reveal: boolean }): VNode {
  const { api, mayWrite } = useSession();
  return (
    <Paged
      list={() => api.teams.disputes({ team, reveal, limit: 20 })}
      inputs={[team]}
      variant={reveal}
      what="disputes"
      empty="No fact is disputed. When two agents contradict each other, you choose here."
    >
      {(disputes) =>
        disputes.map((dispute) => (
          <div key={dispute.facts[0]?.id} class="dispute">
            {dispute.facts[0]?.aboutUser && <About user={dispute.user} />}
            <Records
              records={dispute.facts}
              beside={(fact) =>
                mayWrite('facts', team) && <Choose team={team} dispute={dispute} winner={fact} />
              }
            />
          </div>
        ))
      }
    </Paged>
  );
}

function Choose({ team, dispute, winner }: { team: string; dispute: Dispute; winner: Fact }): VNode {
  const { api } = useSession();
  return (
    <Confirm
      label="Accept"
      of={`the version of ${winner.agent}`}
      question="Accept this version?"
      act={({ values }) =>
        api.teams
          .resolve(winner.id, { team, version: dispute.version, reason: values('reason') })
          .then(
            ({ facts: [won, ...lost] }) =>
              succeeded(
                `The version of ${winner.agent} is accepted, and is ${FACT_STATUSES[won?.status ?? 'current']}.`,
                `${counted(lost.length, 'other version')} went into the history.`,
              ),
            ifCode(['stale_decision', 'not_found'], CHANGED),
          )
      }
    >
      <FactText fact={winner} />
      {winner.aboutUser && <About user={dispute.user} />}
      <h3>Rejected, and kept in the history with your decision</h3>
      <Records records={dispute.facts.filter(({ id }) => winner.disputedWith?.includes(id))} />
      <Field name="reason" label="Why, for the record" />
    </Confirm>
  );
}
