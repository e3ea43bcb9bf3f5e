import type { AuditTrail } from '../audit/trail.js';
import type { Log } from '../platform/log.js';
import type { Clock } from '../platform/time.js';
import type { Policies } from '../policy/policy.js';
import type { Stores } from '../stores/stores.js';
import type { AllowLists } from '../vault/allow-lists.js';
import type { Signer } from '../vault/keys/signer.js';
import type { Spaces } from '../vault/spaces.js';
import type { Tenants } from '../vault/tenants.js';

export interface ForgetParts {
  stores: Stores;
  spaces: Spaces;
  tenants: Tenants;
  policies: Policies;
  allowLists: AllowLists;
  signer: Signer;
  audit: AuditTrail;
  clock: Clock;
  log: Log;
}
