import type { VNode } from 'preact';
import type { RecalledMemory, RecallReply } from '../../../src/contract/recall.js';
import { Badge, Details, Notice, Section, Stored, Table } from '../../parts/display.js';
import { FactText, MemoryText } from '../../parts/records.js';
import { partName, percent, ROUTES } from '../../parts/words.js';

const SEARCHED = { graph: 'facts', vector: 'history by meaning', keyword: 'history by words' };

export function Recalled({ query, reply }: { query: string; reply: RecallReply }): VNode {
  const { degraded, restricted, context, traceId } = reply;
  return (
    <>
      {degraded.length > 0 && (
        <Notice tone="warn">
          Down or behind: {degraded.map(partName).join(', ')}. Something may be missing below. The Health page
          says more.
        </Notice>
      )}
      {restricted && (
        <Notice tone="warn">This user's processing is restricted, so their memory was not read.</Notice>
      )}
      <Masking query={query} {...reply} />
      <Route {...reply} />
      <Results {...reply} />
      <Section title="What the agent gets">
        {context === '' ? <p class="quiet">Nothing is added to its prompt.</p> : <pre>{context}</pre>}
        <p class="quiet">
          Trace id:{' '}
          <a href={`#/traces/${traceId}`}>
            <code>{traceId}</code>
          </a>
        </p>
      </Section>
    </>
  );
}

function Masking({ query, explain }: RecallReply & { query: string }): VNode {
  const spans = explain?.spans ?? [];
  return (
    <Section title="What was masked">
      <blockquote>
        <Stored text={explain?.maskedQuery ?? ''} />
      </blockquote>
      {spans.length === 0 ? (
        <p class="quiet">No personal data was found in the query.</p>
      ) : (
        <Table
          label="Masked values"
          rows={spans}
          columns={{
            'You typed': ({ start, end }) => <Stored text={query.slice(start, end)} />,
            'The search saw': ({ token }) => <Stored text={token} />,
          }}
        />
      )}
    </Section>
  );
}

function Route({ route: { intent, searched }, explain }: RecallReply): VNode {
  const odds = explain?.odds ?? [];
  return (
    <Section title="The route">
      <Details
        items={{
          Taken: <strong>{ROUTES[intent]}</strong>,
          ...(odds.length > 0 && {
            Odds: odds.map((chance) => `${ROUTES[chance.intent]} ${percent(chance.confidence)}`).join(' · '),
          }),
          Searched: searched.map((store) => SEARCHED[store]).join(', ') || 'nothing',
          Why: explain?.reasons.join(' '),
        }}
      />
    </Section>
  );
}

function Results({ facts, memories }: RecallReply): VNode {
  return (
    <Section title="Results">
      {facts.length + memories.length === 0 && (
        <p class="quiet">
          Nothing was returned. Check the user id on the People page, or pick a memory below to see why not.
        </p>
      )}
      <ol class="bare items">
        {facts.map((fact) => (
          <li key={fact.id}>
            <FactText fact={fact} />
            {fact.team && <Badge>team {fact.team}</Badge>}
          </li>
        ))}
        {memories.map((memory) => (
          <li key={memory.id}>
            <MemoryText memory={memory}>
              <Signals {...memory} />
            </MemoryText>
            {memory.team && <Badge>team {memory.team}</Badge>}
          </li>
        ))}
      </ol>
    </Section>
  );
}

function Signals({ score, explain, outdated }: RecalledMemory): VNode {
  const shares = Object.entries(explain ?? {})
    .filter(([, share]) => share >= 0.005)
    .toSorted(([, a], [, b]) => b - a);
  return (
    <p class="meta signals">
      <strong>score {score.toFixed(2)}</strong>
      {shares.map(([signal, share]) => (
        <span key={signal}>
          <meter value={share} max={0.3} aria-label={signal} /> {signal} {share.toFixed(2)}
        </span>
      ))}
      {outdated && <Badge tone="warn">outdated</Badge>}
    </p>
  );
}
