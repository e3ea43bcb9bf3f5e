import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Listing } from '../../src/client/listing.js';
import { Loaded, useLoad } from './requests.js';

interface Props<Item> {
  list: () => Listing<Item>;
  /** When these change, it begins at the first page again. */
  inputs: readonly unknown[];
  /** When this changes, the same page is loaded anew. */
  variant?: unknown;
  what: string;
  empty: string;
  children: (items: Item[]) => ComponentChildren;
}

/** One page of a list at a time, however long the list is. */
export function Paged<Item>(props: Props<Item>): VNode {
  return <Pages key={JSON.stringify(props.inputs)} {...props} />;
}

function Pages<Item>({ list, variant, what, empty, children }: Props<Item>): VNode {
  const [cursors, setCursors] = useState<string[]>([]);
  const load = useLoad(() => list().page(cursors.at(-1)), [cursors, variant]);
  const next = load.data?.nextCursor ?? null;
  const top = useRef<HTMLDivElement>(null);
  const hasTurned = useRef(false);
  useEffect(() => {
    if (hasTurned.current) top.current?.focus();
  }, [cursors]);
  function turn(to: string[]): void {
    hasTurned.current = true;
    setCursors(to);
  }

  return (
    <div ref={top} tabIndex={-1} role="group" aria-label={`Page ${cursors.length + 1} of the ${what}`}>
      <Loaded from={load} what={`the ${what}`}>
        {({ items }) =>
          items.length > 0 ? (
            children(items)
          ) : (
            <p class="quiet">
              {cursors.length === 0 && next === null
                ? empty
                : 'Nothing is left on this page. Turn to another.'}
            </p>
          )
        }
      </Loaded>
      {(cursors.length > 0 || next !== null) && (
        <nav class="row pager" aria-label={`Pages of the ${what}`}>
          <button disabled={cursors.length === 0} onClick={() => turn(cursors.slice(0, -1))}>
            Previous
          </button>
          <span class="quiet">Page {cursors.length + 1}</span>
          <button disabled={next === null} onClick={() => next !== null && turn([...cursors, next])}>
            Next
          </button>
        </nav>
      )}
    </div>
  );
}
