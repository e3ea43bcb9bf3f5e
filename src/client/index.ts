/** `memveil/client`. It needs only `fetch`. */
export { MemveilError, type MemveilErrorCode } from './errors.js';
export type { Listing } from './listing.js';
export { Memveil, type RecallInput } from './memveil.js';
export type { Report } from './report.js';
export type { CallOptions, ClientOptions } from './transport.js';
export { beginChat, type Chat } from './chat/openai.js';
export type { MemoryOptions } from './chat/turn.js';

export type { AuditEntry } from '../contract/compliance/audit.js';
export type { Page } from '../contract/common.js';
export type { Erasure, Receipt } from '../contract/compliance/erasures.js';
export type { ExportLine } from '../contract/compliance/export.js';
export type { Fact } from '../contract/facts.js';
export type { Memory, RememberReply, RememberRequest } from '../contract/memories.js';
export type { RecallReply } from '../contract/recall.js';
export type { Relay } from '../contract/relays.js';
export type { Session } from '../contract/sessions.js';
export type { Task } from '../contract/tasks.js';
