/** Who matches what a request gave. Finding nobody is never shown as an all-clear. */
import type { VNode } from 'preact';
import type { Memveil } from '../../../src/client/memveil.js';
import type { FoundPerson, SearchReply } from '../../../src/contract/compliance/people.js';
import { distinct } from '../../../src/platform/lists.js';
import { Badge, Notice, Stored, Table } from '../../parts/display.js';
import { Loaded, useLoad } from '../../parts/loading.js';
import { counted } from '../../parts/words.js';
import { useSession } from '../../session.js';
import { PersonLink, Standing } from './link.js';

const RELATIONS: Record<FoundPerson['relation'], string> = {
  user_id: 'It is their user id',
  own: 'They gave it as their own',
  someone_else: "They mentioned it, as somebody else's",
  unknown: 'It is in their memory, and may not be theirs',
};

const MOST_MATCHES = 200;

export function search(api: Memveil, value: string): Promise<SearchReply> {
  return api.people.search({ value, limit: MOST_MATCHES });
}

export function Matches({ value }: { value: string }): VNode {
  const { api } = useSession();
  return (
    <Loaded from={useLoad(() => search(api, value), [value])} what="the matches">
      {(reply) =>
        reply.complete && reply.items.length + reply.teams.length === 0 ? (
          <NoMatch value={value} />
        ) : (
          <MatchList reply={reply} />
        )
      }
    </Loaded>
  );
}

export function MatchList({
  reply,
  label = 'People who match',
  unlinked,
}: {
  reply: SearchReply;
  label?: string;
  unlinked?: boolean;
}): VNode {
  const { notice, items, teams, nextCursor } = reply;
  return (
    <>
      {notice && <Notice tone="warn">{notice}</Notice>}
      {items.length > 0 && (
        <Table
          label={label}
          rows={items}
          columns={{
            Person: (person) =>
              unlinked ? <Stored text={person.userId ?? person.ref} /> : <PersonLink who={person} />,
            Why: ({ relation, match }) => (
              <>
                {RELATIONS[relation]} {match === 'partial' && <Badge tone="warn">only similar</Badge>}
              </>
            ),
            Records: ({ records }) => records.toLocaleString(),
            Standing: (person) => <Standing {...person} />,
          }}
        />
      )}
      {teams.map(({ team, records, match }) => (
        <p key={team}>
          The team {team} has {match === 'exact' ? 'it' : 'a similar value'} in {counted(records, 'record')}{' '}
          of its own.
          {!unlinked && (
            <>
              {' '}
              Erasing a person leaves those, and <a href="#/deletion">Bulk deletion</a> removes them.
            </>
          )}
        </p>
      ))}
      {nextCursor !== null && (
        <Notice tone="warn">These are only the first {MOST_MATCHES} matches. There are more.</Notice>
      )}
    </>
  );
}

function NoMatch({ value }: { value: string }): VNode {
  return (
    <>
      <Notice tone="warn">
        <span>
          Nobody matches <Stored text={value.trim()} />. That does not show that nothing is stored about this
          person.
        </span>
      </Notice>
      <p>
        Try their other details: another address, their phone number, their name, or their id in your own
        systems. Only values that were recognised as personal can be found. Somebody who was erased earlier is
        under <a href="#/requests">Requests</a>.
      </p>
    </>
  );
}

/** A key that cannot search can only try the id as typed, and without the spaces around it. */
export function ExactMatches({ value }: { value: string }): VNode {
  const { api, may } = useSession();
  async function known(): Promise<string[]> {
    const ids = distinct([value.trim(), value]);
    if (!may('memory:read')) return ids;
    const found = await Promise.all(ids.map((userId) => api.inventory({ userId })));
    return ids.filter((_, i) => found[i]?.state !== 'unknown');
  }
  return (
    <Loaded from={useLoad(known, [value])} what="the matches">
      {(ids) =>
        ids.length === 0 ? (
          <Notice tone="warn">
            No user has exactly this id. That does not show that nothing is stored about this person: they may
            be under another id or spelling.
          </Notice>
        ) : (
          ids.map((userId) => (
            <p key={userId}>
              {may('memory:read') ? 'Found ' : 'This key cannot check whether the id is known. Go on with '}
              <PersonLink who={{ userId, ref: null }} />
            </p>
          ))
        )
      }
    </Loaded>
  );
}
