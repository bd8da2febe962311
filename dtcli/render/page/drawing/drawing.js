// A tree that pans, zooms and folds. It draws what drawing_data.py gives it, and computes no figures.
// Its methods take a node as its number in the model's tree, or as its path: the branches taken from the root.

import { KEYS_HELP, buttons, colourKey, keyAction, layoutChooser } from "./controls.js";
import { html } from "./elements.js";
import { LEGIBLE_SCALE, bestLayout, extentOf, lineCrosses, overlap } from "./layout.js";
import { Nodes, ancestors, pathTo, standIn } from "./nodes.js";
import { printedShapes } from "./paper.js";
import { branchShapes, nodeShape } from "./shapes.js";
import { Viewport } from "./viewport.js";

const ALL_DRAWN = 120; // of more nodes than this, only those near the view are drawn
const NEAR = 200; // pixels
const NARROW_WINDOW = 900; // where a wide tree becomes an outline
const SMALLEST_TEXT = 0.25; // as a scale
const FEW_NODES = 24, MANY_NODES = 150; // unfolded at first
const MOST_OPENED = 40; // leaves: missing values can spread a case over the whole tree
let drawings = 0;

export class TreeDrawing {
  #id = `tree-${++drawings}`;
  #data; #nodes; #layout; #boxes; #viewport; #chooser; #key; #onSelect; #onView; #overview;
  #active; // where the keyboard is
  #selected = null;
  #lit = new Map();
  #opened = []; // the folds that only the lit case holds open
  #drawn = new Map(); // by box: its shape, and the state that this shows
  #chosenScale = null; // any other is the user's own, and is kept
  #frame = 0;

