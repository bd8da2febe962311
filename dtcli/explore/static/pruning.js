// Stepping through pruning. The node whose verdict comes next is marked in the tree.

import { enable, hint, onPress, table } from "./dom.js";
import { byId, html } from "./drawing/elements.js";
import { amount, count, counted } from "./numbers.js";

const COMING = { keep: "Keep the test", cut: "Cut it to a leaf", raise: "Raise its largest branch" };
const DONE = { keep: "kept", cut: "cut to a leaf", raise: "replaced by its largest branch" };
const CHOICES = { keep: ["as_subtree", "As it is"], cut: ["as_leaf", "As a leaf"], raise: ["as_raised", "With its largest branch raised"] };
const STEPS = { "next-verdict": "prune_step", "next-cut": "prune_to_cut", "all-verdicts": "prune_rest" };

const placeOf = ({ path }) => (path.length ? `where ${path.join(", ")}` : "at the root");

function explanation(next) {
  const rows = Object.entries(CHOICES)
    .filter(([, [key]]) => next[key] !== null)
    .map(([verdict, [key, name]]) => [name, html("td", { class: verdict === next.verdict ? "chosen" : "" }, amount(next[key]))]);
  return [
    html("p", {}, "The test on ", html("b", {}, next.test), ` ${placeOf(next)} (${counted(next.rows, "row", "rows")})`),
    table([], rows),
    html("p", { class: `verdict ${next.verdict}` }, COMING[next.verdict]),
    hint(next.rule),
  ];
}

function progress({ done, total, next, last }) {
  const heading = next ? `Verdict ${count(done + 1)} of ${count(total)}` : `Pruning is finished, after ${counted(done, "verdict", "verdicts")}`;
  return [
    html("h3", {}, heading),
    ...(next ? explanation(next) : []),
    ...(last ? [hint(`Last verdict: the test on ${last.test} ${placeOf(last)} was ${DONE[last.verdict]}.`)] : []),
  ];
}

export class Pruning {
  #method = byId("method");

  constructor(drawing, edit) {
    this.drawing = drawing;
    onPress(byId("grow-fully"), () => edit("finish", () => ({ node: 0, pruned: false })));
    onPress(byId("start-pruning"), () => edit("start_pruning", () => ({ method: this.#method.value })));
    for (const [id, name] of Object.entries(STEPS)) onPress(byId(id), () => edit(name));
  }

  show({ methods, pruning, size }) {
    if (!this.#method.length) this.#method.append(...methods.map(({ name, title }) => new Option(title, name)));
    if (pruning?.next) this.#method.value = pruning.method;
    enable(byId("start-pruning"), size.leaves > 1);
    for (const id of Object.keys(STEPS)) enable(byId(id), pruning?.next);
    byId("pruning-help").hidden = Boolean(pruning?.next);
    byId("verdict").replaceChildren(...(pruning ? progress(pruning) : []));
    if (pruning?.next) this.drawing.mark([[pruning.next.node, `${pruning.next.verdict}?`]]);
  }
}
