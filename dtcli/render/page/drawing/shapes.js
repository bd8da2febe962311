// A layout's boxes as SVG, in the look of the other pictures.

import { percentage, svg } from "./elements.js";
import { BAR, LEADING, PADDING, paragraph } from "./measure.js";

// The branches to these boxes, with the lit ones on top.
export function branchShapes(boxes, lit) {
  const path = (className, some) =>
    svg("path", { class: className, d: some.map((box) => `M${box.line.join("L")}`).join(""), "aria-hidden": true });
  return [path("branches", boxes), path("branches followed", boxes.filter((box) => lit.has(box.node)))];
}

// `share` is how much of a case reaches the node, if any does. From a `distant` view no text can be read.
export function nodeShape(box, colours, { share, selected, active, distant } = {}) {
  const { node, x, y, width, height, title, notes, mark, folded } = box;
  const radius = node.leaf ? 9 : 0;
  const part = share < 1 - 1e-9 && (node.leaf || folded) ? percentage(share) : "";
  const states = { node: true, leaf: node.leaf, folded, lit: share !== undefined, selected, active };
  const ring = (className, gap) =>
    svg("rect", { class: className, x: x - gap, y: y - gap, width: width + 2 * gap, height: height + 2 * gap, rx: radius + gap });
  const condition = node.parent ? `${node.subject} ${node.branch}: ` : "";
  const attributes = {
    class: Object.keys(states).filter((state) => states[state]).join(" "),
    role: "treeitem",
    "data-node": node.number,
    "aria-label": condition + [node.title, ...node.notes, node.mark, part && `${part} of this case`].filter(Boolean).join(", "),
    "aria-level": node.level + 1,
    "aria-posinset": node.position + 1,
    "aria-setsize": node.parent?.children.length ?? 1,
    "aria-expanded": node.leaf ? undefined : String(!folded),
    "aria-selected": String(Boolean(selected)),
  };
  const frame = [
    states.lit && ring("glow", 3),
    selected && ring("selection", 3),
    active && ring("cursor", 6),
    svg("rect", { class: "card", x, y, width, height, rx: radius, fill: node.fill, stroke: node.outline }),
  ];
  const contents = distant ? [] : [
    box.label && labelShape(box.label),
    textShape("title", title, x + width / 2, y + 4, node.ink),
    textShape("notes", notes, x + width / 2, y + 3 + title.height, node.ink),
    ...barShapes(node.mix, colours, x + PADDING, y + title.height + notes.height + 5, width - 2 * PADDING),
    !node.leaf && toggleShape(box.toggle, folded),
    mark && badgeShape(mark, x + (width - mark.width) / 2, y + height - mark.height - 6),
    part && badgeShape(paragraph(part, "note"), x + 4, y + height - 6),
  ];
  return svg("g", attributes, frame, contents);
}

function textShape(className, { lines }, x, top, fill) {
  const spans = lines.map((line, at) => svg("tspan", { x, y: top + LEADING * at + 12 }, line));
  return svg("text", { class: className, fill }, ...spans);
}

function labelShape(label) {
  const { x, y, width, height } = label;
  const ground = svg("rect", { x: x - 2, y, width: width + 4, height });
  return svg("g", { class: "edge" }, ground, textShape("", label, x + width / 2, y));
}

function barShapes(mix, colours, left, y, width) {
  return mix.map((share, at) => {
    const x = left;
    left += share * width;
    return share > 0 && svg("rect", { class: "bar", x, y, width: share * width, height: BAR, fill: colours[at] });
  });
}

function toggleShape([x, y], folded) {
  return svg(
    "g",
    { class: "toggle", transform: `translate(${x} ${y})` },
    svg("circle", { class: "reach", r: 12 }),
    svg("circle", { r: 7 }),
    svg("path", { d: folded ? "M-4 0H4M0 -4V4" : "M-4 0H4" }),
  );
}

function badgeShape(words, x, y) {
  const { width, height } = words, ground = svg("rect", { x: x - 4, y, width: width + 8, height, rx: 4 });
  return svg("g", { class: "badge" }, ground, textShape("", words, x + width / 2, y));
}
