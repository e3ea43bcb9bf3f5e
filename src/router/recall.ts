import type { RecallReply, RecallRequest } from '../contract/recall.js';
import type { Caller } from '../domain/access.js';
import { idsOf } from '../platform/lists.js';
import { mayReveal } from '../records/view.js';
import type { Services } from '../services.js';
import { auditRecall, checkAgainstLedger } from './check.js';
import { explainRecall } from './explain.js';
import { presentRecall } from './present-recall.js';
import { chooseRoute } from './route.js';
import { profileOf, scopeOf, windowOf } from './scope.js';
import { searchSpaces, nothingFound } from './search/search-spaces.js';
import { whyNot } from './why-not.js';

/** Choose a route, search, add the profile, check against the ledger, and present. Stores no content. */
export async function recall(
  services: Services,
  caller: Caller,
  request: RecallRequest,
): Promise<RecallReply> {
  const reveal = mayReveal(caller, request.reveal);
  const scope = await scopeOf(services, caller, request);

  const route = await chooseRoute(services, caller, scope, request);
  const { intent, confidence, query } = route;
  const [found, profile, window] = await Promise.all([
    query ? searchSpaces(services, caller, scope, { intent, query }, request) : nothingFound(),
    profileOf(services, caller, scope, request),
    windowOf(services, caller, scope, request),
  ]);
  if (window?.cacheFailed) found.degraded.add('cache');

  const [gathered, now] = [{ found, profile, window }, services.clock()];
  const checked = await checkAgainstLedger(services, scope, route, gathered, now);
  const shown = new Set(idsOf([...checked.values()].flat()));
  const presented = await presentRecall({ ...gathered, own: scope.own, shown }, { ...request, reveal }, now);
  const { isRedundant: _isRedundant, ...reply } = presented;
  await auditRecall(services, caller, checked, reply, { window, reveal, now });
  services.recallCounts.add(caller.tenant, intent, now);

  return {
    traceId: caller.traceId,
    explain: request.explain ? await explainRecall(services, request.query, scope, route, found) : undefined,
    whyNot: await whyNot(services, caller, request, { scope, found, presented, now }),
    route: { intent, confidence, searched: [...found.searched] },
    ...reply,
    restricted: scope.restricted || undefined,
  };
}
