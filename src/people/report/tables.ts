import { html, type Html } from '../../platform/html.js';

export type Cell = Html | string | number;

/** The columns with stored text get more room. */
const WIDE = ['Noted', 'Text', 'Details'];

export function table(headings: readonly string[], rows: readonly (readonly Cell[])[]): Html {
  const head = headings.map(
    (heading) => html`<th scope="col" class="${WIDE.includes(heading) && 'wide'}">${heading}</th>`,
  );
  const body = rows.map(
    (cells) =>
      html`<tr>
        ${cells.map((cell) => html`<td>${cell}</td>`)}
      </tr>`,
  );
  return html`<table>
    <thead>
      <tr>
        ${head}
      </tr>
    </thead>
    <tbody>
      ${body}
    </tbody>
  </table>`;
}

/** A section with no rows is left out. */
export function section(
  title: string,
  intro: string,
  headings: readonly string[],
  rows: readonly (readonly Cell[])[],
): Html {
  return html`${
    rows.length > 0 &&
    html`<h2>${title}</h2>
      <p>${intro}</p>
      ${table(headings, rows)}`
  }`;
}

export function note(text: Cell): Html {
  return html`<div class="note">${text}</div>`;
}
