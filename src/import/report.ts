import type { MemveilError } from '../platform/errors.js';

const PROBLEMS_KEPT = 100;

export interface Position {
  /** The file within a zip. */
  file?: string | undefined;
  line: number;
  /** Counts from 1 among the items that begin on the same line. */
  item?: number | undefined;
}

/** A position alone, without the content of what stands there. */
export function positionOf({ file, line, item }: Position): Position {
  return { file, line, item };
}

/** A row that was not imported. The reason may name a field, never a value. */
export interface Problem extends Position {
  reason: string;
}

type Counts = Partial<Record<string, number>>;
type Outcome = 'imported' | 'existing' | 'skipped';

/** Each row ends up in one of the three counts, by its type, or among the rejected. */
export interface Summary extends Record<Outcome, Counts> {
  rejected: number;
  /** The first rejected rows. */
  problems: Problem[];
  /** Why an index is still behind the ledger. */
  pending: string | null;
  /** The error that stopped the import. */
  stopped: string | null;
}

export interface Listener {
  onProblem(problem: Problem): void;
  onProgress(rows: number): void;
}

export class Report {
  readonly summary: Summary = {
    imported: {},
    existing: {},
    skipped: {},
    rejected: 0,
    problems: [],
    pending: null,
    stopped: null,
  };
  #rows = 0;

  constructor(private readonly listener: Listener) {}

  count(outcome: Outcome, type: string): void {
    const counts = this.summary[outcome];
    counts[type] = (counts[type] ?? 0) + 1;
    this.listener.onProgress(++this.#rows);
  }

  reject(position: Position, reason: string): void {
    const problem = { ...positionOf(position), reason };
    if (this.summary.rejected++ < PROBLEMS_KEPT) this.summary.problems.push(problem);
    this.listener.onProblem(problem);
    this.listener.onProgress(++this.#rows);
  }
}

/** The error's message without its path in the request, because the operator never saw that request. */
export function reasonOf({ message }: MemveilError): string {
  return message.replace(/^(?:messages|knownValues)\[\d+\]\./, '').replace(/\.$/, '');
}
