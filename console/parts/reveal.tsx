import type { VNode } from 'preact';
import { useSession } from '../session.js';
import { Confirm } from './confirm.js';
import { Needs } from './display.js';

/** Switches a page between tokens and real values. `whose` completes the question. */
export function RevealButton({
  whose,
  reveal,
  setReveal,
}: {
  whose: string;
  reveal: boolean;
  setReveal: (reveal: boolean) => void;
}): VNode {
  if (!useSession().may('pii:reveal')) return <Needs scope="pii:reveal" to="see real names and numbers" />;
  if (reveal) return <button onClick={() => setReveal(false)}>Mask again</button>;
  return (
    <Confirm
      label="Reveal"
      question={`Show the real names and numbers of ${whose}?`}
      act={async () => setReveal(true)}
    >
      <p>Each page that you see unmasked goes on the audit trail, with your key.</p>
    </Confirm>
  );
}
