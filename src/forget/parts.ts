import type { AuditTrail } from '../audit/trail.js';
import type { Log } from '../domain/log.js';
import type { Clock } from '../domain/time.js';
import type { Stores } from '../stores/stores.js';
import type { Signer } from '../vault/keys/signer.js';
import type { AllowLists } from '../vault/policy/allow-lists.js';
import type { Policies } from '../vault/policy/policy.js';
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
