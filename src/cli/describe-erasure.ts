import type { Erasure, ErasurePreview, Receipt } from '../contract/compliance/erasures.js';

const WAITING = {
  pending: 'The server or "memveil sweep" will finish the erasure.',
  held: 'The erasure will finish when the legal hold is lifted.',
};

const storeName = ({ store, adapter }: { store: string; adapter: string }): string =>
  `  ${`${store} (${adapter})`.padEnd(20)}`;

export function describeErasure({ notice, id, status, receipt }: Erasure): string {
  if (notice && receipt) return `${notice}\nSigned receipt of request ${id}, which says so: ${receipt.jws}`;
  if (!receipt)
    return `Erasure ${id} is ${status}. Agents can no longer read the data. ${WAITING[status === 'held' ? status : 'pending']}`;
  return [`Erasure ${id} is ${status}. ${describeFindings(receipt)}`, `Signed receipt: ${receipt.jws}`].join(
    '\n',
  );
}

export function describeFindings({ notice, users, keyCheck, stores }: Omit<Receipt, 'jws'>): string {
  if (users === 0) return notice ?? 'No user was known, so there was nothing to erase.';
  return [
    `${users === 1 ? "The user's key is" : `The keys of ${users} users are`} destroyed.`,
    `  ${'key'.padEnd(20)}${keyCheck}`,
    ...stores.map(
      (line) => `${storeName(line)}${line.deleted} deleted, ${line.remaining} remaining. ${line.check}`,
    ),
  ].join('\n');
}

export function describePreview({ notice, users, held, stores }: ErasurePreview): string {
  if (users === 0) return notice ?? 'No user is known, so nothing would be erased.';
  return [
    `This would erase ${users === 1 ? 'one user' : `${users} users`}${held > 0 ? `, ${held} under a legal hold` : ''}:`,
    ...stores.map((line) => `${storeName(line)}${line.count ?? 'down'}`),
  ].join('\n');
}

/** One line, for a user in a list. */
export function summaryOf(outcome: Erasure | ErasurePreview): string {
  if (outcome.status === 'preview')
    return outcome.users === 0
      ? 'not known'
      : `${outcome.stores[0]?.count} records${outcome.held > 0 ? ', held' : ''}`;
  const { status, id, receipt } = outcome;
  return receipt ? `${receipt.users === 0 ? 'not known' : 'erased'}  ${receipt.jws}` : `${status}  ${id}`;
}
