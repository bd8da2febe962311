// The conditions from the root down to one of the drawing's nodes.

export function pathInWords(nodes, number) {
  const conditions = [];
  for (let node = nodes[number]; node.parent >= 0; node = nodes[node.parent]) conditions.push(`${node.subject} ${node.branch}`);
  return conditions.reverse().join("  ›  ") || "The root";
}
