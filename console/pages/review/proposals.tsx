import type { VNode } from 'preact';
import type { Fact } from '../../../src/contract/facts.js';
import type { Memory } from '../../../src/contract/memories.js';
import type { Accepted, Proposal, ProposalReview } from '../../../src/contract/teams.js';
import { groupBy } from '../../../src/platform/lists.js';
import { Confirm } from '../../parts/confirm.js';
import { Notice, type Tone } from '../../parts/display.js';
import { ifCode } from '../../parts/failure.js';
import { Loaded, useLoad } from '../../parts/loading.js';
import { succeeded, warned, type Outcome } from '../../parts/outcomes.js';
import { Paged } from '../../parts/paged.js';
import { Records } from '../../parts/records.js';
import { counted } from '../../parts/words.js';
import { useSession } from '../../session.js';
import { About } from './about.js';

interface Reviewing {
  team: string;
  reveal: boolean;
}

const FORECASTS: Record<ProposalReview['outcome'], [Tone, string]> = {
  current: ['plain', "Once accepted, it is current, and the team's agents can recall it."],
  confirms: ['plain', 'The team has this fact already. Accepting confirms it.'],
  scheduled: ['plain', 'Once accepted, it becomes current on its date, and not before.'],
  superseded: [
    'warn',
    'It would not become current: the team has something newer. It would go straight into the history.',
  ],
  disputed: [
    'warn',
    "It would not simply become current: it contradicts another agent's fact, so a dispute would open.",
  ],
  refused: [
    'warn',
    'It cannot be accepted: a system of record says otherwise, or this value was taken back.',
  ],
};

const CHANGED = warned(
  'Nothing was decided by this press, because the proposal or what it replaces changed after you opened it, perhaps by an earlier press of yours. The page now shows how it stands.',
);

const recordsOf = ({ memories, facts }: { memories: Memory[]; facts: Fact[] }): (Memory | Fact)[] => [
  ...memories,
  ...facts,
];

/** The list has an item for each step of a procedure. The steps of one version were written in one call. */
function firstSteps(proposals: readonly Proposal[]): Proposal[] {
  const versions = groupBy(proposals, ({ id, memory }) =>
    memory?.title === undefined
      ? id
      : JSON.stringify([memory.title, memory.version, memory.createdAt, memory.agent]),
  );
  return [...versions.values()].flatMap(([first]) => first ?? []);
}

export function Proposals({ team, reveal }: Reviewing): VNode {
  const { api } = useSession();
  return (
    <Paged
      list={() => api.teams.proposals({ team, limit: 20 })}
      inputs={[team]}
      what="proposals"
      empty="Nothing waits. What an agent that may only propose writes will appear here."
    >
      {(proposals) =>
        firstSteps(proposals).map(({ id }) => <Waiting key={id} id={id} team={team} reveal={reveal} />)
      }
    </Paged>
  );
}

function Waiting({ id, team, reveal }: Reviewing & { id: string }): VNode {
  const { api, mayWrite } = useSession();
  const load = useLoad(
    () => api.teams.proposal(id, { team, reveal }).catch(ifCode(['not_found'], null)),
    [reveal],
  );
  return (
    <Loaded from={load} what="a proposal">
      {(review) =>
        review && (
          <article class="stack proposal">
            <Whole review={review} />
            {mayWrite(review.proposed.facts.length > 0 ? 'facts' : 'messages', team) && (
              <Decide team={team} review={review} />
            )}
          </article>
        )
      }
    </Loaded>
  );
}

function Whole({
  review: { proposed, current, outcome, ends, sources, user },
}: {
  review: ProposalReview;
}): VNode {
  const [records, standing] = [recordsOf(proposed), recordsOf(current)];
  const [tone, forecast] = FORECASTS[outcome];
  const isFact = proposed.facts.length > 0;
  return (
    <>
      <h3>Proposed{records.length > 1 && `, in ${records.length} steps that are decided together`}</h3>
      <Records records={records} />
      {records[0]?.aboutUser && <About user={user} />}
      {(isFact || standing.length > 0) && <h4>What the team has now</h4>}
      {isFact && standing.length === 0 ? <p class="quiet">No value.</p> : <Records records={standing} />}
      {isFact && <h4>Where it came from</h4>}
      {isFact && sources.length === 0 ? (
        <p class="quiet">The agent named no message that is still stored.</p>
      ) : (
        <Records records={sources} />
      )}
      <Notice tone={tone}>
        {forecast}{' '}
        {ends.length > 0 && `It replaces ${counted(ends.length, 'record')} of those that the team has now.`}
      </Notice>
    </>
  );
}

function outcomeOf({ memories, facts: [fact], pending }: Accepted): Outcome {
  const status = fact?.status ?? memories[0]?.status ?? 'current';
  if (status === 'disputed')
    return warned("Accepted, but it contradicts another agent's fact. It is now among the disputed facts.");
  if (status === 'superseded')
    return warned('Accepted, but it is not current: it went into the history, behind something newer.');
  if (status === 'scheduled') return succeeded('Accepted. It becomes current on its date.');
  return succeeded(
    memories.length > 1
      ? `Accepted, with all ${memories.length} steps. It is current.`
      : 'Accepted. It is current.',
    pending.length > 0 && 'Recall may miss it until a search index has caught up.',
  );
}

function Decide({ team, review }: { team: string; review: ProposalReview }): VNode {
  const { api } = useSession();
  const { id, version, outcome, proposed } = review;
  const records = recordsOf(proposed);

  const reject = (): Promise<Outcome> =>
    api.teams
      .reject(id, { team, allSteps: true })
      .then(
        () => succeeded(`Rejected, which deleted ${counted(records.length, 'record')}.`),
        ifCode(['not_found'], CHANGED),
      );

  return (
    <div class="row">
      <Confirm
        label="Accept"
        of="the proposal"
        question="Accept this proposal?"
        isPossible={() => outcome !== 'refused'}
        act={() =>
          api.teams
            .accept(id, { team, version })
            .then(outcomeOf, ifCode(['stale_decision', 'not_found'], CHANGED))
        }
      >
        <Whole review={review} />
      </Confirm>
      <Confirm label="Reject" of="the proposal" question="Reject this proposal?" isGrave act={reject}>
        <Records records={records} />
        <p>{records.length > 1 ? `All ${records.length} steps are` : 'It is'} deleted.</p>
      </Confirm>
    </div>
  );
}