  // As an `overview`, a large tree starts folded to what fits the view. Otherwise much more of it is open.
  constructor(element, { onSelect = () => {}, onView = () => {}, overview = true } = {}) {
    const view = html("div", { class: "tree-view", role: "tree", tabindex: 0, "aria-label": "Decision tree" });
    const paper = html("div", { class: "tree-paper" });
    view.ariaDescription = KEYS_HELP;
    [this.#onSelect, this.#onView, this.#overview] = [onSelect, onView, overview];
    this.#viewport = new Viewport(view, () => this.#drawSoon());
    this.#chooser = layoutChooser(this);
    this.#key = html("div", { class: "tree-key" });
    element.classList.add("tree-drawing");
    element.append(html("div", { class: "tree-buttons" }, ...buttons(this), this.#chooser), this.#key, view, paper);
    view.addEventListener("click", (event) => this.#click(event));
    view.addEventListener("keydown", (event) => this.#press(event));
    this.#followWidth(view);
    addEventListener("beforeprint", () => {
      if (this.#nodes) for (const shape of printedShapes(this.#nodes, this.#data.colours, this.#lit)) paper.append(shape);
    });
    addEventListener("afterprint", () => paper.replaceChildren());
  }

  // A later tree keeps the folds, view, focus and selection. The first has `depth` levels open.
  setTree(data, depth = null) {
    const before = this.#nodes && this.view();
    [this.#data, this.#nodes] = [data, new Nodes(data.nodes, this.#overview ? FEW_NODES : MANY_NODES)];
    [this.#lit, this.#opened] = [new Map(), []];
    this.#key.replaceChildren(...colourKey(data));
    if (before) return this.restore(before);
    this.#active = this.#nodes.root;
    this.unfoldTo(depth);
  }

  // All that `restore` needs, as JSON. The place is that of a node, so it outlasts a change of the tree.
  view() {
    const anchor = this.#anchor();
    return {
      folds: this.#nodes.folds(),
      layout: this.#chooser.value,
      inUse: this.#layout.name,
      scale: this.#hasOwnScale() ? this.#viewport.scale : null,
      anchor: pathTo(anchor),
      place: this.#placeOf(anchor),
      active: pathTo(this.#active),
      selected: this.selected,
    };
  }

  // An automatic layout is chosen anew, unless `keepLayout` says that tree and window are as they were.
  restore({ folds, layout, inUse, scale, anchor, place, active, selected }, { keepLayout = false } = {}) {
    const nodes = this.#nodes;
    nodes.restoreFolds(folds);
    this.#chooser.value = layout;
    this.#active = nodes.find(active);
    this.#selected = selected && nodes.find(selected);
    this.#arrangeAfresh(nodes.find(anchor), place, scale, keepLayout ? [inUse] : undefined);
  }

  get selected() { return this.#selected && pathTo(this.#selected); }
  pathOf(number) { return pathTo(this.#nodes.find(number)); }
  numberOf(path) { return this.#nodes.find(path).number; }
  focus() { this.#viewport.element.focus(); }
  pan(dx, dy) { this.#viewport.element.scrollBy(dx, dy); }
  zoom(factor) { this.#viewport.zoom(factor); }
  fold(name) { this.#setFold(this.#nodes.find(name), true); }
  unfold(name) { this.#setFold(this.#nodes.find(name), false); }

  fit() {
    this.#viewport.resize(this.#layout, this.#viewport.scaleToFit(this.#layout));
  }

  setLayout(name) {
    this.#chooser.value = name;
    this.#arrangeAfresh(this.#anchor());
  }

  // Opens this many levels or, given null, as many as are readable.
  unfoldTo(depth) {
    const isLarge = this.#overview && this.#nodes.all.length > FEW_NODES;
    this.#nodes.unfoldTo(depth ?? (isLarge ? this.#levelsThatFit() : null));
    this.#opened = [];
    this.#arrangeAfresh(this.#nodes.root);
  }

  select(name, { reveal = true } = {}) {
    this.#selected = name === null ? null : this.#nodes.find(name);
    if (this.#selected && reveal) this.reveal(name);
    else this.#draw();
  }

  // Selects as the user does, and says so.
  choose(name) {
    this.select(name);
    this.#onSelect(this.selected, this.#selected.number);
  }

  // Unfolds the way to a node, brings it into view and puts the keyboard there.
  reveal(name) {
    this.#active = this.#nodes.find(name);
    const folds = [...ancestors(this.#active)].filter((node) => node.folded);
    for (const node of folds) Object.assign(node, { folded: false, byHand: false });
    if (folds.length) this.#arrange(folds.at(-1));
    this.#show(this.#active);
  }

  // Lights the way of a case, from pairs of a node and the share of the case that reaches it.
  // Folds on the way open for as long as it is lit, except those made by hand.
  light(reached, { reveal = true } = {}) {
    const given = new Map(reached.map(([name, share]) => [this.#nodes.find(name), share]));
    const ends = [...given.keys()].filter((node) => !node.children.some((child) => given.has(child)));
    this.#lit = new Map(ends.map((node) => [node, given.get(node)]));
    for (const node of given.size ? this.#nodes.all.toReversed() : []) {
      const { parent } = node;
      if (parent && this.#lit.has(node)) this.#lit.set(parent, (this.#lit.get(parent) ?? 0) + this.#lit.get(node));
    }
    ends.sort((a, b) => given.get(b) - given.get(a));
    const before = this.#opened.filter((node) => node.byHand === undefined);
    for (const node of before) node.folded = true;
    const ways = new Set(ends.slice(0, MOST_OPENED).flatMap((end) => [...ancestors(end)]));
    this.#opened = [...ways].filter((node) => node.folded && !node.byHand);
    for (const node of this.#opened) node.folded = false;
    const same = before.length === this.#opened.length && before.every((node) => !node.folded);
    if (!same) this.#arrange(this.#anchor());
    if (reveal && ends.length) this.#viewport.centreIfHidden(extentOf(this.#boxes.get(standIn(ends[0]))));
    this.#draw();
  }

  // Pins words on nodes, from pairs of a node and its words.
  mark(marks) {
    for (const node of this.#nodes.all) node.mark = undefined;
    for (const [name, words] of marks) this.#nodes.find(name).mark = words || undefined;
    this.#arrange(this.#anchor());
    this.#draw();
  }

  #setFold(node, folded) {
    if (node.leaf) return;
    Object.assign(node, { folded, byHand: folded });
    this.#arrange(node);
    if (!folded && !this.#hasOwnScale()) {
      this.#viewport.zoom(Math.min(this.#legibleScale() / this.#viewport.scale, 1), this.#placeOf(standIn(node)));
      this.#chosenScale = this.#viewport.scale;
    }
    if (!folded) this.#show(standIn(node.children[0]));
    this.#show(standIn(node));
  }

  #click({ target }) {
    const item = target.closest("[data-node]");
    if (!item) return;
    const node = (this.#active = this.#nodes.find(Number(item.dataset.node)));
    if (target.closest(".toggle")) this.#setFold(node, !node.folded);
    else this.choose(node.number);
  }

  #press(event) {
    const action = this.#nodes && keyAction(event, this, [...this.#boxes.keys()], this.#active);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  #followWidth(view) {
    let width = view.offsetWidth;
    new ResizeObserver(() => {
      if (!this.#nodes || !view.offsetWidth) return;
      if (view.offsetWidth !== width) this.restore(this.view());
      else this.#drawSoon();
      width = view.offsetWidth;
    }).observe(view);
  }

  #hasOwnScale() { return this.#viewport.scale !== this.#chosenScale; }

  // The node to hold still when the layout changes: the active one if it is in view, or the most central.
  #anchor() {
    const area = this.#viewport.area(), [x, y] = this.#viewport.toPicture(this.#viewport.centre);
    if (overlap(extentOf(this.#boxes.get(this.#active)), area)) return this.#active;
    const distance = (box) => Math.abs(box.x - x) + Math.abs(box.y - y);
    return this.#layout.boxes.reduce((best, box) => (distance(box) < distance(best) ? box : best)).node;
  }

  #placeOf(node) {
    const box = this.#boxes.get(node);
    return box && this.#viewport.toView([box.x, box.y]);
  }

  #layoutNames() {
    if (this.#chooser.value !== "auto") return [this.#chooser.value];
    return innerWidth > NARROW_WINDOW ? ["down", "across"] : ["down", "across", "outline"];
  }

  // The scale that shows the whole tree, or else its whole width, as far as the text stays legible.
  #legibleScale() {
    const whole = this.#viewport.scaleToFit(this.#layout);
    if (this.#layout.name === "outline") return 1;
    if (whole >= LEGIBLE_SCALE) return whole;
    return Math.min(Math.max(this.#viewport.width / this.#layout.width, LEGIBLE_SCALE), 1);
  }

  #levelsThatFit() {
    for (let levels = 1; ; levels++) {
      this.#nodes.unfoldTo(levels + 1);
      const shown = this.#nodes.shown();
      const layout = bestLayout(this.#layoutNames(), shown, this.#viewport.width);
      if (this.#viewport.scaleToFit(layout) < LEGIBLE_SCALE) return levels;
      if (shown.length === this.#nodes.all.length) return levels + 1;
    }
  }

  // Chooses the layout and, unless one is given, the scale. `anchor` goes to `place`, or else to the centre.
  #arrangeAfresh(anchor, place = null, scale = null, layouts = this.#layoutNames()) {
    const previous = this.#layout?.name, viewport = this.#viewport;
    this.#place(layouts);
    viewport.resize(this.#layout, scale ?? this.#legibleScale());
    this.#chosenScale = scale === null ? viewport.scale : null;
    const box = this.#boxes.get(standIn(anchor));
    if (place) viewport.pin([box.x, box.y], place);
    else viewport.pin([box.x + box.width / 2, box.y + box.height / 2], viewport.centre);
    if (this.#layout.name !== previous && !overlap(extentOf(box), viewport.area())) viewport.show(extentOf(box));
    this.#draw();
  }

  // After a fold, in the same layout and scale, and with `anchor` where it was.
  #arrange(anchor) {
    const still = standIn(anchor), place = this.#placeOf(still);
    this.#place([this.#layout.name]);
    this.#viewport.resize(this.#layout);
    if (place) this.#viewport.pin([this.#boxes.get(still).x, this.#boxes.get(still).y], place);
  }

  #place(layouts) {
    this.#layout = bestLayout(layouts, this.#nodes.shown(), this.#viewport.width);
    this.#boxes = new Map(this.#layout.boxes.map((box) => [box.node, box]));
    this.#active = standIn(this.#active);
    this.#viewport.wheelZooms = this.#layout.name !== "outline";
  }

  #show(node) {
    this.#viewport.show(extentOf(this.#boxes.get(node)));
    this.#draw();
  }

  #drawSoon() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (!this.#nodes || !this.#viewport.width) return;
      this.#draw();
      this.#onView();
    });
  }

  // Shapes that are still right are left alone, so that a finger on one keeps its hold.
  #draw() {
    const { picture, element, scale } = this.#viewport, { boxes } = this.#layout;
    const area = this.#viewport.area(NEAR), everything = boxes.length <= ALL_DRAWN, drawn = new Map();
    const distant = scale < SMALLEST_TEXT;
    for (const box of boxes) {
      const { node } = box, active = node === this.#active;
      if (!everything && !active && !overlap(extentOf(box), area)) continue;
      const state = { share: this.#lit.get(node), selected: node === this.#selected, active, distant };
      const summary = JSON.stringify(state), old = this.#drawn.get(box);
      drawn.set(box, old?.summary === summary ? old : { summary, shape: nodeShape(box, this.#data.colours, state) });
      drawn.get(box).shape.id = `${this.#id}-${node.number}`;
    }
    const lines = boxes.filter((box) => box.line && (everything || lineCrosses(box, area)));
    setChildren(picture, [...branchShapes(lines, this.#lit), ...[...drawn.values()].map(({ shape }) => shape)]);
    this.#drawn = drawn;
    picture.classList.toggle("distant", distant);
    element.setAttribute("aria-activedescendant", `${this.#id}-${this.#active.number}`);
  }
}

// As replaceChildren, but without taking out those that stay. They must keep their order.
function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}
