/** Imports chat history, and mem0's memories. */
import { LAYERS } from '../domain/access.js';
import { partsOf, utterancesIn } from '../masking/messages.js';
import { canonicalJson } from '../platform/json.js';
import { groupBy } from '../platform/lists.js';
import { fromIso, hasPassed } from '../platform/time.js';
import type { Cipher } from '../vault/keys/cipher.js';
import type { Entry } from './entry.js';
import { inBatches } from './batches.js';
import { Dates, type DateOrder } from './read/dates.js';
import { entryOf, type Defaults } from './read/entries.js';
import type { History } from './read/item.js';
import type { Problem } from './report.js';
import type { Checked, Run } from './run.js';
import { DERIVED, storeEntries } from './store-entries.js';

export interface HistoryOptions extends Defaults {
  dateOrder?: DateOrder | undefined;
  timeZone?: string | undefined;
}

const UNREAD_NAMES = 20;

/** Reads the whole file once, and refuses it if anything in it could be read in two ways. */
export async function checkHistory(
  history: History,
  options: HistoryOptions,
  note: (text: string) => void,
): Promise<Checked> {
  const unread = new Set<string>();
  const items = history.open((name) => {
    // An odd field name may be personal data, so it is not printed.
    if (unread.size < UNREAD_NAMES) unread.add(/^\p{L}[\p{L} _()-]{0,40}\d{0,2}$/u.test(name) ? name : '…');
  });
  const dates = new Dates(options.timeZone ?? 'UTC', options.dateOrder);
  const seen = { rows: 0, good: 0, withMedia: 0, withoutRole: 0, shortened: 0 };
  const accounts = new Set<string>();
  let firstProblem: Problem | undefined;
  for await (const item of items()) {
    seen.rows++;
    if ('leftOut' in item) continue;
    if (item.account !== undefined && accounts.size < 2) accounts.add(item.account);
    const entry = entryOf(item, options, dates);
    if ('reason' in entry) firstProblem ??= entry;
    else {
      seen.good++;
      seen.withMedia += Number(utterancesIn(entry.message).unstored.length > 0);
      seen.shortened += Number(item.isShortened ?? false);
      seen.withoutRole += Number(entry.isRoleAssumed ?? false);
    }
  }

  if (seen.rows === 0) throw history.refusal(1, 'the file holds no messages');
  if (seen.good === 0 && firstProblem)
    throw history.refusal(
      firstProblem.line,
      `${firstProblem.reason}${seen.rows > 1 ? '. No other row can be read either' : ''}`,
      firstProblem.file,
    );
  const order = dates.settle(history);
  if (order)
    note(
      `Dates are read with the ${order === 'dmy' ? 'day' : 'month'} first, like the file's unambiguous dates.`,
    );
  if (dates.hasLocalTimes && options.timeZone === undefined)
    note('Times with no zone are read as UTC. --time-zone names another.');
  if (unread.size > 0) note(`These fields are not imported: ${[...unread].join(', ')}.`);
  if (seen.withoutRole > 0) note(`Messages that name no role are read as the user's: ${seen.withoutRole}.`);
  if (seen.withMedia > 0) note(`Messages whose media is left out: ${seen.withMedia}.`);
  if (seen.shortened > 0)
    note(`Messages whose attachments, thinking, tool use or inserted text are left out: ${seen.shortened}.`);
  if (accounts.size > 1)
    note("The export holds the conversations of several accounts. They are all read as one user's.");

  async function* entries(run: Run, cipher: Cipher | undefined): AsyncIterable<Entry> {
    for await (const item of items()) {
      if ('leftOut' in item) {
        run.report.count('skipped', item.leftOut);
        continue;
      }
      const entry = entryOf(item, options, dates);
      if ('reason' in entry) run.report.reject(entry, entry.reason);
      else if (partsOf(entry.message).length === 0) run.report.count('skipped', 'media message');
      else if (hasPassed(fromIso(entry.request.expiresAt) ?? null, run.clock()))
        run.report.count('skipped', 'expired memory');
      else yield withSourceId(run, cipher, entry);
    }
  }

  return {
    rows: seen.rows,
    async store(run) {
      const cipher = await run.services?.tenants.cipher(run.caller.tenant);
      await inBatches(entries(run, cipher), (batch) =>
        storeEntries(run, [...groupBy(batch, ({ request }) => request.sessionId).values()].flat(), LAYERS),
      );
    },
  };
}

/**
 * Gives a message with no id a hash of its content and of how many identical messages came before it. So a second "yes"
 * is a second message, and adding or mending a row changes no other row's id. The hash is keyed, because a fact keeps
 * its source's id after the message is gone, and a plain hash would let someone test a guess at the text.
 */
function withSourceId({ scratch }: Run, cipher: Cipher | undefined, entry: Entry): Entry {
  const { request, message } = entry;
  if (message.sourceId !== undefined) return entry;
  const said = partsOf(message).map(({ text, tool }) => [tool, text.trim()]);
  const identity = canonicalJson([
    request.userId,
    request.sessionId,
    message.role,
    message.name,
    message.at,
    said,
  ]);
  const occurrence = String(scratch.occurrence(identity));
  // Without a key nothing is stored yet, so the id only has to be unique within the file.
  const hash = cipher?.blind('import', identity, occurrence) ?? JSON.stringify(entry.position);
  return { ...entry, message: { ...message, sourceId: DERIVED + hash } };
}
