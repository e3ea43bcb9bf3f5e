import type { ComponentChildren, VNode } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import type { CaseFields } from '../../src/contract/compliance/cases.js';
import { SessionContext } from '../session.js';

/** A field's value by its name. An empty one is undefined. */
export type Values = (name: string, options?: { asTyped: boolean }) => string | undefined;

/** Spaces around a value come from pasting, so they are dropped unless `asTyped` asks for them. */
export function valuesOf(typed: Record<string, string> = {}): Values {
  return (name, options) => (options?.asTyped ? typed[name] : typed[name]?.trim()) || undefined;
}

const typedIn = (form: HTMLFormElement): Record<string, string> =>
  Object.fromEntries(new FormData(form)) as Record<string, string>;

export function Form({
  label,
  keep,
  onSubmit,
  children,
}: {
  label: string;
  /** The name under which its values are kept while other pages are open. */
  keep?: string;
  /** `button` is the `value` of the button that was pressed. */
  onSubmit: (values: Values, button: string | undefined) => void;
  children: ComponentChildren;
}): VNode {
  const form = useRef<HTMLFormElement>(null);
  const kept = useContext(SessionContext)?.kept;
  useLayoutEffect(() => {
    for (const [name, value] of Object.entries((keep && kept?.forms[keep]) || {})) {
      const field = form.current?.elements.namedItem(name) as HTMLInputElement | null;
      if (!field || field.dataset['unkept'] !== undefined || value === '') continue;
      Object.assign(field, field.type === 'checkbox' ? { checked: true } : { value });
      // A value that takes effect must be in sight.
      field.closest('details')?.setAttribute('open', '');
    }
  }, []);

  return (
    <form
      ref={form}
      class="fields"
      aria-label={label}
      autocomplete="off"
      onInput={({ currentTarget }) => keep && kept && (kept.forms[keep] = typedIn(currentTarget))}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(
          valuesOf(typedIn(event.currentTarget)),
          (event.submitter as HTMLButtonElement | null)?.value,
        );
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
  placeholder?: string;
  type?: 'text' | 'password' | 'date' | 'number';
  required?: boolean;
  wide?: boolean;
}

/** The browser is asked neither to keep what is typed nor to send it to a spelling service. */
const PRIVATE = { autocomplete: 'off', autocapitalize: 'off', spellcheck: false } as const;

export function Field({ label, initial, type = 'text', wide, ...rest }: FieldProps): VNode {
  return (
    <label class={wide ? 'field wide' : 'field'}>
      <span>{label}</span>
      <input
        // oxlint-disable-next-line typescript/no-unnecessary-type-assertion -- Preact's types take one input type at a time.
        type={type as 'text'}
        step={type === 'number' ? 'any' : undefined}
        defaultValue={initial}
        {...rest}
        {...PRIVATE}
      />
    </label>
  );
}

export function LongField({ name, label, initial }: Pick<FieldProps, 'name' | 'label' | 'initial'>): VNode {
  return (
    <label class="field wide">
      <span>{label}</span>
      <textarea name={name} rows={5} required defaultValue={initial} {...PRIVATE} />
    </label>
  );
}

export function Choice({
  name,
  label,
  options,
  onChange,
}: {
  name: string;
  label: string;
  options: readonly (readonly [value: string, text: string])[];
  onChange?: (value: string) => void;
}): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <select name={name} onChange={({ currentTarget }) => onChange?.(currentTarget.value)}>
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** An `unkept` box is clear again when the page is next opened. */
export function Check({ name, label, unkept }: { name: string; label: string; unkept?: boolean }): VNode {
  return (
    <label class="check wide">
      <input type="checkbox" name={name} data-unkept={unkept} /> {label}
    </label>
  );
}

/** What every privacy request records. */
export function CaseInputs(): VNode {
  return (
    <div class="fields">
      <Field name="reference" label="Your case number" placeholder="nothing personal" />
      <Field name="receivedAt" label="Received on, if not today" type="date" />
    </div>
  );
}

export function caseOf(values: Values): CaseFields {
  return { reference: values('reference'), receivedAt: values('receivedAt') };
}

/** A day where the reader is, as the instant at which it begins, so many days on. */
export function startOf(day: string | undefined, later = 0): string | undefined {
  if (day === undefined) return undefined;
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + later);
  return Number.isNaN(start.getTime()) ? day : start.toISOString();
}
