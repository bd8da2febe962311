// Error against size: lines for the tree cut back to each smaller size, and faint dots for the earlier steps.

import { byId, svg } from "./drawing/elements.js";
import { amount, amountTick, count, counted, percent, percentTick } from "./numbers.js";

const MOST_DOTTED = 30; // points on a line
const LINEAR_LEAVES = 40; // beyond this the scale is logarithmic, or the first splits would be squeezed together

// Round numbers from 0, up to the first that reaches `most`.
function evenTicks(most, leastStep = 0) {
  const power = 10 ** Math.floor(Math.log10(most / 4));
  const step = Math.max(leastStep, power * [1, 2, 5, 10].find((factor) => power * factor * 4 >= most));
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, at) => at * step);
}

function sizeAxis(most) {
  if (most > LINEAR_LEAVES) {
    const powers = Array.from({ length: Math.floor(Math.log10(most)) + 1 }, (_, at) => 10 ** at);
    const ticks = (most < 1000 ? powers.flatMap((power) => [power, 3 * power]) : powers).filter((tick) => tick <= most);
    return { ticks, place: (leaves) => Math.log(leaves) / Math.log(most) };
  }
  const ticks = [1, ...evenTicks(most, 1).filter((tick) => tick > 1 && tick <= most)];
  return { ticks, place: (leaves) => (leaves - 1) / (most - 1) };
}

export class Curve {
  #box = byId("curve-plot");
  #state = null;

  constructor() {
    new ResizeObserver(() => this.#state && this.#draw()).observe(this.#box);
  }

  show(state) {
    this.#state = state;
    byId("curve-title").textContent = `${state.curve.measure} by leaves`;
    byId("curve-held-out").hidden = !state.held_out;
    this.#draw();
  }

  #draw() {
    const { curve, classes, held_out } = this.#state, { points, steps } = curve;
    const parts = held_out ? ["training", "held_out"] : ["training"], all = [...points, ...steps];
    const [write, writeTick] = classes.length ? [percent, percentTick] : [amount, amountTick];
    const errorTicks = evenTicks(Math.max(...all.flatMap((point) => parts.map((part) => point[part]))) || 1);
    const sizes = sizeAxis(Math.max(2, ...all.map((point) => point.leaves)));

    const { clientWidth: width, clientHeight: height } = this.#box;
    const em = parseFloat(getComputedStyle(this.#box).fontSize);
    const [left, right, top, bottom] = [3.2 * em, width - 1.2 * em, 0.6 * em, height - 1.5 * em];
    const x = (leaves) => left + (right - left) * sizes.place(leaves);
    const y = (error) => bottom - ((bottom - top) * error) / errorTicks.at(-1);

    const describe = (point, part) => `${counted(point.leaves, "leaf", "leaves")}: ${write(point[part])}`;
    const dot = (point, part, radius, kind = "") =>
      svg("circle", { class: kind, cx: x(point.leaves), cy: y(point[part]), r: radius * em }, svg("title", {}, describe(point, part)));
    const series = (part) =>
      svg(
        "g",
        { class: part },
        ...steps.map((point) => dot(point, part, 0.22, "step")),
        svg("polyline", { points: points.map((point) => `${x(point.leaves)},${y(point[part])}`).join(" ") }),
        ...(points.length <= MOST_DOTTED ? points.map((point) => dot(point, part, 0.2)) : []),
        dot(points.at(-1), part, 0.38, "current"),
      );
    const grid = errorTicks.flatMap((tick) => [
      svg("line", { x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      svg("text", { class: "error-tick", x: left - 0.6 * em, y: y(tick) }, writeTick(tick)),
    ]);
    const labels = sizes.ticks.map((tick) => svg("text", { x: x(tick), y: height - 0.5 * em }, count(tick)));
    const label = `${curve.measure} by leaves, from ${describe(points[0], parts.at(-1))} to ${describe(points.at(-1), parts.at(-1))}`;
    this.#box.replaceChildren(svg("svg", { width, height, role: "img", "aria-label": label }, ...grid, ...labels, ...parts.map(series)));
  }
}
