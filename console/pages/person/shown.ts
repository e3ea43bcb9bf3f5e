/** How one person's records are being looked at. */
export interface Shown {
  userId: string;
  reveal: boolean;
  /** Counts the deletions so far. */
  changes: number;
  onChange: () => void;
}
