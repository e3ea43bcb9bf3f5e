import { createRemoteJWKSet, errors, jwtVerify, type JWTPayload } from 'jose';
import { z } from 'zod';
import { CallerId, Name } from '../contract/common.js';
import { Teams } from '../contract/keys.js';
import { DEFAULT_TENANT, LAYERS, SCOPES, type Credential } from '../domain/access.js';
import { MemveilError } from '../platform/errors.js';
import type { Clock } from '../platform/time.js';
import type { Tenants } from '../vault/tenants.js';
import { WrongCredential } from './wrong-credential.js';

export interface JwtSettings {
  /** The placeholder `{tenantid}` stands for the JWT's `tid` claim, as in Microsoft Entra's metadata. */
  issuer: string;
  audiences: readonly string[];
  jwksUrl: string;
  /** The claim that binds a JWT to one user. */
  userClaim: string;
  requireUser: boolean;
  /** The claim that names the tenant. If this is set, every JWT must have the claim. */
  tenantClaim: string | undefined;
  /** The scopes come from the first of these claims that the JWT has. */
  scopeClaims: readonly string[];
  scopePrefix: string;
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

const ScopeList = z.union([z.array(z.string()), z.string().transform((scopes) => scopes.split(' '))]);
const Layers = z.array(z.enum(LAYERS)).default([...LAYERS]);
/** An OAuth client id serves as the agent's name. An id that is not a valid name is ignored. */
const ClientName = Name.optional().catch(undefined);

export function jwtVerifier(
  settings: JwtSettings,
  tenants: Tenants,
  clock: Clock,
): (jwt: string) => Promise<Credential> {
  const keys = createRemoteJWKSet(new URL(settings.jwksUrl));
  const { userClaim, requireUser, tenantClaim, scopeClaims, scopePrefix } = settings;

  async function verify(jwt: string): Promise<JWTPayload> {
    try {
      const rules = { algorithms: ALGORITHMS, requiredClaims: ['exp'], clockTolerance: 5 };
      return (await jwtVerify(jwt, keys, { ...rules, currentDate: new Date(clock()) })).payload;
    } catch (cause) {
      if (cause instanceof errors.JWTExpired) throw refusal('it has expired');
      if (cause instanceof errors.JWTClaimValidationFailed)
        throw refusal(`its "${cause.claim}" claim is not accepted`);
      if (isKeyFetchFailure(cause))
        throw new MemveilError('unavailable', "The JWT issuer's keys cannot be fetched.", { cause });
      throw new WrongCredential('The JWT is refused: its form or signature is wrong.');
    }
  }

  return async (jwt) => {
    const payload = await verify(jwt);
    checkIssuerAndAudience(payload, settings);
    function claim<T>(name: string, schema: z.ZodType<T>): T {
      const { success, data } = schema.safeParse(payload[name]);
      if (success) return data;
      throw refusal(`its "${name}" claim is ${payload[name] === undefined ? 'missing' : 'not valid'}`);
    }

    const tenant = claim(tenantClaim ?? 'tenant', tenantClaim ? Name : Name.default(DEFAULT_TENANT));
    // A malformed user claim is refused. Ignoring it would give the JWT access to all users.
    const userId = claim<string | undefined>(userClaim, requireUser ? CallerId : CallerId.optional());
    const [granted = []] = scopeClaims
      .filter((name) => name in payload)
      .map((name) => claim(name, ScopeList));
    const agent =
      claim('agent', Name.optional()) ?? claim('client_id', ClientName) ?? claim('azp', ClientName) ?? 'jwt';
    return {
      tenant,
      agent,
      teams: claim('teams', Teams.default({})),
      layers: claim('layers', Layers),
      scopes: SCOPES.filter((scope) => granted.includes(scope) || granted.includes(scopePrefix + scope)),
      user: userId === undefined ? null : (await tenants.user(tenant, userId)).lookup,
      userId,
      root: false,
      // A subject may be a person's id, so the audit trail gets only its keyed hash.
      credential: `jwt:${(await tenants.cipher(tenant)).blind('subject', payload.sub ?? agent)}`,
    };
  };
}

function checkIssuerAndAudience(payload: JWTPayload, { issuer, audiences }: JwtSettings): void {
  const { iss, aud, tid, client_id: client, token_use: use } = payload;
  if (iss !== issuer.replace('{tenantid}', () => String(tid)))
    throw refusal('its "iss" claim is not accepted');
  // Amazon Cognito's access tokens have no audience, and name the app client.
  const claimed: unknown[] = [aud ?? (use === 'access' ? client : undefined)].flat();
  if (!audiences.some((audience) => claimed.includes(audience)))
    throw refusal('its "aud" claim is not accepted');
}

function isKeyFetchFailure(error: unknown): boolean {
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
