import { z } from 'zod';
import { Pending } from './common.js';
import { Memory } from './memories.js';

export const Consolidation = z.object({
  merged: z.int().describe('How many near-duplicates were merged into another memory'),
  insights: z.array(Memory).describe('The insights that were created or rebuilt'),
  pending: Pending,
});
export type Consolidation = z.infer<typeof Consolidation>;
