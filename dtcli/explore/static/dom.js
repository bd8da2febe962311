// Small helpers for the page's elements.

import { html } from "./drawing/elements.js";

export const hint = (text) => html("p", { class: "hint" }, text);

// A table whose first column names the rows. Each row is its name, then its td elements.
export function table(headings, rows) {
  const heading = (text) => html("th", { scope: "col" }, text);
  const row = ([name, ...cells]) => html("tr", {}, html("th", { scope: "row" }, name), ...cells);
  const head = html("thead", {}, html("tr", {}, ...headings.map(heading)));
  return html("table", {}, head, html("tbody", {}, ...rows.map(row)));
}

// A button with the `disabled` attribute would drop the keyboard's focus, so it is only marked as such.
export function enable(button, isEnabled) {
  button.setAttribute("aria-disabled", !isEnabled);
}

export function onPress(button, action) {
  button.addEventListener("click", () => button.getAttribute("aria-disabled") !== "true" && action());
}
