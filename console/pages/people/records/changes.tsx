/** Deleting or correcting one record, with all that goes with it. */
import type { VNode } from 'preact';
import type { Dependents } from '../../../../src/contract/compliance/deletions.js';
import type { Fact } from '../../../../src/contract/facts.js';
import type { Memory } from '../../../../src/contract/memories.js';
import { Confirm } from '../../../parts/confirm.js';
import { Notice } from '../../../parts/display.js';
import { ifCode } from '../../../parts/failure.js';
import { CaseInputs, caseOf, LongField } from '../../../parts/forms.js';
import { succeeded, warned, type Outcome } from '../../../parts/outcomes.js';
import { Records, RecordText } from '../../../parts/records.js';
import { timeText } from '../../../parts/time.js';
import { counted, wordsOf } from '../../../parts/words.js';
import { useSession } from '../../../session.js';

/** Whose records are looked at, and how. */
export interface Shown {
  userId: string;
  team: string | undefined;
  reveal: boolean;
}

/** Undefined if the key may not know of holds. */
type Held = boolean | undefined;

const UNDER_HOLD = 'hidden now, kept until the hold is lifted';
const HOLD_UNKNOWN =
  'If a legal hold stands, it is kept until that is lifted. To see holds, the key needs erase or pii:export.';

function useTouched({ userId, team, reveal }: Shown, id: string) {
  const { api } = useSession();
  const isHeld = async (): Promise<Held> => (await api.inventory({ userId })).held;
  return {
    isHeld,
    preview: async () => ({
      ...(await api.deletions.dependents(id, { userId, team, reveal })),
      held: await isHeld(),
    }),
  };
}

function Consequences({ memories, facts, others, held }: Dependents & { held: Held }): VNode {
  const count = memories.length + facts.length + others;
  return (
    <>
      <p>
        {count === 0
          ? 'Nothing else goes with it.'
          : `${counted(count, 'record')} came from it alone, and will go too:`}
      </p>
      <Records records={[...facts, ...memories]} />
      {others > 0 && (
        <p class="quiet">{counted(others, 'record')} of these cannot be shown, such as hand-overs.</p>
      )}
      {held ? (
        <Notice tone="warn">A legal hold stands, so this is not final. It is {UNDER_HOLD}.</Notice>
      ) : (
        <p>It cannot be undone. {held === undefined && HOLD_UNKNOWN}</p>
      )}
    </>
  );
}

function fateOf(what: string, held: Held): Outcome {
  if (held) return warned(`${what} is ${UNDER_HOLD}.`);
  return held === undefined
    ? succeeded(`${what} is hidden from every agent.`, HOLD_UNKNOWN)
    : succeeded(`${what} is deleted.`);
}

export function DeleteRecord({ record, ...shown }: Shown & { record: Memory | Fact }): VNode {
  const { api } = useSession();
  const { preview, isHeld } = useTouched(shown, record.id);
  const [what, records, of] =
    'predicate' in record
      ? ['fact', api.facts, `the fact ${wordsOf(record.predicate)}`]
      : ['memory', api.memories, `the ${record.kind} of ${timeText(record.at)}`];
  return (
    <Confirm
      label="Delete"
      of={of}
      question={`Delete this ${what}?`}
      isGrave
      preview={preview}
      act={async () => {
        // After a lost reply, the record is gone already.
        await records
          .delete(record.id, { userId: shown.userId, team: shown.team })
          .catch(ifCode(['not_found'], undefined));
        return fateOf(`The ${what}`, await isHeld());
      }}
    >
      {(touched) => (
        <>
          <blockquote>
            <RecordText record={record} />
          </blockquote>
          {what === 'fact' && <p>Any message that it came from stays.</p>}
          <Consequences {...touched} />
        </>
      )}
    </Confirm>
  );
}

export function CorrectMemory({ memory, ...shown }: Shown & { memory: Memory }): VNode {
  const { api } = useSession();
  const { preview, isHeld } = useTouched(shown, memory.id);
  return (
    <Confirm
      label="Correct"
      of={`the ${memory.kind} of ${timeText(memory.at)}`}
      question="Correct this memory?"
      preview={preview}
      act={async ({ values }) => {
        const request = {
          userId: shown.userId,
          team: shown.team,
          text: values('text') ?? '',
          ...caseOf(values),
        };
        const { facts, warnings = [], pending } = await api.memories.correct(memory.id, request);
        const old = fateOf('The old text', await isHeld());
        return (warnings.length > 0 || old.tone === 'warn' ? warned : succeeded)(
          `The memory is corrected, and states ${counted(facts.length, 'fact')}.`,
          old.text,
          pending.length > 0 && 'A search index has yet to catch up.',
          ...warnings.map(({ message }) => message),
        );
      }}
    >
      {(touched) => (
        <>
          <LongField name="text" label="The whole new text" initial={memory.text} />
          <CaseInputs />
          <p>The old text is deleted, and facts are read afresh from the new one.</p>
          <Consequences {...touched} />
        </>
      )}
    </Confirm>
  );
}
