import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Inventory } from '../../../src/contract/compliance/inventory.js';
import { nameOf, Needs, Notice, Section } from '../../parts/display.js';
import { ifCode } from '../../parts/failure.js';
import { Loaded, useLoad } from '../../parts/loading.js';
import { RevealButton } from '../../parts/reveal.js';
import { byRef, useSession, type Who } from '../../session.js';
import { AuditLink } from '../audit/link.js';
import { Erase } from './actions/erase.js';
import { Exports } from './actions/export.js';
import { Merge } from './actions/merge.js';
import { Restriction } from './actions/restrict.js';
import { PersonHolds } from './holds.js';
import { Facts } from './records/facts.js';
import { Memories } from './records/memories.js';
import { Tasks } from './records/tasks.js';
import { Summary } from './summary.js';

const GONE: Inventory = { state: 'unknown', suppressed: false, values: [], categories: [], teams: [] };

export function Person({ who }: { who: Who }): VNode {
  const { api, may } = useSession();
  const inventory = useLoad(
    async () => (may('memory:read') ? api.inventory(byRef(who)).catch(ifCode(['not_found'], GONE)) : null),
    [who],
  );
  return (
    <>
      <p>
        <a href="#/people">← Find another person</a>
      </p>
      <Loaded from={inventory} what="the person">
        {(found) =>
          found?.state === 'unknown' ? (
            <Notice tone="warn">This person has been erased or merged since you found them.</Notice>
          ) : (
            <Known who={who} inventory={found} />
          )
        }
      </Loaded>
    </>
  );
}

/** `inventory` is null for a key that may not read. */
function Known({ who, inventory }: { who: Who; inventory: Inventory | null }): VNode {
  const { may, isOfficer } = useSession();
  const [reveal, setReveal] = useState(false);
  const isListed = inventory?.state === 'stored' && !inventory.restricted;
  const shown = isListed && who.userId !== null && { userId: who.userId, reveal };
  const isOpen = inventory?.state !== 'being_erased';

  return (
    <>
      <Section title={`What is stored about ${nameOf(who)}`}>
        {inventory ? (
          <Summary inventory={inventory} isListed={Boolean(shown)} />
        ) : (
          <Needs scope="memory:read" to="see what is stored" />
        )}
        <div class="row">
          {may('pii:export') && <Exports who={who} />}
          {may('erase') && <Erase who={who} isAgain={!isOpen} />}
          {may('erase') && isOpen && <Restriction who={who} isRestricted={inventory?.restricted ?? false} />}
          {isOfficer && isOpen && <Merge who={who} />}
        </div>
        {!may('pii:export') && <Needs scope="pii:export" to="make a report" />}
        {!may('erase') && <Needs scope="erase" to="erase, restrict or place a hold" />}
        <div class="row">
          {shown && <RevealButton whose={nameOf(who)} reveal={reveal} setReveal={setReveal} />}
          <AuditLink who={who} />
        </div>
      </Section>
      {shown &&
        [undefined, ...inventory.teams].map((team) => (
          <Section
            key={team}
            title={team === undefined ? 'Their own memory' : `What the team ${team} has about them`}
          >
            <Facts {...shown} team={team} />
            <Memories {...shown} team={team} />
            <Tasks {...shown} team={team} />
          </Section>
        ))}
      {may('erase') && <PersonHolds who={who} />}
    </>
  );
}
