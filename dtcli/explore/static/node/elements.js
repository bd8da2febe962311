// The pieces that the node panel is built from.

import { html } from "../drawing/elements.js";

// Replaces the children. The focus passes to the new control with the same data-key.
export function refill(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  parent.replaceChildren(...children.flat().filter(Boolean));
  if (key) parent.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

// Each part is a colour and a share of the width.
export function bar(parts) {
  const pieces = parts.map(([colour, length]) => {
    const piece = html("span");
    piece.style.background = colour;
    piece.style.width = `${100 * length}%`;
    return piece;
  });
  return html("span", { class: "node-bar", "aria-hidden": "true" }, pieces);
}

// A table in a box that scrolls sideways. `numeric` tells which columns go to the right.
export function table(label, header, rows, numeric) {
  const cells = (tag, texts) => texts.map((text, at) => html(tag, { class: numeric(at) && "node-figure" }, text));
  return html(
    "div",
    { class: "node-table", role: "region", "aria-label": label, tabindex: 0, "data-key": label },
    html(
      "table",
      {},
      html("thead", {}, html("tr", {}, cells("th", header))),
      html("tbody", {}, rows.map((row) => html("tr", {}, cells("td", row)))),
    ),
  );
}
