import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useId, useRef, useState } from 'preact/hooks';
import { Failure, useAction } from './requests.js';

/** A field's value by its name. An empty one is undefined. */
export type Values = (name: string) => string | undefined;

export function Form({
  label,
  onSubmit,
  children,
}: {
  label: string;
  onSubmit: (values: Values) => void;
  children: ComponentChildren;
}): VNode {
  return (
    <form
      class="fields"
      aria-label={label}
      autocomplete="off"
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        onSubmit((name) => (data.get(name) as string | null) || undefined);
      }}
    >
      {children}
    </form>
  );
}

interface FieldProps {
  name: string;
  label: string;
  initial?: string;
  type?: 'text' | 'password' | 'date';
  required?: boolean;
  wide?: boolean;
}

/** The browser is asked neither to keep what is typed nor to send it to a spelling service. */
export function Field({ name, label, initial, type = 'text', required, wide }: FieldProps): VNode {
  return (
    <label class={wide ? 'field wide' : 'field'}>
      <span>{label}</span>
      <input
        name={name}
        // oxlint-disable-next-line typescript/no-unnecessary-type-assertion -- Preact's types take one input type at a time.
        type={type as 'text'}
        defaultValue={initial}
        required={required}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
      />
    </label>
  );
}

/** Asks for one user's id. `action` is the button's text. */
export function UserIdForm({
  label,
  action,
  initial,
  onSubmit,
}: {
  label: string;
  action: string;
  initial: string;
  onSubmit: (userId: string) => void;
}): VNode {
  return (
    <Form label={label} onSubmit={(values) => onSubmit(values('userId') ?? '')}>
      <Field name="userId" label="User id" initial={initial} required />
      <button class="primary">{action}</button>
    </Form>
  );
}

export function Choice({
  name,
  label,
  options,
}: {
  name: string;
  label: string;
  options: readonly (readonly [value: string, text: string])[];
}): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <select name={name}>
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

interface ConfirmProps {
  /** The button's text, and for screen readers what it is about. */
  label: string;
  of?: string;
  question: string;
  /** What is to be read before answering. It may hold fields. */
  children: ComponentChildren;
  isGrave?: boolean;
  act: (values: Values) => Promise<unknown>;
}

/** A button whose action waits for a second, deliberate press. */
export function Confirm(props: ConfirmProps): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button aria-label={props.of && `${props.label} ${props.of}`} onClick={() => setOpen(true)}>
        {props.label}
      </button>
      {isOpen && <Question {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function Question({
  label,
  question,
  children,
  isGrave,
  act,
  onClose,
}: ConfirmProps & { onClose: () => void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [title, action] = [useId(), useAction()];
  useEffect(() => dialog.current?.showModal(), []);

  async function answer(values: Values): Promise<void> {
    // The button may go with what it acts on, and the keyboard then carries on from the list around it.
    const around = dialog.current?.closest<HTMLElement>('[tabindex="-1"]');
    await act(values);
    dialog.current?.close();
    around?.focus({ preventScroll: true });
  }

  return (
    <dialog ref={dialog} aria-labelledby={title} onClose={onClose}>
      <h2 id={title}>{question}</h2>
      <Form label={question} onSubmit={(values) => action.run(() => answer(values))}>
        <div class="wide stack">
          {children}
          <Failure error={action.error} />
        </div>
        <button type="button" onClick={() => dialog.current?.close()}>
          Cancel
        </button>
        <button class={isGrave ? 'grave' : 'primary'} aria-busy={action.isBusy}>
          {label}
        </button>
      </Form>
    </dialog>
  );
}
