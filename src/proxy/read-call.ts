/** Reads who a proxied request is for, and takes that out of the request. */
import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';
import { userFor } from '../auth/permissions.js';
import { CallerId, Name } from '../contract/common.js';
import { parse, parseHeader } from '../contract/parse.js';
import type { Caller, User } from '../domain/access.js';
import { LIMITS } from '../domain/limits.js';
import { invalidField } from '../platform/errors.js';
import { isObject } from '../platform/json.js';
import type { Services } from '../services.js';
import { valueAt, type Body, type Format } from './format.js';

export interface ProxyCall {
  caller: Caller;
  format: Format;
  user: User;
  where: { userId: string | undefined; sessionId: string | undefined; team: string | undefined };
  recalls: boolean;
  stores: boolean;
  /** The client's request, without the fields that name the user. */
  request: Body;
  transcript: Body[];
}

const Switch = z.stringbool({ error: 'must be on or off' }).default(true);

export async function readCall(
  { tenants }: Services,
  caller: Caller,
  format: Format,
  { headers, body }: { headers: IncomingHttpHeaders; body: unknown },
): Promise<ProxyCall> {
  if (!isObject(body)) throw invalidField('body', 'must be a JSON object');
  const { user: named, safety_identifier, ...request } = body;
  const inBody = Object.entries({
    user: named,
    safety_identifier,
    'metadata.user_id': valueAt(body, 'metadata', 'user_id'),
  });
  const [field = 'user', value] = inBody.find(([, id]) => id !== undefined && id !== null) ?? [];
  // A bound credential decides, whatever the client's library puts into the request.
  const userId =
    caller.user === null
      ? (parseHeader(CallerId, headers, 'Memveil-User') ?? parse(CallerId.optional(), value, field))
      : undefined;
  if (userId === undefined && caller.user === null)
    throw invalidField(
      'Memveil-User',
      `is required, unless the credential is bound to a user or the request has "${format.provider === 'openai' ? 'user' : 'metadata.user_id'}"`,
    );
  const user = await userFor(tenants, caller, userId);

  if (isObject(request['metadata'])) {
    const { user_id: _userId, ...metadata } = request['metadata'];
    request['metadata'] = Object.keys(metadata).length > 0 ? metadata : undefined;
  }
  return {
    caller,
    format,
    user,
    where: {
      userId,
      sessionId: parseHeader(CallerId, headers, 'Memveil-Session'),
      team: parseHeader(Name, headers, 'Memveil-Team'),
    },
    recalls: parse(Switch, headers['memveil-recall'], 'Memveil-Recall'),
    stores: parse(Switch, headers['memveil-store'], 'Memveil-Store'),
    request,
    transcript: transcriptOf(request[format.transcript], format.transcript),
  };
}

function transcriptOf(given: unknown, field: Format['transcript']): Body[] {
  if (field === 'input' && typeof given === 'string') return [{ role: 'user', content: given }];
  if (field === 'input' && given === undefined) return [];
  if (!Array.isArray(given) || given.length > LIMITS.proxyMessages || !given.every(isObject))
    throw invalidField(field, `must be a list of at most ${LIMITS.proxyMessages} messages`);
  // These two are memveil's own fields, which are never masked.
  return given.map(({ at: _at, sourceId: _sourceId, ...message }) => message);
}
