import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Listing } from '../../../src/client/listing.js';
import type { RecallInput } from '../../../src/client/memveil.js';
import type { Fact } from '../../../src/contract/facts.js';
import type { Memory } from '../../../src/contract/memories.js';
import type { WhyNot } from '../../../src/contract/recall.js';
import { Badge, Notice, Section } from '../../parts/display.js';
import { Choice, Field, Form } from '../../parts/forms.js';
import { Loaded, useLoad } from '../../parts/loading.js';
import { Paged } from '../../parts/paged.js';
import { RecordText } from '../../parts/records.js';
import { useSession } from '../../session.js';

const REASONS: Record<WhyNot['reason'], string> = {
  recalled: 'Recalled',
  not_found: 'Not found',
  expired: 'Expired',
  deleted: 'Deleted',
  restricted: 'Restricted',
  not_current: 'Not current',
  routed_past: 'Routed past',
  filtered: 'Filtered out',
  not_indexed: 'Not in the index',
  not_relevant: 'Not found relevant',
  below_min_score: 'Score too low',
  redundant: 'Said already',
  ranked_low: 'Ranked too low',
  over_budget: 'Over the budget',
};

const PAGE = 10;
const ID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Lists what could have been recalled, and asks the API about the one that is picked. */
export function WhyNotPicker({ request, used }: { request: RecallInput; used: readonly string[] }): VNode {
  const { api } = useSession();
  const { userId, team } = request;
  const lists = [
    ...(userId === undefined
      ? []
      : ([
          ['memories', "The user's memories"],
          ['facts', "The user's facts"],
        ] as const)),
    ...(team === undefined
      ? []
      : ([
          ['team memories', "The team's memories"],
          ['team facts', "The team's facts"],
        ] as const)),
  ];
  const [{ among = lists[0]?.[0] ?? '', words }, setAsked] = useState<{ among?: string; words?: string }>({});

  function list(): Listing<Memory | Fact> {
    const where = among.startsWith('team') ? { team } : { userId };
    const isFacts = among.endsWith('facts');
    if (words === undefined)
      return isFacts
        ? api.facts.list({ ...where, history: true, limit: PAGE })
        : api.memories.list({ ...where, history: true, order: 'newest', limit: PAGE });
    return new Listing<Memory | Fact>(async () => {
      const found = await api.recall({
        ...where,
        query: words,
        topK: PAGE,
        intent: isFacts ? 'factual_recall' : 'historical_context',
      });
      return { items: isFacts ? found.facts : found.memories, nextCursor: null };
    });
  }

  return (
    <Section title="Why was something not recalled?">
      <Form
        label="Pick a memory"
        onSubmit={(values) => setAsked({ among: values('among'), words: values('words') })}
      >
        <Choice name="among" label="Look among" options={lists} />
        <Field name="words" label="Its own words, or its id" />
        <button>Show</button>
      </Form>
      {words !== undefined && ID.test(words) ? (
        <Reason request={request} id={words} />
      ) : (
        <Paged
          list={list}
          inputs={[among, words]}
          what="records"
          empty="None. What has expired or was deleted is not listed, but its id still works."
        >
          {(records) => (
            <ol class="bare items">
              {records.map((record) => (
                <Candidate
                  key={record.id}
                  request={request}
                  record={record}
                  isUsed={used.includes(record.id)}
                />
              ))}
            </ol>
          )}
        </Paged>
      )}
    </Section>
  );
}

function Candidate({
  request,
  record,
  isUsed,
}: {
  request: RecallInput;
  record: Memory | Fact;
  isUsed: boolean;
}): VNode {
  const [isAsked, setAsked] = useState(false);
  return (
    <li>
      <div class="stack">
        <RecordText record={record} />
        {isAsked && <Reason request={request} id={record.id} />}
      </div>
      {isUsed ? (
        <Badge tone="good">recalled</Badge>
      ) : (
        <button onClick={() => setAsked(true)}>Why not?</button>
      )}
    </li>
  );
}

function Reason({ request, id }: { request: RecallInput; id: string }): VNode {
  const { api } = useSession();
  return (
    <Loaded
      from={useLoad(() => api.recall({ ...request, reveal: false, whyNot: id }), [id])}
      what="the reason"
    >
      {({ whyNot }) =>
        whyNot && (
          <Notice>
            <span>
              <strong>{REASONS[whyNot.reason]}.</strong>{' '}
              {whyNot.detail.split('`').map((piece, i) => (i % 2 === 1 ? <code>{piece}</code> : piece))}
            </span>
          </Notice>
        )
      }
    </Loaded>
  );
}
