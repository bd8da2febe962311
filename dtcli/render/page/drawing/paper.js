// The whole tree for a printer: one picture if it fits a page, or else an outline in strips that pages can part.

import { svg } from "./elements.js";
import { extentOf, layOut, lineCrosses } from "./layout.js";
import { branchShapes, nodeShape } from "./shapes.js";

const PAGE = { width: 700, height: 800 }; // within A4 and Letter, with a heading
const SMALLEST_PRINT = 0.6;
const STRIP_NODES = 2;

export function printedShapes(nodes, colours, lit) {
  const all = nodes.shown(() => false);
  const strip = (layout, boxes, top, bottom) => {
    const { width } = layout, height = bottom - top, area = { left: 0, right: width, top, bottom };
    const lines = layout.boxes.filter((box) => lineCrosses(box, area));
    const cards = boxes.map((box) => nodeShape(box, colours, { share: lit.get(box.node) }));
    return svg("svg", { width, height, viewBox: `0 ${top} ${width} ${height}` }, ...branchShapes(lines, lit), ...cards);
  };
  for (const name of ["down", "across"]) {
    const layout = layOut(name, all, PAGE.width, true);
    const scale = Math.min(PAGE.width / layout.width, PAGE.height / layout.height);
    if (scale >= SMALLEST_PRINT) return [strip(layout, layout.boxes, 0, layout.height)];
  }
  const outline = layOut("outline", all, PAGE.width, true), strips = [];
  const above = (at) => (outline.boxes[at] ? extentOf(outline.boxes[at]).top - 2 : outline.height);
  for (let at = 0; at < all.length; at += STRIP_NODES) {
    strips.push(strip(outline, outline.boxes.slice(at, at + STRIP_NODES), above(at), above(at + STRIP_NODES)));
  }
  return strips;
}
