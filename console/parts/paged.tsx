import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Listing } from '../../src/client/listing.js';
import { Loaded, useLoad } from './loading.js';

interface Props<Item> {
  list: () => Listing<Item>;
  /** When these change, it begins at the first page again. */
  inputs: readonly unknown[];
  /** When this changes, the same page is loaded anew. */
  variant?: unknown;
  what: string;
  empty: ComponentChildren;
  children: (items: Item[]) => ComponentChildren;
}

/** One page of a list at a time, however long the list is. */
export function Paged<Item>(props: Props<Item>): VNode {
  const { list, variant, what, empty, children } = props;
  const inputs = JSON.stringify(props.inputs);
  const [turned, setTurned] = useState<{ inputs: string; cursors: string[] }>();
  const cursors = turned?.inputs === inputs ? turned.cursors : [];
  const load = useLoad(() => list().page(cursors.at(-1)), [inputs, cursors, variant]);
  const next = load.data?.nextCursor ?? null;
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (turned) top.current?.focus();
  }, [turned]);
  const turn = (to: string[]): void => setTurned({ inputs, cursors: to });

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
