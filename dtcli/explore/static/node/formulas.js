// Sets the plain formulas of `explain` with stacked fractions. A long one breaks between its terms.

import { html } from "../drawing/elements.js";

const NUMBER = String.raw`\d+(?:\.\d+)?(?:e[-+]\d+)?`;
const TOKENS = new RegExp(`(log2\\(${NUMBER}/${NUMBER}\\)|${NUMBER}/${NUMBER}|log2|\\^${NUMBER})`);

function fraction(above, below) {
  const slash = html("span", { class: "node-unseen" }, "/");
  return html("span", { class: "node-fraction" }, html("span", {}, above), slash, html("span", {}, below));
}

function token(text, at) {
  if (at % 2 === 0) return text.replace(/(?<!e)-/g, "−").replace("...", "⋯");
  if (text.startsWith("log2")) return ["log", html("sub", {}, "2"), " ", ...term(text.slice(5, -1))];
  if (text.startsWith("^")) return html("sup", {}, text.slice(1));
  return fraction(...text.split("/"));
}

function term(text) {
  return text.split(TOKENS).flatMap(token);
}

function expression(text, isResult) {
  const terms = `= ${text}`.split(/ (?=[-+] )/);
  return terms.flatMap((it) => [html(isResult ? "b" : "span", { class: "node-term" }, term(it)), " "]);
}

// Each equation is a name, then the expressions that equal it.
export function formulas(equations) {
  const rows = equations.flatMap(([name, ...all]) => {
    const steps = [...new Set(all)];
    const sides = steps.flatMap((step, at) => expression(step, at === steps.length - 1));
    return [html("dt", {}, name), html("dd", {}, sides)];
  });
  return html("dl", { class: "node-formulas" }, rows);
}
