import type { VNode } from 'preact';
import type { Fact } from '../../../../src/contract/facts.js';
import { distinct, itemAt } from '../../../../src/platform/lists.js';
import { wordsOf } from '../../../parts/words.js';

const MOST_FACTS = 24;
const [ROW, NODE_HEIGHT, BEND] = [40, 30, 44];
const [LONGEST_NAME, LONGEST_EDGE] = [21, 16];

/** A letter's width, with room to spare. */
const LETTER = 9;

interface Node {
  name: string;
  /** The predicate of the edge that leads to it. */
  edge: string;
  depth: number;
  row: number;
  children: Node[];
}

/** The user, then whatever else has facts, each with its values to the right. A pet or a relative has its own beyond it. */
function layOut(facts: readonly Fact[]): { nodes: Node[]; rows: number } {
  const nodes: Node[] = [];
  const placed = new Set<string>();
  let rows = 0;
  function place(name: string, edge: string, depth: number): Node {
    const own = depth < 2 && !placed.has(name) ? facts.filter(({ subject }) => subject === name) : [];
    if (own.length > 0) placed.add(name);
    const children = own.map(({ value, predicate }) => place(value, predicate, depth + 1));
    const row = children.length > 0 ? ((children[0]?.row ?? 0) + (children.at(-1)?.row ?? 0)) / 2 : rows++;
    const node = { name, edge, depth, row, children };
    nodes.push(node);
    return node;
  }
  const subjects = distinct(facts.map(({ subject }) => subject)).toSorted(
    (a, b) => Number(b === 'user') - Number(a === 'user'),
  );
  for (const subject of subjects) if (!placed.has(subject)) place(subject, '', 0);
  return { nodes, rows };
}

interface Column {
  x: number;
  width: number;
}

type Placed = Node & Column;

/** One for each depth. Each is as wide as its longest label, so that a phone shows the first two without scrolling. */
function columnsOf(nodes: readonly Node[]): Column[] {
  const columns: Column[] = [];
  let level = nodes.filter(({ depth }) => depth === 0);
  while (level.length > 0) {
    const left = columns.at(-1);
    const x = left ? left.x + left.width + BEND + longest(level.map(edgeOf)) * LETTER * 0.8 : 1;
    columns.push({ x, width: longest(level.map(nameOf)) * LETTER + 20 });
    level = level.flatMap(({ children }) => children);
  }
  return columns;
}

const longest = (labels: readonly string[]): number => Math.max(...labels.map(({ length }) => length));
const nameOf = ({ name }: Node): string => shortened(name, LONGEST_NAME);
const edgeOf = ({ edge }: Node): string => shortened(wordsOf(edge), LONGEST_EDGE);
const yOf = ({ row }: Node): number => row * ROW + ROW / 2 + 4;
const shortened = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text;

export function FactGraph({ facts }: { facts: readonly Fact[] }): VNode | null {
  if (facts.length === 0) return null;
  const { nodes: tree, rows } = layOut(facts.slice(0, MOST_FACTS));
  const columns = columnsOf(tree);
  const placed = (node: Node): Placed => ({ ...node, ...itemAt(columns, node.depth) });
  const nodes = tree.map(placed);
  return (
    <figure>
      <div class="scroller" tabIndex={0} role="group" aria-label="Diagram of the current facts">
        <svg
          class="graph"
          width={Math.max(...nodes.map(({ x, width }) => x + width)) + 1}
          height={rows * ROW + 6}
          role="img"
          aria-label="The table below has the same facts."
        >
          {nodes.flatMap((from) => from.children.map((to) => <Edge from={from} to={placed(to)} />))}
          {nodes.map((node) => (
            <g class={node.depth === 0 ? 'node root' : 'node'}>
              <title>{node.name}</title>
              <rect
                x={node.x}
                y={yOf(node) - NODE_HEIGHT / 2}
                width={node.width}
                height={NODE_HEIGHT}
                rx={NODE_HEIGHT / 2}
              />
              <text x={node.x + node.width / 2} y={yOf(node)}>
                {nameOf(node)}
              </text>
            </g>
          ))}
        </svg>
      </div>
      {facts.length > MOST_FACTS && (
        <figcaption class="quiet">
          The diagram shows the first {MOST_FACTS} facts. The table has the rest.
        </figcaption>
      )}
    </figure>
  );
}

function Edge({ from, to }: { from: Placed; to: Placed }): VNode {
  const [start, end] = [from.x + from.width, to.x];
  return (
    <g class="edge">
      <path
        d={`M${start} ${yOf(from)} C${start + 30} ${yOf(from)} ${start + 10} ${yOf(to)} ${start + BEND} ${yOf(to)} H${end}`}
      />
      <text x={end - 8} y={yOf(to) - 6}>
        {edgeOf(to)}
      </text>
    </g>
  );
}
