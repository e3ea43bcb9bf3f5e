import type { Deletion } from '../contract/compliance/deletions.js';
import { EXIT, print, warn, type OutputOptions } from './output.js';

const WAITING = {
  pending: 'The server or "memveil sweep" will finish it.',
  held: 'It will finish when a legal hold or a restriction is lifted.',
};

/** Prints a deletion, and sets the exit code if it has not finished. */
export function printDeletion(options: OutputOptions, deletion: Deletion): void {
  warn(deletion);
  print(options, deletion, describeDeletion(deletion));
  if (deletion.status in WAITING) process.exitCode = EXIT.unfinished;
}

function describeDeletion({
  notice,
  id,
  status,
  memories,
  facts,
  others,
  spaces,
  shortened,
  waiting,
  waitingFor,
  receipt,
}: Deletion): string {
  const where = spaces === undefined ? '' : ` Users and teams concerned: ${spaces}.`;
  const earlier = shortened === undefined ? '' : ` Records with an earlier expiry: ${shortened}.`;
  const counts = `Memories: ${memories}. Facts: ${facts}. Other records: ${others}.${where}${earlier}`;
  const delayed = waiting
    ? ` Of those, held or restricted: ${waiting}. The receipt would wait for them.`
    : '';
  if (status === 'preview') return notice ?? `This is what would be deleted. ${counts}${delayed}`;
  if (status !== 'completed')
    return `Deletion ${id} is ${status}. ${WAITING[status]} So far it has found these. ${counts}${waitingFor ? `\nIt waits for these refs: ${waitingFor.join(' ')}` : ''}`;
  return `${notice ?? `Deletion ${id} is completed. ${counts}`}\nSigned receipt: ${receipt?.jws}`;
}
