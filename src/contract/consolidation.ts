import { z } from 'zod';
import { Pending } from './common.js';
import { Memory } from './memories.js';

export const Consolidation = z.object({
  merged: z.int().describe('Near-duplicates that another memory now stands for'),
  insights: z.array(Memory).describe('Those that are new, or were made anew'),
  pending: Pending,
});
export type Consolidation = z.infer<typeof Consolidation>;
