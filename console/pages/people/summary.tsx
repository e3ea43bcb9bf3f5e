import type { VNode } from 'preact';
import type { Inventory } from '../../../src/contract/compliance/inventory.js';
import { Badge, Needs, Notice } from '../../parts/display.js';
import { counted, wordsOf } from '../../parts/words.js';

type Counts = NonNullable<Inventory['records']>;

const UNSEEN: Record<keyof Counts, string> = {
  readable: 'memories, facts and tasks, which cannot be listed for this person',
  private: 'private to another agent',
  otherTeams: 'in teams that this key may not read',
  proposed: "waiting for a team's review",
  work: "agents' hand-overs, decisions and running summaries",
  kept: 'deleted or expired, but kept by a hold or a restriction',
};

/** The person's standing, the kinds of personal data, and a count of all that the page does not show. */
export function Summary({ inventory, isListed }: { inventory: Inventory; isListed: boolean }): VNode {
  const { state, held, restricted, values, categories, records } = inventory;
  const kinds = [
    ...values.map(({ type, count }) => `${wordsOf(type).toLowerCase()} × ${count}`),
    ...categories.map(({ category, count }) => `special category: ${category} × ${count}`),
  ];
  const isInUse = state === 'stored' && !restricted;
  return (
    <>
      {state === 'being_erased' && (
        <Notice tone="warn">This person is being erased. No agent can read their memory.</Notice>
      )}
      {held && (
        <Notice tone="warn">
          A legal hold stands. Nothing of this person is destroyed until it is lifted.
        </Notice>
      )}
      {restricted && (
        <Notice tone="warn">
          Processing is restricted. Their memory is kept, but nobody can read or add to it.
        </Notice>
      )}
      {isInUse && !isListed && (
        <Notice>
          This user's id is not known until an agent next writes for them. Until then, read their records in
          the report.
        </Notice>
      )}
      {kinds.length > 0 && (
        <ul class="row bare" aria-label="Kinds of personal data">
          {kinds.map((kind) => (
            <li key={kind}>
              <Badge>{kind}</Badge>
            </li>
          ))}
        </ul>
      )}
      {records ? (
        <Unseen counts={isListed ? { ...records, readable: 0 } : records} total={totalOf(records)} />
      ) : (
        state === 'stored' && (
          <Needs
            scope="erase or pii:export"
            to="count what this page leaves out, such as other agents' private notes"
          />
        )
      )}
    </>
  );
}

const totalOf = (counts: Counts): number => Object.values(counts).reduce((a, b) => a + b);

function Unseen({ counts, total }: { counts: Counts; total: number }): VNode {
  const groups = (Object.keys(UNSEEN) as (keyof Counts)[]).filter((group) => counts[group] > 0);
  if (groups.length === 0) return <p>{counted(total, 'record')} in all. Each is listed below.</p>;
  return (
    <div>
      <p>
        {counted(total, 'record')} in all. The raw export and an erasure include the{' '}
        {totalOf(counts).toLocaleString()} that this page does not show:
      </p>
      <ul>
        {groups.map((group) => (
          <li key={group}>
            {counts[group].toLocaleString()} {UNSEEN[group]}
          </li>
        ))}
      </ul>
    </div>
  );
}
