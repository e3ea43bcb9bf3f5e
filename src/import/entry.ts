import type { RememberRequest } from '../contract/memories.js';
import type { Message } from '../contract/messages.js';
import type { Position } from './report.js';

/** One message that has passed its checks, with everything needed to write it. */
export interface Entry {
  position: Position;
  agent: string;
  request: Omit<RememberRequest, 'messages' | 'text'>;
  message: Message;
  /** The row named no role, so `user` is assumed. */
  isRoleAssumed?: boolean;
  /** For a line of an export: the record's id and version in the installation that exported it. */
  original?: { id: string; version: number | undefined };
}

/** An entry's rough size in characters. */
export function sizeOf({ message, request }: Entry): number {
  return JSON.stringify([message, request]).length;
}
