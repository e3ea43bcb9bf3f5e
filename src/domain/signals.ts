/** What a memory's score is made of. */
export const SIGNALS = [
  'keyword',
  'vector',
  'neighbours',
  'session',
  'speaker',
  'time',
  'substance',
  'recency',
] as const;
export type Signal = (typeof SIGNALS)[number];
export type Signals = Record<Signal, number>;
