// The drawing's buttons, keys and colour key.

import { html, swatch } from "./elements.js";

const ZOOM_STEP = 1.25, PAN_STEP = 80;
const LAYOUTS = { auto: "Best layout", down: "Top down", across: "Left to right", outline: "Outline" };
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
export const KEYS_HELP =
  "Up and Down move, Left folds, Right unfolds, Enter selects, + and - zoom, 0 fits, Shift with an arrow pans.";

export function layoutChooser(drawing) {
  const options = Object.entries(LAYOUTS).map(([name, words]) => new Option(words, name));
  return html("select", { "aria-label": "Layout", change: ({ target }) => drawing.setLayout(target.value) }, ...options);
}

export function buttons(drawing) {
  const button = (text, click, name = text) => html("button", { type: "button", click, "aria-label": name, title: name }, text);
  return [
    button("−", () => drawing.zoom(1 / ZOOM_STEP), "Zoom out"),
    button("+", () => drawing.zoom(ZOOM_STEP), "Zoom in"),
    button("Fit", () => drawing.fit()),
    button("Fold all", () => drawing.unfoldTo(0)),
    button("Unfold all", () => drawing.unfoldTo(Infinity)),
  ];
}

export function colourKey({ title, key }) {
  return [html("b", {}, title), ...key.map(([name, colour]) => html("span", {}, swatch(colour), name))];
}

// What a key does at the `active` one of the `shown` nodes. Undefined if it is not one of the drawing's keys.
export function keyAction({ key, shiftKey, ctrlKey, altKey, metaKey }, drawing, shown, active) {
  if (ctrlKey || altKey || metaKey) return undefined;
  if (shiftKey && DIRECTIONS[key]) return () => drawing.pan(...DIRECTIONS[key].map((sign) => sign * PAN_STEP));
  const at = shown.indexOf(active), isOpen = !active.leaf && !active.folded;
  const go = (node) => node && drawing.reveal(node.number);
  const choose = () => drawing.choose(active.number), zoomIn = () => drawing.zoom(ZOOM_STEP);
  return {
    ArrowDown: () => go(shown[at + 1]),
    ArrowUp: () => go(shown[at - 1]),
    ArrowRight: () => (active.folded ? drawing.unfold(active.number) : go(active.children[0])),
    ArrowLeft: () => (isOpen ? drawing.fold(active.number) : go(active.parent)),
    Home: () => go(shown[0]),
    End: () => go(shown.at(-1)),
    Enter: choose,
    " ": choose,
    "+": zoomIn,
    "=": zoomIn,
    "-": () => drawing.zoom(1 / ZOOM_STEP),
    0: () => drawing.fit(),
  }[key];
}
