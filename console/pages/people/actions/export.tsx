import type { VNode } from 'preact';
import { Confirm } from '../../../parts/confirm.js';
import { nameOf, Notice } from '../../../parts/display.js';
import { download, downloadLines, gather } from '../../../parts/download.js';
import { CaseInputs, caseOf, Field, type Values } from '../../../parts/forms.js';
import { succeeded, warned, type Outcome } from '../../../parts/outcomes.js';
import { counted } from '../../../parts/words.js';
import { byRef, useSession, type Who } from '../../../session.js';

const NOT_SAVED = 'No file was saved.';

/** An address has commas in it, so values are separated by semicolons. */
function listIn(text = ''): string[] {
  return text.split(';').flatMap((value) => value.trim() || []);
}

export function Exports({ who }: { who: Who }): VNode {
  const { api } = useSession();

  async function saveReport({ values }: { values: Values }): Promise<Outcome> {
    const request = {
      ...byRef(who),
      ...caseOf(values),
      own: listIn(values('own')),
      hide: listIn(values('hide')),
    };
    const { html, fileName, notice, warning, leftOut } = await api.people.report(request);
    if (notice) return warned(notice, NOT_SAVED);
    download(fileName, 'text/html', html);
    return (warning ? warned : succeeded)(
      `Saved ${fileName}. Read it before you send it.`,
      `It masks ${counted(leftOut.maskedValues, 'value')} that may be other people's, and leaves out ${counted(leftOut.privateRecords, 'private note')} and ${counted(leftOut.holds, 'hold')}.`,
      warning,
    );
  }

  async function saveExport({ values }: { values: Values }): Promise<Outcome> {
    const lines = await gather(api.export({ ...byRef(who), ...caseOf(values) }));
    if (lines.every(({ type }) => type === 'header' || type === 'end'))
      return warned(
        'The export has no records: no user has exactly this id, or they are being erased.',
        NOT_SAVED,
      );
    const name = downloadLines(['export', values('reference') ?? who.ref?.slice(0, 8)], lines);
    return succeeded(
      `Saved ${name}, with ${counted(lines.length, 'line')}. Do not send it to the person as it is.`,
    );
  }

  return (
    <>
      <Confirm
        label="Report for the person"
        answer="Download"
        isPrimary
        question={`Make a report for ${nameOf(who)}?`}
        act={saveReport}
      >
        <p>
          One file to read or print: what is stored, where it came from, until when it is kept, and who saw
          it. It shows the details that they gave as their own. Other people's stay masked, and holds and
          agents' private notes are left out.
        </p>
        <CaseInputs />
        <Field name="own" label="Also show these details of theirs" placeholder="separated by semicolons" />
        <Field name="hide" label="Hide these, which are not theirs" placeholder="separated by semicolons" />
      </Confirm>
      <Confirm
        label="Raw export"
        answer="Download"
        question={`Export all that is stored about ${nameOf(who)}?`}
        act={saveExport}
      >
        <Notice tone="warn">
          This file is for machines, and is not fit to send to the person. It has other people's details
          unmasked, the case numbers of holds, and agents' private notes.
        </Notice>
        <CaseInputs />
      </Confirm>
    </>
  );
}
