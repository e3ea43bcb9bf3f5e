import { ifUnreadable } from '../../platform/errors.js';
import { Interned } from '../../platform/interned.js';
import { giveWay } from '../../platform/pause.js';
import type { Ledger, SeqRange } from '../../stores/ledger/port.js';
import { EVEN_RESTRICTED } from '../../vault/space-records.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { isSearchable, readForIndex } from './entry.js';
import { openSegment, type Segment } from './segment.js';

export interface ReadSegment extends Segment {
  /** False if it was made just now, from a record. */
  isStored: boolean;
}

const SEGMENTS_PER_PAGE = 8;
const RECORDS_PER_PAGE = 50;
/** So many records take about as long as one segment. */
const RECORDS_PER_STEP = 10;

/**
 * Yields all of a space's searchable memories, in the order of their writing. A memory that is in no usable
 * segment is read from its record, and comes as a segment of its own.
 */
export async function* readSegments(
  ledger: Ledger,
  space: OpenSpace,
  { withPeriods = false } = {},
): AsyncIterable<ReadSegment> {
  const shared = new Interned();
  let [reached, records] = [0, 0];

  async function* fromRecords({ after, last }: SeqRange): AsyncIterable<ReadSegment> {
    for (let cursor = after; cursor < last;) {
      const page = await ledger.records.memoriesIn(space.id, { after: cursor, last }, RECORDS_PER_PAGE);
      // Lifting a restriction changes no record, so a team's index must already have the user's records.
      for (const record of await space.records.admit(page.filter(isSearchable), EVEN_RESTRICTED)) {
        if (++records % RECORDS_PER_STEP === 0) await giveWay();
        const memories = [await readForIndex(space, record, { shared, withPeriods })];
        yield { after: reached, last: (reached = record.seq), memories, isStored: false };
      }
      cursor = page[RECORDS_PER_PAGE - 1]?.seq ?? last;
    }
  }

  for (let cursor: number | undefined = 0; cursor !== undefined;) {
    const page = await ledger.segments.from(space.id, cursor, SEGMENTS_PER_PAGE);
    for (const stored of page) {
      if (reached > 0) await giveWay();
      // A damaged segment loses nothing, since the records are still there.
      const segment = await (async () => openSegment(space, stored))().catch(ifUnreadable(null));
      if (!segment) continue;
      yield* fromRecords({ after: reached, last: segment.after });
      yield { ...segment, after: reached, isStored: segment.after === reached };
      reached = segment.last;
    }
    cursor = page[SEGMENTS_PER_PAGE - 1]?.last;
  }
  yield* fromRecords({ after: reached, last: space.version });
}
