import type { RecallCounts } from './audit/recall-counts.js';
import type { AuditTrail } from './audit/trail.js';
import type { KeywordIndexes } from './indexing/keywords/keyword-indexes.js';
import type { Embedder, HeadEncoder } from './models/embedder.js';
import type { Heads } from './models/heads.js';
import type { Llm } from './models/llm.js';
import type { Reranker } from './models/reranker.js';
import type { Tagger } from './models/tagger.js';
import type { Log } from './platform/log.js';
import type { Clock } from './platform/time.js';
import type { Policies } from './policy/policy.js';
import type { Classify } from './router/intent.js';
import type { Profiles } from './router/profile.js';
import type { Ranker } from './router/ranking/ranker.js';
import type { CheckedStores } from './stores/index-stamps.js';
import type { Faults } from './telemetry/faults.js';
import type { AllowLists } from './vault/allow-lists.js';
import type { Signer } from './vault/keys/signer.js';
import type { Spaces } from './vault/spaces.js';
import type { Tenants } from './vault/tenants.js';
import type { Endpoint } from './webhooks/endpoints.js';

/** Everything that a use case works with. `openApp` makes it from the settings, and each use case takes it first. */
export interface Services {
  clock: Clock;
  log: Log;
  stores: CheckedStores;
  audit: AuditTrail;
  recallCounts: RecallCounts;
  faults: Faults;
  /** How often a server sweeps. 0 leaves that to `memveil sweep`. */
  sweepSeconds: number;

  spaces: Spaces;
  tenants: Tenants;
  signer: Signer;
  /** Each tenant's policy as the file gives it. `allowLists.policyOf` adds the values that the tenant has unlearnt. */
  policies: Policies;
  allowLists: AllowLists;
  webhooks: readonly Endpoint[];

  /** Null when the operator chose to go without vector search. */
  embedder: Embedder | null;
  /** The model that the heads run on. Null in the set-up with no model. */
  encoder: HeadEncoder | null;
  heads: Heads;
  tagger: Tagger | null;
  reranker: Reranker | null;
  llm: Llm | null;

  classify: Classify;
  ranker: Ranker;
  keywords: KeywordIndexes;
  profiles: Profiles;
}
