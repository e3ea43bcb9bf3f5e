import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { TeamGrant } from '../../../src/contract/teams.js';
import { Section } from '../../parts/display.js';
import { Choice } from '../../parts/forms.js';
import { Loaded, useLoad } from '../../parts/loading.js';
import { RevealButton } from '../../parts/reveal.js';
import { useSession } from '../../session.js';
import { Disputes } from './disputes.js';
import { Proposals } from './proposals.js';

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
              <Choice
                name="team"
                label="Team"
                options={teams.map(({ name }) => [name, name])}
                onChange={choose}
              />
            </div>
            <TeamReview key={team.name} {...team} />
          </>
        );
      }}
    </Loaded>
  );
}

function TeamReview({ name: team, right }: TeamGrant): VNode {
  const { may } = useSession();
  const [reveal, setReveal] = useState(false);
  return (
    <>
      <div class="row">
        <RevealButton whose={`the team ${team}`} reveal={reveal} setReveal={setReveal} />
      </div>
      {!(right === 'write' && may('memory:write')) && (
        <p class="quiet">
          This key can look, but deciding takes the scope memory:write and the right to write in this team.
        </p>
      )}
      <Section title="Disputed facts">
        <Disputes team={team} reveal={reveal} />
      </Section>
      <Section title="Proposals">
        {right === 'read' ? (
          <p class="quiet">To see proposals, the key needs the right to propose or to write in this team.</p>
        ) : (
          <Proposals team={team} reveal={reveal} />
        )}
      </Section>
    </>
  );
}
