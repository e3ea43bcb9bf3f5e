import { z } from 'zod';
import type { AuditCheckpoint } from '../contract/compliance/audit.js';
import type { Caller } from '../domain/access.js';
import { CHAIN_START, type ChainHead } from '../domain/audit.js';
import { toIso } from '../platform/time.js';
import type { Services } from '../services.js';
import type { Chain } from '../stores/ledger/port.js';
import { verifySigned } from '../vault/keys/signer.js';

/** A chain's start has its own JWS type, so nobody can remove entries and pass an old checkpoint off as the start. */
const TYPES = { checkpoint: 'memveil-checkpoint+jws', start: 'memveil-chain-start+jws' };
type Purpose = keyof typeof TYPES;

const Signed = z.object({
  version: z.literal(1),
  tenant: z.string(),
  seq: z.int(),
  hash: z.string(),
  at: z.string(),
});
export type SignedHead = z.infer<typeof Signed>;

export function signHead(
  { signer, clock }: Services,
  purpose: Purpose,
  tenant: string,
  { seq, hash }: ChainHead,
): Promise<string> {
  return signer.sign(TYPES[purpose], {
    version: 1,
    tenant,
    seq,
    hash,
    at: toIso(clock()),
  } satisfies SignedHead);
}

/** Returns null unless this installation signed the JWS for this purpose. */
export async function readHead(
  { signer }: Services,
  purpose: Purpose,
  jws: string,
): Promise<SignedHead | null> {
  const outcome = await verifySigned(jws, [TYPES[purpose]], signer.publicKeys);
  return 'payload' in outcome ? (Signed.safeParse(outcome.payload).data ?? null) : null;
}

/** Signs a chain's end, and stores that beside the chain. */
export async function checkpoint(
  services: Services,
  { tenant, head }: Pick<Chain, 'tenant' | 'head'>,
): Promise<string> {
  const jws = await signHead(services, 'checkpoint', tenant, head);
  await services.stores.ledger.audit.addCheckpoint(tenant, { seq: head.seq, jws });
  return jws;
}

/** Signs the chain's end for the caller to keep. Nothing is stored. */
export async function checkpointFor(services: Services, { tenant }: Caller): Promise<AuditCheckpoint> {
  const head = (await services.stores.ledger.audit.chains(tenant))[0]?.head ?? CHAIN_START;
  return { ...head, jws: await signHead(services, 'checkpoint', tenant, head) };
}
