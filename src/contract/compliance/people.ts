import { z } from 'zod';
import { LIMITS } from '../../domain/limits.js';
import {
  CallerId,
  filledText,
  HashCursor,
  IdCursor,
  Paging,
  Pending,
  Person,
  UtcTime,
  wholeNumber,
} from '../common.js';
import { CaseFields, CaseReceipt, Warnings } from './cases.js';
import { Erasure } from './erasures.js';

const Identity = {
  userId: z.string().nullable().describe('Null where the id is not known. `ref` then serves in its place.'),
  ref: z.string(),
};

const Standing = {
  state: z.enum(['stored', 'being_erased']),
  held: z.boolean(),
  restricted: z.boolean(),
};

export const SearchRequest = z.strictObject({
  value: filledText(LIMITS.factValueLength).describe(
    'An e-mail address, a phone number, a name, any other vault value, or a user id',
  ),
  limit: wholeNumber(1, LIMITS.pageSize).default(100),
  cursor: IdCursor,
});
export type SearchRequest = z.infer<typeof SearchRequest>;

const Finding = {
  records: z
    .int()
    .describe("How many records have the value. For a match by user id, all of the user's records."),
  match: z
    .enum(['exact', 'partial'])
    .describe(
      '`partial` is a longer or shorter name or address, or a phone number that may be from another country.',
    ),
  types: z.array(z.string()).describe('The types under which the value is stored, such as EMAIL'),
};

export const FoundPerson = z.object({
  ...Identity,
  relation: z
    .enum(['user_id', 'own', 'someone_else', 'unknown'])
    .describe(
      "`user_id`: the value is this user's id. `own`: the user gave it as their own. `someone_else`: it belongs to somebody whom the user mentioned.",
    ),
  ...Finding,
  ...Standing,
  teams: z.array(z.string()).describe('The teams that have records about this user'),
});
export type FoundPerson = z.infer<typeof FoundPerson>;

export const SearchReply = z.object({
  notice: z
    .string()
    .optional()
    .describe('Present when the search is incomplete, found nobody, or found several owners.'),
  complete: z.boolean().describe('False while some users or teams are not in the index yet'),
  items: z.array(FoundPerson),
  teams: z
    .array(z.object({ team: z.string(), ...Finding }))
    .describe('The teams whose own memory has the value'),
  nextCursor: z.string().nullable(),
});
export type SearchReply = z.infer<typeof SearchReply>;

export const ListPeopleQuery = z.strictObject({
  only: z.enum(['held', 'restricted']).optional(),
  limit: Paging.limit,
  cursor: HashCursor,
});
export type ListPeopleQuery = z.infer<typeof ListPeopleQuery>;

export const ListedPerson = z.object({
  ...Identity,
  memories: z.int(),
  facts: z.int(),
  others: z.int().describe('How many tasks, relays, decisions and rolling summaries'),
  lastActiveAt: UtcTime.nullable().describe('When an agent last wrote, masked or recalled for the user'),
  ...Standing,
  suppressed: z.boolean(),
});
export type ListedPerson = z.infer<typeof ListedPerson>;

export const MergeRequest = z.strictObject({
  from: CallerId.describe('The id or the ref of the user who is copied and then erased'),
  into: CallerId.describe('The id or the ref of the user who gets the copies. This user may be new.'),
  ...CaseFields,
});
export type MergeRequest = z.infer<typeof MergeRequest>;

export const Merge = z.object({
  status: Erasure.shape.status.describe(
    "The status of the first user's erasure. In every status, the copies are complete.",
  ),
  newUser: z
    .boolean()
    .optional()
    .describe('Whether the merge made the second user. If you expected to find them, the id was mistyped.'),
  ids: z.record(z.string(), z.string()).describe("Each copied record's old id, with its new id"),
  tokens: z
    .record(z.string(), z.string())
    .optional()
    .describe("Each of the first user's tokens, with its new token. Absent when the request is repeated."),
  pending: Pending,
  erasure: Erasure,
  warnings: Warnings,
});
export type Merge = z.infer<typeof Merge>;

export const RestrictionRequest = z.strictObject({ ...Person, ...CaseFields });
export type RestrictionRequest = z.infer<typeof RestrictionRequest>;

export const Restriction = z.object({
  id: z.string().describe('For `GET /requests/{id}`'),
  reference: z.string().nullable(),
  since: UtcTime,
  receipt: CaseReceipt,
  warnings: Warnings,
});
export type Restriction = z.infer<typeof Restriction>;
