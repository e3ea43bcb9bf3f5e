import { z } from 'zod';
import { LIMITS } from '../../domain/limits.js';
import { filledText, Pending, Person, Where } from '../common.js';
import { Fact } from '../facts.js';
import { Memory } from '../memories.js';
import { KnownValues, MaskingDegraded } from '../messages.js';
import { CaseFields, Warnings } from './cases.js';

export const CorrectionRequest = z.strictObject({
  ...Where,
  ...Person,
  text: filledText(LIMITS.textLength).describe('The whole new text'),
  knownValues: KnownValues.optional(),
  ...CaseFields,
});
export type CorrectionRequest = z.infer<typeof CorrectionRequest>;

export const Correction = Memory.extend({
  facts: z.array(Fact).describe('The facts that the new text states'),
  requestId: z
    .string()
    .optional()
    .describe('Present if a `reference` was given. `GET /requests/{id}` has the receipt.'),
  pending: Pending,
  degraded: MaskingDegraded,
  warnings: Warnings,
});
export type Correction = z.infer<typeof Correction>;
