import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Inventory } from '../../../src/contract/compliance/inventory.js';
import { Badge, Section, wordsOf } from '../../parts/display.js';
import { downloadLines } from '../../parts/download.js';
import { Confirm, UserIdForm } from '../../parts/forms.js';
import { Loaded, useLoad } from '../../parts/requests.js';
import { useSession } from '../../session.js';
import type { PageProps } from '../../shell.js';
import { Holds } from './holds.js';
import { Profile } from './profile.js';
import { Timeline } from './timeline.js';

export function PersonPage({ userId, setUserId }: PageProps): VNode {
  const [searches, setSearches] = useState(0);
  return (
    <>
      <UserIdForm
        label="Find a person"
        action="Find"
        initial={userId}
        onSubmit={(id) => {
          setUserId(id);
          setSearches(searches + 1);
        }}
      />
      {userId === '' ? (
        <p class="quiet">
          Type the id by which your systems know the person. memveil keeps no list of ids, so it cannot search
          by name.
        </p>
      ) : (
        <Person key={`${searches} ${userId}`} userId={userId} />
      )}
    </>
  );
}

function Person({ userId }: { userId: string }): VNode {
  const { api, may } = useSession();
  const [reveal, setReveal] = useState(false);
  // A deletion may take facts and values with it, so everything is then loaded anew.
  const [changes, setChanges] = useState(0);
  const inventory = useLoad(async () => (may('memory:read') ? api.inventory({ userId }) : null), []);
  function onChange(): void {
    setChanges((before) => before + 1);
    inventory.reload();
  }
  const shown = { userId, reveal, changes, onChange };

  return (
    <Loaded from={inventory} what="the person">
      {(held) =>
        held?.state === 'unknown' ? (
          <Unknown userId={userId} suppressed={held.suppressed} onChange={onChange} />
        ) : (
          <>
            <Section title={`What is held on ${userId}`}>
              <Summary held={held} />
              <div class="row">
                {held?.state === 'stored' && may('pii:reveal') && (
                  <RevealButton userId={userId} reveal={reveal} setReveal={setReveal} />
                )}
                {may('pii:reveal') && (
                  <Confirm
                    label="Export"
                    question={`Export all that is held on ${userId}?`}
                    act={() => downloadLines('memveil-export', api.export({ userId }))}
                  >
                    <p>The file has their personal data unmasked, and the export goes on the audit trail.</p>
                  </Confirm>
                )}
                {may('erase') && (
                  <a class="button" href="#/erasures">
                    {held?.state === 'being_erased' ? 'See the open requests' : 'Erase…'}
                  </a>
                )}
              </div>
            </Section>
            {held?.state === 'stored' && (
              <>
                <Profile {...shown} />
                <Timeline {...shown} title="Memories" />
                {held.teams.map((team) => (
                  <Timeline key={team} {...shown} team={team} title={`What the team ${team} has noted`} />
                ))}
                <p class="quiet">
                  Not shown here: notes of teams that this key may not read, what is private to another agent,
                  and tasks. An export and an erasure include them.
                </p>
              </>
            )}
            {may('erase') && <Holds userId={userId} onChange={onChange} />}
          </>
        )
      }
    </Loaded>
  );
}

function Summary({ held }: { held: Inventory | null }): VNode {
  if (!held)
    return (
      <p class="quiet">
        This key cannot read memories, so it does not show whether this person is known. That takes the scope
        memory:read.
      </p>
    );
  if (held.state === 'being_erased')
    return (
      <p class="notice warn">
        This person is being erased, and no agent can read their memory. Under a legal hold it can still be
        exported.
      </p>
    );
  if (held.values.length + held.categories.length === 0)
    return <p class="quiet">No names, addresses or other identifiers have been found in this memory.</p>;
  return (
    <ul class="row bare" aria-label="Kinds of personal data">
      {held.values.map(({ type, count }) => (
        <li key={type}>
          <Badge>
            {wordsOf(type).toLowerCase()} × {count}
          </Badge>
        </li>
      ))}
      {held.categories.map(({ category, count }) => (
        <li key={category}>
          <Badge>
            special category: {category} × {count}
          </Badge>
        </li>
      ))}
    </ul>
  );
}

function RevealButton({
  userId,
  reveal,
  setReveal,
}: {
  userId: string;
  reveal: boolean;
  setReveal: (reveal: boolean) => void;
}): VNode {
  return reveal ? (
    <button class="primary" onClick={() => setReveal(false)}>
      Mask again
    </button>
  ) : (
    <Confirm
      label="Reveal"
      question={`Show the real names and numbers of ${userId}?`}
      act={async () => setReveal(true)}
    >
      <p>Each page that you see unmasked goes on the audit trail, with your key.</p>
    </Confirm>
  );
}

function Unknown({
  userId,
  suppressed,
  onChange,
}: {
  userId: string;
  suppressed: boolean;
  onChange: () => void;
}): VNode {
  const { api, may } = useSession();
  return (
    <Section title={`Nothing is held on ${userId}`}>
      <p>
        {suppressed
          ? 'This person was erased, and nothing new is stored for them.'
          : 'memveil has nothing under this id. Check its spelling, its letter case and any spaces around it. A person who has been erased looks the same.'}
      </p>
      {may('erase') && (
        <p>
          The receipt of an erasure is among the <a href="#/erasures">completed requests</a>.
        </p>
      )}
      {suppressed && may('erase') && (
        <div class="row">
          <Confirm
            label="Allow storing again"
            question={`Store new memories for ${userId} again?`}
            act={() => api.erasures.liftSuppression({ userId }).then(onChange)}
          >
            <p>They start with an empty memory. What was erased stays erased.</p>
          </Confirm>
        </div>
      )}
    </Section>
  );
}
