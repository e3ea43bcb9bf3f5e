/** The API's terms, in words for a reader who does not run the system. */
import type { Fact } from '../../src/contract/facts.js';
import type { AuditAction } from '../../src/domain/audit-actions.js';
import type { CaseKind } from '../../src/domain/cases.js';
import type { Intent } from '../../src/domain/intents.js';

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString()} ${count === 1 ? one : many}`;
}

export function recordsText({
  memories,
  facts,
  others,
}: Record<'memories' | 'facts' | 'others', number>): string {
  const parts = [
    memories > 0 && counted(memories, 'memory', 'memories'),
    facts > 0 && counted(facts, 'fact'),
    others > 0 && counted(others, 'other record'),
  ];
  return new Intl.ListFormat('en-GB').format(parts.filter((part) => part !== false)) || 'no record';
}

/** `lives_in` as "lives in". A token keeps its underscores. */
export function wordsOf(name: string): string {
  return name.includes('[') ? name : name.replaceAll('_', ' ');
}

export const percent = (share: number): string => `${Math.round(1000 * share) / 10}%`;

/** A later server may know more terms than this page, so an unknown one is shown as it is. */
function translator(words: Record<string, string>): (term: string) => string {
  return (term) => (Object.hasOwn(words, term) ? (words[term] ?? term) : term);
}

/** A store, by what an erasure counts in it. */
export const storeName = translator({
  ledger: 'Messages, facts and tasks',
  vault: 'Names and other identifiers',
  graph: 'Index of facts',
  vector: 'Search index',
  cache: 'Temporary copies',
  teams: "Teams' notes about them",
});

export const partName = translator({
  ledger: 'Main database',
  keys: 'Key store',
  graph: 'Index of facts',
  vector: 'Search index',
  cache: 'Temporary copies',
  embedder: 'Search model',
  tagger: 'Model that finds names',
  reranker: 'Ranking model',
  llm: 'Language model (LLM)',
  sweeper: 'Removal of expired records (sweeper)',
  erasures: 'Erasures under way',
});

export const kindName = translator({
  message: 'Messages',
  event: 'Events',
  note: 'Notes',
  procedure: 'Steps of procedures',
  summary: 'Summaries',
  insight: 'Insights',
  fact: 'Facts',
  digest: 'Running summaries',
  task: 'Tasks',
  relay: 'Hand-overs',
  decision: 'Decisions',
});

export const ROUTES: Record<Intent, string> = {
  factual_recall: 'A fact',
  historical_context: 'History',
  none: 'No search',
};

export const FACT_STATUSES: Record<Fact['status'], string> = {
  current: 'current',
  scheduled: 'not yet true',
  superseded: 'replaced',
  retracted: 'taken back',
  proposed: 'proposed',
  disputed: 'disputed',
};

export const REQUEST_KINDS: Record<CaseKind, string> = {
  erasure: 'Erasure',
  merge: 'Merge',
  deletion: 'Deletion',
  retention: 'Shorter retention',
  export: 'Raw export',
  report: 'Report',
  correction: 'Correction',
  restriction: 'Restriction',
};

export const ACTIONS: Record<AuditAction, string> = {
  'memory.write': 'Stored memories',
  'memory.read': 'Read memories',
  'memory.correct': 'Corrected a memory',
  'memory.delete': 'Deleted a memory',
  'fact.write': 'Stored facts',
  'fact.read': 'Read facts',
  'fact.retract': 'Took back a fact',
  'fact.delete': 'Deleted a fact',
  'session.read': 'Read a conversation',
  'session.summarise': 'Summarised a conversation',
  'session.end': 'Ended a conversation',
  'proposal.read': 'Read proposals',
  'proposal.accept': 'Accepted a proposal',
  'proposal.reject': 'Rejected a proposal',
  'dispute.open': 'Opened a dispute',
  'dispute.resolve': 'Decided a dispute',
  'task.write': 'Stored a task',
  'task.read': 'Read tasks',
  'task.approve': "Decided a task's approval",
  'task.delete': 'Deleted a task',
  'effect.claim': "Began a task's action",
  'effect.settle': "Reported on a task's action",
  'relay.send': 'Sent a hand-over',
  'relay.read': 'Read hand-overs',
  'relay.acknowledge': 'Acknowledged a hand-over',
  'decision.write': 'Recorded a decision',
  'decision.read': 'Read a decision',
  consolidation: 'Tidied memories',
  recall: 'Recalled',
  mask: 'Masked text',
  reveal: 'Saw real values',
  'value.unlearn': 'Stopped masking a value',
  'value.relearn': 'Masked a value again',
  export: 'Exported',
  'person.search': 'Searched for a person',
  'person.list': 'Listed people',
  'person.merge': 'Merged two people',
  'request.list': 'Listed requests',
  'deletion.preview': 'Previewed a deletion',
  'deletion.request': 'Asked for a deletion',
  deletion: 'Deleted records',
  'deletion.complete': 'Completed a deletion',
  'retention.apply': 'Shortened retention',
  purge: 'Destroyed records',
  'erasure.request': 'Asked for an erasure',
  'erasure.complete': 'Completed an erasure',
  'suppression.lift': 'Allowed storing again',
  'restriction.place': 'Restricted processing',
  'restriction.lift': 'Lifted a restriction',
  'hold.place': 'Placed a legal hold',
  'hold.lift': 'Lifted a legal hold',
  restore: 'Restored a backup',
  'key.create': 'Made an API key',
  'key.revoke': 'Revoked an API key',
};
