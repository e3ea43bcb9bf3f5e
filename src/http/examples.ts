/** A request for every documented route. A test sends each one. */
import type { JsonObject } from '../platform/json.js';

interface Example {
  /** What to put in place of `{id}`, as the name of a shell variable. */
  id?: string;
  /** The body of a POST or a PATCH, and otherwise the query. */
  input?: JsonObject;
}

const [userId, team, sessionId] = ['u-42', 'support-desk', 'chat-7'];
const user = { userId };

export const EXAMPLES: Record<string, Example> = {
  'POST /memories': { input: { userId, sessionId, text: 'I live in Lyon. Write to anna@example.org' } },
  'POST /recall': { input: { userId, query: 'Where do I live?' } },
  'GET /memories': { input: { userId, order: 'newest', limit: 10 } },
  'GET /memories/{id}': { id: 'MEMORY_ID', input: user },
  'PATCH /memories/{id}': {
    id: 'MEMORY_ID',
    input: { userId, text: 'I live in Lille. Write to anna@example.org' },
  },
  'GET /records/{id}/dependents': { id: 'MEMORY_ID', input: user },
  'GET /inventory': { input: user },
  'GET /events': { input: { userId, after: '2026-03-01' } },
  'POST /consolidations': { input: user },

  'POST /facts': { input: { userId, facts: [{ predicate: 'plan', value: 'Fibre 500' }] } },
  'GET /facts': { input: { userId, history: true } },
  'POST /facts/{id}/retraction': {
    id: 'FACT_ID',
    input: { userId, reason: 'Entered for the wrong customer' },
  },
  'GET /predicates': {},

  'GET /sessions': { input: user },
  'GET /sessions/{id}': { id: 'SESSION_ID', input: user },

  'POST /mask': {
    input: { userId, text: 'Ask Django, or write to anna@example.org', knownValues: ['Django'] },
  },
  'POST /unmask': { input: { userId, text: 'I have written to [EMAIL_1].' } },
  'POST /unlearn': { input: { userId, value: 'Django' } },
  'POST /detect': { input: { texts: ['Call me on +33 6 12 34 56 78'] } },

  'GET /teams': {},
  'GET /proposals': { input: { team } },
  'GET /proposals/{id}': { id: 'PROPOSAL_ID', input: { team } },
  'POST /proposals/{id}/acceptance': { id: 'PROPOSAL_ID', input: { team } },
  'POST /proposals/{id}/rejection': { id: 'PROPOSAL_ID', input: { team } },
  'GET /disputes': { input: { team } },
  'POST /facts/{id}/resolution': { id: 'DISPUTED_FACT_ID', input: { team, reason: 'As in the price list' } },

  'POST /tasks': {
    input: {
      userId,
      goal: 'Refund the double charge',
      approval: { description: 'Refund 39 euros', ttlSeconds: 3600 },
    },
  },
  'GET /tasks': { input: user },
  'GET /tasks/{id}': { id: 'TASK_ID', input: user },
  'POST /tasks/{id}/approval': { id: 'TASK_ID', input: { userId, version: 1, granted: true } },
  'POST /tasks/{id}/effects': { id: 'TASK_ID', input: { userId, key: 'refund-1881' } },
  'POST /tasks/{id}/outcomes': { id: 'TASK_ID', input: { userId, key: 'refund-1881', status: 'confirmed' } },
  'POST /tasks/{id}/checkpoints': {
    id: 'TASK_ID',
    input: { userId, version: 1, currentStep: 'tell the customer' },
  },
  'POST /tasks/{id}/resumption': { id: 'TASK_ID', input: user },

  'POST /relays': { input: { userId, sessionId, to: 'billing', note: 'Charged twice in March' } },
  'GET /relays': { input: user },
  'GET /relays/{id}': { id: 'RELAY_ID', input: user },
  'POST /relays/{id}/acknowledgement': { id: 'RELAY_ID', input: user },
  'POST /sessions/{id}/end': { id: 'SESSION_ID', input: user },
  'POST /traces/{id}/decisions': { id: 'TRACE_ID', input: { userId, mode: 'advised' } },
  'GET /traces/{id}': { id: 'TRACE_ID' },

  'POST /people/search': { input: { value: 'anna@example.org' } },
  'GET /people': { input: { limit: 20 } },
  'POST /people/merge': { input: { from: 'guest-981', into: userId } },
  'GET /export': { input: { userId, format: 'html', reference: 'DSR-1880' } },
  'POST /export': { input: { userId, format: 'html', own: ['anna@example.org'] } },
  'POST /restrictions': { input: { userId, reference: 'DSR-1879' } },
  'DELETE /restrictions': { input: user },
  'POST /holds': { input: { userId, reference: 'CASE-77' } },
  'GET /holds': { input: { withUsers: true } },
  'DELETE /holds/{id}': { id: 'HOLD_ID' },

  'DELETE /tasks/{id}': { id: 'TASK_ID', input: user },
  'DELETE /facts/{id}': { id: 'FACT_ID', input: user },
  'DELETE /memories/{id}': { id: 'MEMORY_ID', input: user },
  'POST /deletions': { input: { userId, sessionId, reference: 'DSR-1878' } },
  'GET /deletions/{id}': { id: 'DELETION_ID' },
  'POST /retention': { input: { dryRun: true } },
  'POST /erasures': { input: { userId, reference: 'DSR-1881', suppress: true } },
  'GET /erasures': { input: { status: 'completed' } },
  'GET /erasures/{id}': { id: 'ERASURE_ID' },
  'POST /erasures/tenant': { input: { tenant: 'acme', dryRun: true } },
  'GET /suppressions': {},
  'DELETE /suppressions/{id}': { id: 'SUPPRESSION_ID' },
  'DELETE /suppressions': { input: user },
  'GET /requests': { input: { reference: 'DSR-1881' } },
  'GET /requests/{id}': { id: 'REQUEST_ID' },
  'GET /requests/summary': { input: { month: '2026-06', format: 'csv' } },

  'GET /audit': { input: { userId, actions: 'reveal,export' } },
  'GET /audit/export': { input: { format: 'csv', after: '2026-06-01' } },
  'GET /audit/verification': {},
  'GET /audit/checkpoint': {},
  'GET /status': {},
  'GET /overview': {},

  'GET /me': {},
  'POST /keys': { input: { agent: 'support', scopes: ['memory:read', 'memory:write'] } },
  'GET /keys': {},
  'DELETE /keys/{id}': { id: 'KEY_ID' },
  'GET /metrics': {},
  'GET /healthz': {},
  'GET /readyz': {},
  'GET /.well-known/jwks.json': {},
  'GET /openapi.json': {},
};

/** The route's example as a shell command, which reads `MEMVEIL_URL` and `MEMVEIL_API_KEY`. */
export function curlFor(route: string, { isOpen }: { isOpen: boolean }): string | undefined {
  const example = EXAMPLES[route];
  if (!example) return undefined;
  const [method = '', path = ''] = route.split(' ');
  const hasBody = method === 'POST' || method === 'PATCH';
  const query = new URLSearchParams(hasBody ? {} : (example.input as Record<string, string>)).toString();
  const url = `$MEMVEIL_URL${path.replace('{id}', `$${example.id}`)}${query && `?${query.replaceAll('%2C', ',')}`}`;
  return [
    `curl ${method === 'GET' ? '' : `-X ${method} `}"${url}"`,
    ...(isOpen ? [] : ['-H "Authorization: Bearer $MEMVEIL_API_KEY"']),
    ...(hasBody ? ['-H "Content-Type: application/json"', `-d '${JSON.stringify(example.input)}'`] : []),
  ].join(' \\\n  ');
}
