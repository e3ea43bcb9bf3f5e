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
  receipt,
}: Deletion): string {
  const where = spaces === undefined ? '' : ` Users and teams concerned: ${spaces}.`;
  const earlier = shortened === undefined ? '' : ` Records with an earlier expiry: ${shortened}.`;
  const counts = `${memories} memories, ${facts} facts and ${others} other records.${where}${earlier}`;
  if (status === 'preview') return notice ?? `This would delete ${counts}`;
  if (status !== 'completed') return `Deletion ${id} is ${status}. It has found ${counts} ${WAITING[status]}`;
  return `${notice ?? `Deletion ${id} is completed. It deleted ${counts}`}\nSigned receipt: ${receipt?.jws}`;
}
