/** Editing a message or regenerating a reply makes a conversation a tree, of which the app shows one branch. */
export interface TreeNode {
  id: unknown;
  parent: unknown;
  /** When the message was written, in any unit. NaN if that is not known. */
  time: number;
}

/** The nodes from the root to `current`. If the export names no such node, the branch ends at the newest leaf. */
export function shownBranch<Node extends TreeNode>(nodes: readonly Node[], current: unknown): Node[] {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const branch = new Set<Node>();
  let node = byId.get(current) ?? newestLeaf(nodes);
  for (; node && !branch.has(node); node = byId.get(node.parent)) branch.add(node);
  return [...branch].toReversed();
}

/** Of two leaves with the same time or none, the later in the file is the newer. */
function newestLeaf<Node extends TreeNode>(nodes: readonly Node[]): Node | undefined {
  const parents = new Set(nodes.map(({ parent }) => parent));
  const leaves = nodes.filter(({ id }) => !parents.has(id));
  return leaves.toSorted((a, b) => (a.time || 0) - (b.time || 0)).at(-1) ?? nodes.at(-1);
}
