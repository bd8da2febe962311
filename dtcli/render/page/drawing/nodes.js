// The tree's nodes and their folds. A path, the list of branches taken from the root, names a node in any
// version of a tree. Nothing here recurses, since a tree may have thousands of levels.

export class Nodes {
  // `folded` is what the drawing shows. `byHand` is the user's own choice, if there was one.
  // A tree or a new subtree starts with up to `readable` nodes unfolded.
  constructor(entries, readable) {
    this.readable = readable;
    this.all = entries.map((entry, number) => ({ ...entry, number, children: [], level: 0, folded: false }));
    this.root = this.all[0];
    for (const node of this.all) {
      node.parent = this.all[node.parent] ?? null;
      node.position = node.parent ? node.parent.children.push(node) - 1 : 0;
      node.level = node.parent ? node.parent.level + 1 : 0;
      node.leaves = node.leaf ? 1 : 0;
    }
    for (const node of this.all.slice(1).reverse()) node.parent.leaves += node.leaves;
  }

  // By number or by path. A path that leaves the tree gives the last node on it.
  find(name) {
    if (!Array.isArray(name)) return this.all[name];
    let node = this.root;
    for (const position of name) {
      if (!node.children[position]) break;
      node = node.children[position];
    }
    return node;
  }

  // Those that no fold hides, in reading order.
  shown(isFolded = (node) => node.folded) {
    const shown = [], waiting = [this.root];
    while (waiting.length) {
      const node = waiting.pop();
      shown.push(node);
      if (!isFolded(node)) for (const child of node.children.toReversed()) waiting.push(child);
    }
    return shown;
  }

  // Opens `depth` levels below `top` or, if that is null, as many as are readable.
  unfoldTo(depth, top = this.root) {
    let layer = [top], count = 1;
    for (let level = 0; layer.length; level++) {
      const next = layer.flatMap((node) => node.children);
      count += next.length;
      const open = depth === null ? level === 0 || count <= this.readable : level < depth;
      for (const node of layer) Object.assign(node, { folded: !open && !node.leaf, byHand: undefined });
      layer = next;
    }
  }

  // The folds as text, with a sign for each node in reading order: its branches, after "+" if it is
  // folded, or "-" if that was by hand.
  folds() {
    const signOf = ({ folded, byHand, children }) => `${byHand ? "-" : folded ? "+" : ""}${children.length}`;
    return this.shown(() => false).map(signOf).join(" ");
  }

  // Takes the folds of a tree that may have had another shape. What has grown since is unfolded, if readable.
  restoreFolds(folds) {
    const waiting = [this.root];
    for (const sign of folds.split(" ")) {
      const node = waiting.pop(), branches = Math.abs(sign);
      if (node && !node.leaf) {
        if (branches) node.folded = "+-".includes(sign[0]);
        else this.unfoldTo(null, node);
        if (sign[0] === "-") node.byHand = true;
        else node.byHand &&= undefined;
      }
      for (let position = branches - 1; position >= 0; position--) waiting.push(node?.children[position]);
    }
  }
}

// From the node's parent up to the root.
export function* ancestors(node) {
  for (let above = node.parent; above; above = above.parent) yield above;
}

export const pathTo = (node) => [node, ...ancestors(node)].reverse().slice(1).map((step) => step.position);

// The node itself, or the folded one that hides it.
export const standIn = (node) => [...ancestors(node)].findLast((above) => above.folded) ?? node;
