import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Fact } from '../../src/contract/facts.js';
import type { Proposal, TeamGrant } from '../../src/contract/teams.js';
import { Badge, FactText, Section, Time } from '../parts/display.js';
import { Confirm, Field } from '../parts/forms.js';
import { MemoryText } from '../parts/memory-text.js';
import { Paged } from '../parts/paged.js';
import { Loaded, useLoad } from '../parts/requests.js';
import { useSession } from '../session.js';

const PAGE = 20;

export function ReviewPage(): VNode {
  const { api } = useSession();
  const [chosen, choose] = useState<string>();
  return (
    <Loaded from={useLoad(() => api.teams.list().all(), [])} what="the teams">
      {(teams) => {
        const team = teams.find(({ name }) => name === chosen) ?? teams[0];
        if (!team)
          return (
            <p class="quiet">
              This key is in no team, so there is nothing to review. An administrator gives a key its teams
              when making it.
            </p>
          );
        return (
          <>
            <div class="fields">
              <label class="field">
                <span>Team</span>
                <select value={team.name} onChange={(event) => choose(event.currentTarget.value)}>
                  {teams.map(({ name }) => (
                    <option key={name}>{name}</option>
                  ))}
                </select>
              </label>
            </div>
            <TeamReview key={team.name} {...team} />
          </>
        );
      }}
    </Loaded>
  );
}

function TeamReview({ name: team, right }: TeamGrant): VNode {
  const { api, may, mayWrite } = useSession();
  // An accepted fact may open a dispute.
  const [decisions, setDecisions] = useState(0);
  const decided = (): void => setDecisions((before) => before + 1);
  const isWriter = right === 'write' && may('memory:write');

  return (
    <>
      {!isWriter && (
        <p class="quiet">
          This key can look, but deciding takes the scope memory:write and the right to write in this team.
        </p>
      )}
      <Section title="Disputed facts">
        <Paged
          list={() => api.teams.disputes({ team, limit: PAGE })}
          inputs={[team]}
          variant={decisions}
          what="disputes"
          empty="No fact is disputed. When two agents contradict each other, you choose here."
        >
          {(disputes) =>
            disputes.map(({ facts }) => (
              <ul key={facts[0]?.id} class="bare items dispute">
                {facts.map((fact) => (
                  <li key={fact.id}>
                    <FactClaim fact={fact} />
                    {isWriter && mayWrite('facts') && (
                      <Confirm
                        label="Accept"
                        of={`the version of ${fact.agent}`}
                        question="Accept this version?"
                        act={(values) =>
                          api.teams.resolve(fact.id, { team, reason: values('reason') }).then(decided)
                        }
                      >
                        <FactClaim fact={fact} />
                        <p>The other versions are rejected, and stay in the history with your decision.</p>
                        <Field name="reason" label="Why, for the record" wide />
                      </Confirm>
                    )}
                  </li>
                ))}
              </ul>
            ))
          }
        </Paged>
      </Section>
      {right !== 'read' && (
        <Section title="Proposals">
          <Paged
            list={() => api.teams.proposals({ team, limit: PAGE })}
            inputs={[team]}
            variant={decisions}
            what="proposals"
            empty="Nothing waits. What an agent that may only propose writes will appear here."
          >
            {(proposals) => (
              <ul class="bare items">
                {proposals.map((proposal) => (
                  <li key={proposal.id}>
                    <Proposed {...proposal} />
                    {isWriter && mayWrite(proposal.fact ? 'facts' : 'messages') && (
                      <div class="row">
                        <Confirm
                          label="Accept"
                          of="the proposal"
                          question="Accept this proposal?"
                          act={() => api.teams.accept(proposal.id, { team }).then(decided)}
                        >
                          <Proposed {...proposal} />
                          <p>The team's agents can then recall it.</p>
                        </Confirm>
                        <Confirm
                          label="Reject"
                          of="the proposal"
                          question="Reject this proposal?"
                          isGrave
                          act={() => api.teams.reject(proposal.id, { team }).then(decided)}
                        >
                          <Proposed {...proposal} />
                          <p>It is deleted.</p>
                        </Confirm>
                      </div>
                    )}
                  </li>
                ))}
              </ul>
            )}
          </Paged>
        </Section>
      )}
    </>
  );
}

function Proposed({ memory, fact }: Proposal): VNode | null {
  if (fact) return <FactClaim fact={fact} />;
  return (
    memory && (
      <div>
        <MemoryText memory={memory} />
      </div>
    )
  );
}

function FactClaim({ fact }: { fact: Fact }): VNode {
  return (
    <div>
      <p class="meta">
        <strong>fact</strong>
        <Time at={fact.confirmedAt} />
        <span>by {fact.agent}</span>
        <span>confidence {Math.round(100 * fact.confidence)}%</span>
        {fact.aboutUser && <Badge>about a user</Badge>}
      </p>
      <p>
        <FactText fact={fact} />
      </p>
    </div>
  );
}
