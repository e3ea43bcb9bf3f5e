import type { RememberRequest } from '../contract/memories.js';
import type { Message } from '../contract/messages.js';
import type { Position } from './report.js';

/** One message that has passed its checks, with all that its write needs. */
export interface Entry {
  position: Position;
  agent: string;
  request: Omit<RememberRequest, 'messages' | 'text'>;
  message: Message;
  /** The row named no role, and is taken for the words of its user. */
  isRoleAssumed?: boolean;
  /** For a line of an export, its record where that was exported. */
  original?: { id: string; version: number | undefined };
}

/** About how many characters it holds. */
export function sizeOf({ message, request }: Entry): number {
  return JSON.stringify([message, request]).length;
}
