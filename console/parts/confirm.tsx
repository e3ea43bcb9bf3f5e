/** Before an action, a question shows what it will touch. After it, an outcome says what happened. */
import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { CallOptions } from '../../src/client/transport.js';
import { Failure, isUncertain, Refusal, useAction } from './failure.js';
import { Form, type Values } from './forms.js';
import { Loaded, useLoad } from './loading.js';
import { useOutcomes, type Outcome } from './outcomes.js';

interface QuestionProps<Preview> {
  question: string;
  /** The text of the button that acts. */
  answer: string;
  isGrave?: boolean;
  /** Finds what the action will touch. Nothing can be done until that is on the screen. */
  preview?: () => Promise<Preview>;
  /** The part of the preview that must still be true at the press. If it is not, the new preview is shown instead. */
  gist?: (preview: Preview) => unknown;
  /** Whether the preview leaves anything to do. */
  isPossible?: (preview: Preview) => boolean;
  /** What is to be read before answering. It may hold fields. */
  children: ComponentChildren | ((preview: Preview) => ComponentChildren);
  /** `once` is the same at each attempt, so that a retry after a lost reply is not carried out twice. */
  act: (answer: { values: Values; preview: Preview; once: CallOptions }) => Promise<Outcome | void>;
}

interface ConfirmProps<Preview> extends Omit<QuestionProps<Preview>, 'answer'> {
  /** The button's text, and for screen readers what it is about. */
  label: string;
  of?: string;
  answer?: string;
  isPrimary?: boolean;
}

const CHANGED =
  'Nothing was done, because this changed after you opened it. Read it again: it now shows how things stand.';

/** A button whose action waits for a second, deliberate press. */
export function Confirm<Preview = null>({ label, of, isPrimary, ...question }: ConfirmProps<Preview>): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button
        class={isPrimary ? 'primary' : undefined}
        aria-label={of && `${label} ${of}`}
        onClick={() => setOpen(true)}
      >
        {label}
      </button>
      {isOpen && <Question answer={label} {...question} onClose={() => setOpen(false)} />}
    </>
  );
}

export function Question<Preview = null>(props: QuestionProps<Preview> & { onClose: () => void }): VNode {
  const { question, answer, isGrave, gist, isPossible = () => true, children, act, onClose } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const [title, action, { report }] = [useId(), useAction(), useOutcomes()];
  const [once] = useState(() => ({ idempotencyKey: crypto.getRandomValues(new Uint32Array(4)).join('-') }));
  const look = props.preview ?? (async () => null as Preview);
  const [first, [later, setLater]] = [useLoad(look, []), useState<Preview>()];
  const preview = later === undefined ? first : { ...first, data: later };
  const shown = preview.error === undefined ? preview.data : undefined;
  const wasSent = useRef(false);
  const mayAct = shown !== undefined && isPossible(shown);
  const lastError = useRef<unknown>(undefined);
  lastError.current = action.error;
  useLayoutEffect(
    () => dialog.current?.querySelector('[role=alert]')?.scrollIntoView({ block: 'nearest' }),
    [action.error],
  );
  useLayoutEffect(() => dialog.current?.showModal(), []);

  async function carryOut(values: Values): Promise<void> {
    if (!mayAct) return;
    // After a lost reply, the change may be this action's own, and `once` settles that.
    if (gist && !wasSent.current) {
      const now = await look();
      setLater(now);
      if (JSON.stringify(gist(now)) !== JSON.stringify(gist(shown))) throw new Refusal(CHANGED);
    }
    const outcome = await act({ values, preview: shown, once }).catch((error: unknown) => {
      wasSent.current ||= isUncertain(error);
      throw error;
    });
    dialog.current?.close();
    onClose();
    if (outcome) report(outcome);
  }

  function leave(): void {
    onClose();
    if (isUncertain(lastError.current))
      report({
        tone: 'warn',
        text: 'It is not known whether that was done. The page shows how things stand now.',
      });
  }

  return (
    <dialog
      ref={dialog}
      aria-labelledby={title}
      onClose={leave}
      onCancel={(event) => action.isBusy && event.preventDefault()}
    >
      <h2 id={title} tabIndex={-1} autofocus>
        {question}
      </h2>
      <Form label={question} onSubmit={(values) => action.run(() => carryOut(values))}>
        <div class="wide stack">
          <Loaded from={preview} what="what this would touch">
            {(data) =>
              typeof children === 'function'
                ? (children as (data: Preview) => ComponentChildren)(data)
                : children
            }
          </Loaded>
          <Failure
            error={action.error}
            note={
              isUncertain(action.error) &&
              'This may or may not have been done. It is safe to press the button again.'
            }
          />
        </div>
        <button type="button" disabled={action.isBusy} onClick={() => dialog.current?.close()}>
          Cancel
        </button>
        <button class={isGrave ? 'grave' : 'primary'} disabled={!mayAct} aria-busy={action.isBusy}>
          {answer}
        </button>
      </Form>
    </dialog>
  );
}
