import type { VNode } from 'preact';
import type { ListedPerson } from '../../../src/contract/compliance/people.js';
import { Badge, nameOf, Stored } from '../../parts/display.js';
import { useSession, type Who } from '../../session.js';

export function PersonLink({ who: { userId, ref } }: { who: Who }): VNode {
  const { kept } = useSession();
  const known = kept.people.findIndex((other) => other.userId === userId && other.ref === ref);
  const position = known >= 0 ? known : kept.people.push({ userId, ref }) - 1;
  return (
    <a href={`#/people/${kept.visit}-${position}`}>
      <Stored text={nameOf({ userId, ref })} />
    </a>
  );
}

export function Standing({
  state,
  held,
  restricted,
}: Pick<ListedPerson, 'state' | 'held' | 'restricted'>): VNode {
  const marks = [
    state === 'being_erased' && 'being erased',
    held && 'legal hold',
    restricted && 'restricted',
  ].filter(Boolean);
  return (
    <span class="row">
      {marks.length === 0 ? 'in use' : marks.map((mark) => <Badge tone="warn">{mark}</Badge>)}
    </span>
  );
}
