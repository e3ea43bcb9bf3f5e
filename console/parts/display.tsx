import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { TOKEN_PATTERN } from '../../src/domain/tokens.js';
import type { Who } from '../session.js';

export function Section({ title, children }: { title: string; children: ComponentChildren }): VNode {
  const id = useId();
  return (
    <section aria-labelledby={id}>
      <h2 id={id}>{title}</h2>
      {children}
    </section>
  );
}

/** Stored text, with its tokens marked. It is isolated, so that its writing direction cannot reorder what is around it. */
export function Stored({ text }: { text: string }): VNode {
  const pieces: ComponentChildren[] = [];
  let position = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN_PATTERN)) {
    pieces.push(text.slice(position, index), <span class="token">{token}</span>);
    position = index + token.length;
  }
  return (
    <bdi class="stored">
      {pieces}
      {text.slice(position)}
    </bdi>
  );
}

export type Tone = 'good' | 'warn' | 'bad' | 'plain';

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Notice({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }): VNode {
  return (
    <p class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      {children}
    </p>
  );
}

/** Stands where something would be if the key had the scope. */
export function Needs({ scope, to }: { scope: string; to: string }): VNode {
  return (
    <p class="quiet">
      To {to}, the key needs <code>{scope}</code>.
    </p>
  );
}

/** A user, as text. Quotes show the spaces around an id, which make it another id. */
export function nameOf({ userId, ref }: Who): string {
  if (userId === null) return `the user with ref ${ref?.slice(0, 8)}`;
  return userId === userId.trim() ? userId : `"${userId}"`;
}

/** At phone width each row of a table with many columns becomes a block, and each cell shows its column's name. */
export function Table<Row>({
  label,
  rows,
  columns,
}: {
  label: string;
  rows: readonly Row[];
  columns: Record<string, ((row: Row) => ComponentChildren) | false>;
}): VNode {
  const shown = Object.entries(columns).flatMap(([name, cell]) => (cell ? [{ name, cell }] : []));
  return (
    <table aria-label={label} class={shown.length > 3 ? 'stacking' : undefined}>
      <thead>
        <tr>
          {shown.map(({ name }) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, i) => (
          <tr key={(row as { id?: string }).id ?? i}>
            {shown.map(({ name, cell }) => (
              <td key={name} data-label={name}>
                <div>{cell(row)}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Details({ items }: { items: Record<string, ComponentChildren> }): VNode {
  return (
    <dl>
      {Object.entries(items).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
