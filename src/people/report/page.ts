import { Html, html } from '../../platform/html.js';
import type { Instant } from '../../platform/time.js';
import type { Report } from './gather.js';
import { disclosures, facts, identifiers, memories, retention, work } from './sections.js';
import { dayOf, textShower } from './wording.js';

/** The page loads nothing and runs nothing, wherever it is opened. */
export const REPORT_POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

const STYLE = new Html(`
body { font: 11pt/1.45 system-ui, sans-serif; color: #111; background: #fff; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.2rem; }
h2, h3 { break-after: avoid; }
table { width: 100%; table-layout: fixed; border-collapse: collapse; }
th, td { padding: 0.35rem 0.6rem 0.35rem 0; border-bottom: 1px solid #ccc; text-align: left; vertical-align: top; }
th.wide { width: 40%; }
tr { break-inside: avoid; }
.text { white-space: pre-wrap; overflow-wrap: break-word; unicode-bidi: isolate; }
.hidden, .note { color: #555; }
.hidden { font-style: italic; }
.note { font-size: 9pt; }
@media print { body { max-width: none; margin: 0; } }
`);

const STATES = {
  unknown:
    "We looked under the account below, and found nothing in our assistants' memory. This says nothing about any other account that you may have.",
  stored:
    'Our AI assistants remember earlier conversations so that they can help you better. This report shows what that memory has about you, where it came from, how long it is kept, and who has seen it.',
  being_erased:
    'Your data is being erased, and our assistants can no longer use it. Anything shown below has not been removed yet.',
};

/** One self-contained HTML file, in pieces. */
export function* reportPage(
  report: Report,
  { reference, at }: { reference: string | null; at: Instant },
): Iterable<string> {
  const { userId, state, restrictedAt, lines } = report;
  yield html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${REPORT_POLICY}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>Your personal data</title>
        <style>
          ${STYLE}
        </style>
      </head>
      <body>
        <main>
          <h1>Your personal data</h1>
          <p>${STATES[state]}</p>
          <ul>
            <li>Made on ${dayOf(at)}. All times are in UTC.</li>
            ${reference !== null && html`<li>Reference: <span class="text">${reference}</span></li>`}
            ${userId !== null && html`<li>Account: <span class="text">${userId}</span></li>`}
            ${restrictedAt !== null && html`<li>Since ${dayOf(restrictedAt)}, this data is only kept, and our assistants do not use it.</li>`}
          </ul>
          ${lines.length > 0 && html`<p>An identifier that may be another person's is replaced by words such as <span class="hidden">[name hidden]</span>. If one of them is yours, tell us and we will show it.</p>`}
        </main>
      </body>
    </html> `.source;
  const show = textShower(report.own);
  for (const section of state === 'unknown'
    ? []
    : [identifiers, facts, memories, work, disclosures, retention])
    yield `${section(report, show).source}\n`;
  yield html`<h2>Your rights</h2>
<p>You may ask us to correct or erase your data, to restrict its use, or to give it to you in a form that programs can read. You may also object to its use, and complain to your data protection authority.</p>
</main>
</body>
</html>
`.source;
}
