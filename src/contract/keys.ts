import { z } from 'zod';
import { LAYERS, SCOPES, TEAM_RIGHTS } from '../domain/access.js';
import { CallerId, listOf, Name, Time, UtcTime } from './common.js';

export const Teams = z.record(Name, z.enum(TEAM_RIGHTS));

export const CreateKeyRequest = z.strictObject({
  agent: Name,
  scopes: listOf(z.enum(SCOPES), 1, SCOPES.length),
  userId: CallerId.optional().describe('Binds the key to one user.'),
  tenant: Name.optional().describe('Only the root key may name another tenant than its own.'),
  teams: Teams.optional().describe("The key's right in each team. The key has no access to other teams."),
  layers: listOf(z.enum(LAYERS), 1, LAYERS.length)
    .optional()
    .describe('The kinds of record that the key may write with `memory:write`. The default is all.'),
  expiresAt: Time.optional().describe('When the key expires. The default is never.'),
});
export type CreateKeyRequest = z.infer<typeof CreateKeyRequest>;

export const CreatedKey = z.object({
  id: z.string(),
  key: z.string().describe('The API key. It is shown only this once.'),
});
export type CreatedKey = z.infer<typeof CreatedKey>;

export const ListKeysQuery = z.strictObject({ tenant: Name.optional() });

export const Key = z.object({
  id: z.string(),
  tenant: z.string(),
  agent: z.string(),
  scopes: z.array(z.enum(SCOPES)),
  teams: Teams,
  layers: z.array(z.enum(LAYERS)),
  userBound: z.boolean(),
  createdAt: UtcTime,
  expiresAt: UtcTime.nullable(),
  lastUsedAt: UtcTime.nullable().describe('Accurate to a minute'),
});
export type Key = z.infer<typeof Key>;

export const Me = Key.pick({
  tenant: true,
  agent: true,
  scopes: true,
  teams: true,
  layers: true,
  userBound: true,
}).extend({
  root: z.boolean(),
});
export type Me = z.infer<typeof Me>;
