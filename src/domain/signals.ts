/** The components of a memory's ranking score. */
export const SIGNALS = [
  'keyword',
  'vector',
  'neighbours',
  'session',
  'speaker',
  'time',
  'substance',
  'recency',
  'reranker',
] as const;
export type Signal = (typeof SIGNALS)[number];
export type Signals = Record<Signal, number>;

export function scaledSignals(signals: Signals, scale: number): Signals {
  return Object.fromEntries(SIGNALS.map((signal) => [signal, signals[signal] * scale])) as Signals;
}
