/** Says what an action really did, and has the page loaded anew. */
import { createContext, type ComponentChildren, type VNode } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import type { Tone } from './display.js';

export interface Outcome {
  tone: Tone;
  text: string;
}

type Sentence = string | false | null | undefined;

export const succeeded = (...sentences: Sentence[]): Outcome => ({
  tone: 'good',
  text: sentences.filter(Boolean).join(' '),
});
export const warned = (...sentences: Sentence[]): Outcome => ({ ...succeeded(...sentences), tone: 'warn' });

interface Reporting {
  /** Counts the actions so far. */
  changes: number;
  report: (outcome: Outcome) => void;
}

const ReportingContext = createContext<Reporting>({ changes: 0, report() {} });

export const useOutcomes = (): Reporting => useContext(ReportingContext);

/** The outcome floats over the page, so that nothing moves. It stays until it is dismissed or `place` changes. */
export function Outcomes({ place, children }: { place: string; children: ComponentChildren }): VNode {
  const [changes, setChanges] = useState(0);
  const [outcome, setOutcome] = useState<Outcome>();
  useEffect(() => setOutcome(undefined), [place]);
  function report(latest: Outcome): void {
    setOutcome(latest);
    setChanges((before) => before + 1);
  }

  return (
    <ReportingContext.Provider value={{ changes, report }}>
      {children}
      <aside class="outcome unprinted" aria-label="Outcome" aria-live="polite">
        {outcome && (
          <div key={changes} class={outcome.tone}>
            <p>{outcome.text}</p>
            <button onClick={() => setOutcome(undefined)}>Dismiss</button>
          </div>
        )}
      </aside>
    </ReportingContext.Provider>
  );
}
