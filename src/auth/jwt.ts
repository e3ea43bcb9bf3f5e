import { createRemoteJWKSet, errors, jwtVerify, type JWTPayload } from 'jose';
import { z } from 'zod';
import { CallerId, Name } from '../contract/common.js';
import { Teams } from '../contract/keys.js';
import { DEFAULT_TENANT, LAYERS, SCOPES } from '../domain/access.js';
import { MemveilError } from '../domain/errors.js';
import type { Clock } from '../domain/time.js';
import type { Tenants } from '../vault/tenants.js';
import type { Credential } from './authenticate.js';

export interface JwtSettings {
  issuer: string;
  audience: string;
  jwksUrl: string;
  /** The claim that binds a token to one user. */
  userClaim: string;
}

/** Public-key algorithms only: never `none`, and never an HMAC keyed with a public key (RFC 8725, 3.1). */
const ALGORITHMS = [
  'EdDSA',
  'Ed25519',
  'ES256',
  'ES384',
  'ES512',
  'PS256',
  'PS384',
  'PS512',
  'RS256',
  'RS384',
  'RS512',
];

const ScopeList = z
  .union([z.array(z.string()), z.string().transform((scopes) => scopes.split(' '))])
  .optional();

const Claims = z.object({
  tenant: Name.default(DEFAULT_TENANT),
  agent: Name.optional(),
  client_id: Name.optional().catch(undefined),
  azp: Name.optional().catch(undefined),
  scope: ScopeList,
  scp: ScopeList,
  teams: Teams.default({}),
  layers: z.array(z.enum(LAYERS)).default([...LAYERS]),
});

export function jwtVerifier(
  settings: JwtSettings,
  tenants: Tenants,
  clock: Clock,
): (jwt: string) => Promise<Credential> {
  const keys = createRemoteJWKSet(new URL(settings.jwksUrl));
  const { issuer, audience, userClaim } = settings;

  async function verify(jwt: string): Promise<JWTPayload> {
    try {
      const rules = { issuer, audience, algorithms: ALGORITHMS, requiredClaims: ['exp'], clockTolerance: 5 };
      return (await jwtVerify(jwt, keys, { ...rules, currentDate: new Date(clock()) })).payload;
    } catch (cause) {
      if (cause instanceof errors.JWTExpired) throw refusal('it has expired');
      if (cause instanceof errors.JWTClaimValidationFailed)
        throw refusal(`its "${cause.claim}" claim is not accepted`);
      if (isIssuersFault(cause))
        throw new MemveilError('unavailable', "The JWT issuer's keys cannot be fetched.", { cause });
      throw refusal('its form or signature is wrong');
    }
  }

  return async (jwt) => {
    const payload = await verify(jwt);
    const { data: claims, error } = Claims.safeParse(payload);
    if (!claims) throw refusal(`its "${String(error.issues[0]?.path[0])}" claim is not valid`);
    // A user claim that cannot be read must not leave the token unbound.
    const userId = CallerId.optional().safeParse(payload[userClaim]);
    if (!userId.success) throw refusal(`its "${userClaim}" claim is not valid`);

    const { tenant, teams, layers } = claims;
    const granted = claims.scope ?? claims.scp ?? [];
    const agent = claims.agent ?? claims.client_id ?? claims.azp ?? 'jwt';
    return {
      tenant,
      agent,
      teams,
      layers,
      scopes: SCOPES.filter((scope) => granted.includes(scope)),
      user: userId.data === undefined ? null : (await tenants.user(tenant, userId.data)).lookup,
      root: false,
      // A subject may be a person's id, so the audit trail gets only its keyed hash.
      credential: `jwt:${(await tenants.cipher(tenant)).blind('subject', payload.sub ?? agent)}`,
    };
  };
}

function isIssuersFault(error: unknown): boolean {
  if (!(error instanceof errors.JOSEError)) return true;
  return (
    error instanceof errors.JWKSTimeout ||
    error instanceof errors.JWKSInvalid ||
    error.code === 'ERR_JOSE_GENERIC'
  );
}

function refusal(reason: string): MemveilError {
  return new MemveilError('unauthenticated', `The JWT is refused: ${reason}.`);
}
