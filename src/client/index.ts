/** `memveil/client`. It needs only `fetch`. */
import type { RememberRequest as AnyRememberRequest } from '../contract/memories.js';
import type { WithMessages } from '../contract/messages.js';

export { MemveilError, type MemveilErrorCode } from './errors.js';
export type { Listing } from './listing.js';
export { Memveil, type RecallInput } from './memveil.js';
export type { Report } from './report.js';
export type { CallOptions, ClientOptions } from './transport.js';
export { beginChat, type Chat } from './chat/openai.js';
export type { MemoryOptions } from './chat/remote-memory.js';

export type { AuditEntry } from '../contract/compliance/audit.js';
export type { Page } from '../contract/common.js';
export type { Erasure, Receipt } from '../contract/compliance/erasures.js';
export type { ExportLine } from '../contract/compliance/export.js';
export type { Fact } from '../contract/facts.js';
export type { Memory, RememberReply } from '../contract/memories.js';
export type { RecallReply } from '../contract/recall.js';
export type { Relay } from '../contract/relays.js';
export type { Session } from '../contract/sessions.js';
export type { Task } from '../contract/tasks.js';

export type RememberRequest = WithMessages<AnyRememberRequest>;
