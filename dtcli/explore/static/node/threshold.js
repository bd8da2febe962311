// A numeric attribute: its histogram, the gain at each threshold, and a threshold to drag, type or step.

import { html, svg } from "../drawing/elements.js";

const WIDTH = 440;
const [LABEL, CURVE_TOP, CURVE_BOTTOM, BARS_TOP, BOTTOM, HEIGHT] = [14, 42, 116, 138, 218, 240];
const MOST_DOTS = 40;
const KEY_PAUSE = 250; // ms without a key, after which the threshold counts as chosen
const STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 };
const JUMPS = { Home: -Infinity, End: Infinity };

const x = (at) => at * WIDTH;
const y = (point) => CURVE_BOTTOM - point.height * (CURVE_BOTTOM - CURVE_TOP);

// Text near an edge runs inwards, so that none of it is cut off.
function label(at, down, text, kind) {
  const half = (text.length * 4) / WIDTH;
  const [place, anchor] = at < half ? [0, "start"] : at > 1 - half ? [1, "end"] : [at, "middle"];
  return svg("text", { x: x(place), y: down, "text-anchor": anchor, class: kind }, text);
}

function tick({ at, text }) {
  const mark = svg("line", { x1: x(at), x2: x(at), y1: BOTTOM, y2: BOTTOM + 4, class: "node-axis" });
  return [mark, label(at, BOTTOM + 18, text)];
}

function column(bar) {
  let top = BOTTOM;
  const room = x(bar.to - bar.from);
  const pieces = bar.parts.map(([fill, length]) => {
    const height = length * (BOTTOM - BARS_TOP);
    top -= height;
    return svg("rect", { x: x(bar.from) + 0.5, y: top, width: Math.max(room - 1, 2), height, fill });
  });
  return svg("g", {}, svg("title", {}, `${bar.name}: ${bar.words}`), pieces);
}

function curve(points) {
  const line = (some, kind) =>
    svg("polyline", { class: kind, points: some.map((it) => `${x(it.at)},${y(it)}`).join(" ") });
  const dot = (it) => {
    const kind = it.best ? "node-best" : it.small ? "node-small" : "node-dot";
    return svg("circle", { cx: x(it.at), cy: y(it), r: it.best ? 5 : 3, class: kind });
  };
  const dotted = points.filter((it) => it.best || points.length <= MOST_DOTS);
  return [line(points, "node-curve-small"), line(points.filter((it) => !it.small), "node-curve"), ...dotted.map(dot)];
}

export class ThresholdChart {
  #chart;
  #cut = 0; // which of the test's thresholds moves
  #point = null; // where the marker is, until that is chosen
  #timer;

  // `choose(threshold, cut)` gets a number, or text as it was typed.
  constructor(name, choose) {
    this.choose = choose;
    this.plot = svg("g");
    this.titles = svg("g");
    this.marker = svg("g", { class: "node-marker" });
    this.slider = svg(
      "svg",
      {
        class: "node-chart",
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        role: "slider",
        tabindex: 0,
        "aria-label": `Threshold of ${name}`,
        "aria-valuemin": 0,
        "aria-valuemax": 1,
        pointerdown: (event) => this.#grab(event),
        pointermove: (event) => this.slider.hasPointerCapture(event.pointerId) && this.#drag(event),
        pointerup: () => this.#release(),
        pointercancel: () => this.#abandon(),
        keydown: (event) => this.#step(event, { ...STEPS, ...JUMPS }),
      },
      this.plot,
      this.marker,
      this.titles,
    );
    this.field = html("input", {
      type: "text",
      autocomplete: "off",
      change: () => this.choose(this.field.value, this.#cut),
      keydown: (event) => this.#step(event, { ArrowUp: 1, ArrowDown: -1 }),
    });
    this.best = html("button", { type: "button", click: () => this.choose(this.#best().threshold, this.#cut) });
    this.key = html("p", { class: "node-remark" });
    const controls = html("div", { class: "node-controls" }, html("label", {}, "Threshold ", this.field), this.best);
    this.element = html("div", {}, this.slider, controls, this.key);
  }

  draw(chart) {
    this.#chart = chart;
    if (this.#cut >= chart.cuts.length) this.#cut = 0;
    this.plot.replaceChildren(
      ...[CURVE_BOTTOM, BOTTOM].map((at) => svg("line", { x2: WIDTH, y1: at, y2: at, class: "node-axis" })),
      ...chart.bars.map(column),
      ...chart.ticks.flatMap(tick),
      ...curve(chart.curve),
    );
    const side = this.#best()?.at < 0.5 ? 1 : 0; // away from where the marker is likely to be
    this.titles.replaceChildren(
      label(side, CURVE_TOP - 9, chart.curve_title),
      label(side, BARS_TOP - 6, chart.bars_title),
    );
    const best = this.#best();
    this.best.hidden = !best;
    this.best.textContent = best ? `Best: ${best.text}` : "";
    this.key.textContent = chart.key;
    this.#mark(); // at the user's point, if they have moved on since this was asked for
  }

  stop() {
    clearTimeout(this.#timer);
  }

  #best() {
    return this.#chart.curve.find((it) => it.best);
  }

  #current() {
    return this.#point ?? this.#chart.cuts[this.#cut];
  }

  #mark() {
    const current = this.#current();
    const others = this.#chart.cuts.filter((_, at) => at !== this.#cut);
    const line = (it) => svg("line", { x1: x(it.at), x2: x(it.at), y1: LABEL + 8, y2: BOTTOM });
    this.marker.replaceChildren(...others.map(line));
    this.field.value = current?.text ?? "";
    if (!current) return;
    const words = `${current.text}: ${this.#chart.measure} ${current.gain}`;
    const grip = svg("rect", { x: x(current.at) - 5, y: CURVE_BOTTOM - 10, width: 10, height: 20, rx: 4 });
    this.marker.append(line(current), grip, label(current.at, LABEL, words));
    this.slider.setAttribute("aria-valuenow", current.at);
    this.slider.setAttribute("aria-valuetext", words);
  }

  #nearest(points, event) {
    const box = this.slider.getBoundingClientRect();
    const distance = (it) => Math.abs(box.left + it.at * box.width - event.clientX);
    return points.reduce((nearest, it) => (distance(it) < distance(nearest) ? it : nearest), points[0]);
  }

  #grab(event) {
    if (event.button) return;
    const cuts = this.#chart.cuts;
    this.#cut = Math.max(cuts.indexOf(this.#nearest(cuts, event)), 0);
    this.slider.setPointerCapture(event.pointerId);
    this.#drag(event);
  }

  #drag(event) {
    this.#point = this.#nearest(this.#chart.curve, event);
    this.#mark();
  }

  #step(event, steps) {
    const [step, points] = [steps[event.key], this.#chart.curve];
    if (!step || !points.length || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const from = this.#current()?.threshold ?? -Infinity;
    const ahead = points.filter((it) => (step > 0 ? it.threshold > from : it.threshold < from));
    if (!ahead.length) return;
    if (step < 0) ahead.reverse();
    this.#point = ahead[Math.min(Math.abs(step), ahead.length) - 1];
    this.#mark();
    this.stop();
    this.#timer = setTimeout(() => this.#release(), KEY_PAUSE);
  }

  async #release() {
    const point = this.#point;
    if (!point) return;
    if (point.threshold !== this.#chart.cuts[this.#cut]?.threshold) await this.choose(point.threshold, this.#cut);
    if (point === this.#point) this.#abandon();
  }

  #abandon() {
    this.#point = null;
    this.#mark();
  }
}
