// Training and held-out figures: a few that are always in sight, and all of them in their tab.

import { hint, table } from "./dom.js";
import { byId, html } from "./drawing/elements.js";
import { confusionMatrix } from "./matrix.js";
import { amount, count, counted, percent, ratio } from "./numbers.js";

const PARTS = { training: "Training", held_out: "Held out" };
const SMALL_MATRIX = 4; // classes

// Each is its key in the state, its name, and how it is written.
const ROWS = ["rows", "Rows", count];
const FOR_CLASSES = [
  ["accuracy", "Accuracy", percent],
  ["wrong", "Wrong", count],
  ["kappa", "Kappa", ratio],
  ["correct", "Correct", count],
  ["error", "Error rate", percent],
  ["baseline", "Accuracy of the commonest class", percent],
];
const FOR_POSITIVE = [
  ["precision", "Precision", percent],
  ["recall", "Recall", percent],
  ["roc_area", "ROC area", ratio],
  ["lift", "Lift of the likeliest rows", ratio],
  ["lift_share", "Share of those rows", percent],
  ["false_positive_rate", "False positive rate", percent],
  ["rate", "Observed rate", percent],
];
const FOR_NUMBERS = [
  ["rmse", "RMSE", amount],
  ["mae", "MAE", amount],
  ["r2", "R²", ratio],
  ["correlation", "Correlation", ratio],
  ["baseline", "RMSE of the mean", amount],
];

const partsOf = (state) => Object.keys(PARTS).filter((part) => state[part]);
const measuresOf = (state) => (state.classes.length ? FOR_CLASSES : FOR_NUMBERS);

function figureTable(state, measures) {
  const cell = (part, key, write) => {
    const value = state[part][key] ?? state[part].positive?.[key];
    const made = html("td", { class: part }, write(value));
    Object.assign(made.dataset, { figure: `${part}.${key}`, value });
    return made;
  };
  const parts = partsOf(state);
  const rows = measures.map(([key, name, write]) => [name, ...parts.map((part) => cell(part, key, write))]);
  return table(["", ...parts.map((part) => PARTS[part])], rows);
}

// In a sentence, for the status line.
export function mainFigures(state) {
  const [key, name, write] = measuresOf(state)[0];
  const figures = partsOf(state).map((part) => `${write(state[part][key])} ${PARTS[part].toLowerCase()}`);
  return `${counted(state.size.leaves, "leaf", "leaves")}. ${name}: ${figures.join(", ")}.`;
}

export function showSummary(state) {
  const { leaves, depth } = state.size, measures = measuresOf(state);
  const shown = state.positive === null ? measures.slice(0, 3) : [measures[0], ...FOR_POSITIVE.slice(0, 3)];
  const size = html("p", { id: "size" }, `${counted(leaves, "leaf", "leaves")}, depth ${depth}`);
  byId("headline").replaceChildren(size, figureTable(state, [...shown, ROWS]));
  byId("caution").textContent = state.caution ?? state.held_out_source;

  const part = partsOf(state).at(-1), matrix = byId("small-matrix");
  matrix.hidden = !state.classes.length || state.classes.length > SMALL_MATRIX;
  if (matrix.hidden) return;
  const title = html("p", {}, html("b", {}, `${PARTS[part]}, predicted as`));
  matrix.replaceChildren(title, confusionMatrix(state.classes, state[part].confusion, 2));
}

export function showFigures(state) {
  const positive = () => [html("h3", {}, `For ${state.target} = ${state.positive}`), figureTable(state, FOR_POSITIVE)];
  byId("measures").replaceChildren(
    figureTable(state, [ROWS, ...measuresOf(state)]),
    ...(state.positive === null ? [] : positive()),
    hint(state.held_out ? `Held out: ${state.held_out_source}.` : state.held_out_source),
    ...state.notes.map(hint),
  );
  byId("matrices").hidden = !state.classes.length;
  for (const box of state.classes.length ? byId("matrices").querySelectorAll("[data-part]") : []) {
    const figures = state[box.dataset.part];
    box.parentElement.hidden = !figures;
    if (figures) box.replaceChildren(confusionMatrix(state.classes, figures.confusion, 3));
  }
}
