import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import type { Fact } from '../../src/contract/facts.js';
import { TOKEN_PATTERN } from '../../src/domain/tokens.js';
import { DAY, HOUR, MINUTE } from '../../src/platform/time.js';

export function Section({ title, children }: { title: string; children: ComponentChildren }): VNode {
  const id = useId();
  return (
    <section aria-labelledby={id} tabIndex={-1}>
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

export function FactText({ fact: { subject, predicate, value } }: { fact: Fact }): VNode {
  return (
    <>
      <Stored text={`${subject} · ${wordsOf(predicate)}: `} />
      <strong>
        <Stored text={value} />
      </strong>
    </>
  );
}

/** `lives_in` as "lives in". A token keeps its underscores. */
export function wordsOf(name: string): string {
  return name.includes('[') ? name : name.replaceAll('_', ' ');
}

export type Tone = 'good' | 'warn' | 'bad' | 'plain';

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

const FORMATS = {
  day: new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' }),
  minute: new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
  second: new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'long' }),
};

export function Time({ at, to = 'minute' }: { at: string; to?: keyof typeof FORMATS }): VNode {
  return (
    <time dateTime={at} title={at}>
      {FORMATS[to].format(Date.parse(at))}
    </time>
  );
}

export function ageOf(at: string): string {
  const ms = Date.now() - Date.parse(at);
  const unit = Object.entries({ day: DAY, hour: HOUR, minute: MINUTE }).find(([, size]) => ms >= size);
  return unit ? counted(Math.floor(ms / unit[1]), unit[0]) : 'under a minute';
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString()} ${count === 1 ? one : many}`;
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
