import type { VNode } from 'preact';
import { Table } from './display.js';
import { timeText } from './time.js';

export function Bars({ rows }: { rows: readonly { name: string; count: number }[] }): VNode {
  const most = Math.max(...rows.map(({ count }) => count));
  return (
    <dl class="bars">
      {rows.map(({ name, count }) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <span class="bar series-0" style={{ width: `${(75 * count) / most}%` }} />
            {count.toLocaleString()}
          </dd>
        </div>
      ))}
    </dl>
  );
}

const sum = (counts: readonly number[]): number => counts.reduce((a, b) => a + b, 0);

/** A column for each day, stacked from one count for each of `series`. A table has the same figures. */
export function DayColumns({
  label,
  series,
  days,
}: {
  label: string;
  series: readonly string[];
  days: readonly { day: string; counts: readonly number[] }[];
}): VNode {
  const most = Math.max(1, ...days.map(({ counts }) => sum(counts)));
  const totals = series.map((_, i) => sum(days.map(({ counts }) => counts[i] ?? 0)));
  return (
    <figure class="stack chart">
      <ul class="row bare meta">
        {series.map((name, i) => (
          <li key={name}>
            <span class={`key series-${i}`} /> {name}: <strong>{totals[i]?.toLocaleString()}</strong>
          </li>
        ))}
      </ul>
      <div role="img" aria-label={`${label}. The table below has the same figures.`}>
        <p class="meta">{most.toLocaleString()} a day</p>
        <div class="columns">
          {days.map(({ day, counts }) => (
            <div key={day} title={`${timeText(day)}: ${sum(counts).toLocaleString()}`}>
              {counts.map(
                (count, i) =>
                  count > 0 && <span class={`series-${i}`} style={{ height: `${(100 * count) / most}%` }} />,
              )}
            </div>
          ))}
        </div>
        <p class="meta axis">
          {[days[0], days.at(-1)].map((end) => end && <span>{timeText(end.day)}</span>)}
        </p>
      </div>
      <details>
        <summary>As a table, by days in UTC</summary>
        <Table
          label={label}
          rows={days.filter(({ counts }) => sum(counts) > 0)}
          columns={{
            Day: ({ day }) => timeText(day),
            ...Object.fromEntries(
              series.map((name, i) => [
                name,
                ({ counts }: (typeof days)[number]) => counts[i]?.toLocaleString(),
              ]),
            ),
          }}
        />
      </details>
    </figure>
  );
}
