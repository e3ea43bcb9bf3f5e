import type { Role } from '../domain/records.js';

export interface Turn {
  sourceId: string;
  sessionId: string;
  role: Role;
  name?: string | undefined;
  content: string;
  at?: string | undefined;
}

export interface Question {
  query: string;
  /** The source ids of the turns that hold the answer. */
  evidence: string[];
}

/** One user's turns, and the questions to ask once they are all stored. */
export interface Dialogue {
  userId: string;
  turns: Turn[];
  questions: Question[];
}
