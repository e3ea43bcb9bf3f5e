import type { Role } from '../domain/roles.js';

export interface Said {
  role: Role;
  content: string;
  name?: string | undefined;
  at?: string | undefined;
  sourceId?: string | undefined;
}

export interface Turn extends Said {
  sessionId: string;
}

export interface Question {
  query: string;
  /** A label by which results are grouped. */
  kind?: string | undefined;
  /** When it is asked. The default is the time of the dialogue's last turn. */
  now?: string | undefined;
  /** The source ids of the turns that contain the answer. */
  evidence: string[];
  /** Strings that the context must all contain. An empty list says that no memory is relevant. */
  need?: string[] | undefined;
  /** Words that a right answer contains. */
  answer?: string | undefined;
  /** Values that were once the answer, and no longer are. */
  stale: string[];
  /** Messages sent just before the question, in the same new session. */
  after: Said[];
}

/** One user's turns, and the questions to ask once they are all stored. */
export interface Dialogue {
  userId: string;
  language?: string | undefined;
  turns: Turn[];
  questions: Question[];
}
