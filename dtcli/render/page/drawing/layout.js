// Where the cards go. A layout is { name, width, height, boxes }, with a box for each node in reading order:
// its card's place and size, its branch's `label`, the points of the `line` that leads to it, and its `toggle`.

import { measureCard, paragraph } from "./measure.js";

const MARGIN = 18;
const STEM = 16; // the length of a line between a card, the fork and a branch's label
const WIDEST_INDENT = 26, NARROWEST_INDENT = 8, CARD_ROOM = 170, LABEL_ROOM = 190;
export const LEGIBLE_SCALE = 0.8;

// `room` is the width that an outline keeps to. On `paper` nothing is folded, and nothing may be wider.
export function layOut(name, shown, room, paper = false) {
  const isFolded = (node) => node.folded && !paper;
  const boxes = name === "outline" ? indented(shown, isFolded, room, paper) : layered(shown, isFolded, name === "across");
  const furthest = (edge) => Math.ceil(boxes.reduce((most, box) => Math.max(most, edge(box)), 0)) + MARGIN;
  const width = furthest(({ x, width, label }) => Math.max(x + width, label ? label.x + label.width : 0));
  return { name, boxes, width, height: furthest((box) => box.y + box.height) };
}

// The first of the layouts that is legible in a view this wide, or else the last.
export function bestLayout(names, shown, room) {
  let layout;
  for (const name of names) {
    layout = layOut(name, shown, room);
    if (layout.width * LEGIBLE_SCALE <= room) break;
  }
  return layout;
}

function boxesOf(shown, measure) {
  const boxes = new Map();
  for (const node of shown) boxes.set(node, { node, parent: boxes.get(node.parent), ...measure(node) });
  return [...boxes.values()];
}

// As pictures/layout.py does it: each subtree has a strip to itself, so nothing can overlap.
// "Along" runs from the root to the leaves, and "across" from one sibling to the next.
function layered(shown, isFolded, sideways) {
  const [across, along, spacing] = sideways ? ["height", "width", 12] : ["width", "height", 14];
  const point = (a, b) => (sideways ? [MARGIN + b, MARGIN + a] : [MARGIN + a, MARGIN + b]);
  const boxes = boxesOf(shown, (node) => ({
    ...measureCard(node, isFolded(node)),
    folded: isFolded(node),
    label: node.parent && { ...paragraph(node.edge ?? node.branch, "edge", LABEL_ROOM) },
    below: 0,
    longest: 0,
  }));
  const upwards = boxes.toReversed();
  for (const box of upwards) {
    const { parent, label } = box;
    box.own = Math.max(box[across], label ? label[across] + 4 : 0) + spacing;
    if (!parent) continue;
    parent.below += Math.max(box.own, box.below);
    parent.longest = Math.max(parent.longest, label[along]);
    parent.first = box;
    parent.last ??= box;
  }
  for (const box of boxes) {
    const { parent } = box;
    box.edge = parent ? parent.free : -spacing / 2;
    box.start = parent ? parent.start + parent[along] + STEM + parent.longest + 1.5 * STEM : 0;
    box.free = box.edge + Math.max(box.own - box.below, 0) / 2;
    if (parent) parent.free += Math.max(box.own, box.below);
  }
  for (const box of upwards) {
    const least = box.edge + box.own / 2, wanted = box.first ? (box.first.middle + box.last.middle) / 2 : least;
    box.middle = Math.round(Math.min(Math.max(wanted, least), least + Math.max(box.below - box.own, 0)));
  }
  for (const box of boxes) {
    const { parent, label, middle, start } = box;
    [box.x, box.y] = point(middle - box[across] / 2, start);
    box.toggle = point(middle, start + box[along] + 3);
    if (!parent) continue;
    const stem = parent.start + parent[along], fork = stem + STEM;
    box.line = [point(parent.middle, stem), point(parent.middle, fork), point(middle, fork), point(middle, start)];
    [label.x, label.y] = point(middle - label[across] / 2, (fork + start - label[along]) / 2);
  }
  return boxes;
}

// One card under another, each with its whole condition above it, for a narrow screen and for paper.
function indented(shown, isFolded, room, paper) {
  const levels = shown.reduce((most, node) => Math.max(most, node.level), 1);
  const fitting = Math.min((room - 2 * MARGIN - CARD_ROOM) / levels, WIDEST_INDENT);
  const indent = paper ? fitting : Math.max(Math.floor(fitting), NARROWEST_INDENT);
  const boxes = boxesOf(shown, (node) => {
    const x = MARGIN + Math.round(node.level * indent), left = Math.max(room - MARGIN - x, CARD_ROOM);
    const level = indent < NARROWEST_INDENT ? `level ${node.level}: ` : ""; // too fine to be seen
    const label = node.parent && { ...paragraph(`${level}${node.subject} ${node.branch}`, "edge", left), x };
    return { ...measureCard(node, isFolded(node), left), folded: isFolded(node), x, label };
  });
  let y = MARGIN;
  for (const box of boxes) {
    const { parent, label } = box;
    if (label) label.y = y;
    box.y = y + (label ? label.height + 3 : 0);
    box.toggle = [box.x + box.width + 3, box.y + box.height / 2];
    y = box.y + box.height + 12;
    if (!parent) continue;
    const spine = parent.x + Math.min(indent / 3, 8), middle = box.y + box.height / 2;
    box.line = [[spine, parent.y + parent.height], [spine, middle], [box.x, middle]];
  }
  return boxes;
}

// What a card and its label cover.
export function extentOf({ x, y, width, height, label }) {
  const left = Math.min(x, label?.x ?? x), top = Math.min(y, label?.y ?? y);
  return { left, top, right: Math.max(x + width, label ? label.x + label.width : 0), bottom: y + height };
}

export const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

export function lineCrosses({ line }, area) {
  if (!line) return false;
  const [[x1, y1], [x2, y2]] = [line[0], line.at(-1)];
  const [left, right, top, bottom] = [Math.min(x1, x2), Math.max(x1, x2), Math.min(y1, y2), Math.max(y1, y2)];
  return overlap({ left, right, top, bottom }, area);
}
