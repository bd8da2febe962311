// A nominal attribute: the counts of each value, under the branch that it takes. A value moves to another
// branch by being dragged there, or by its menu.

import { html } from "../drawing/elements.js";
import { bar, refill } from "./elements.js";

const AT_ONCE = 40; // values

export class ValueGroups {
  #values;
  #dragged = null;
  #shown = AT_ONCE;

  // `choose(groups)` gets the names of the values in each branch.
  constructor(choose) {
    this.choose = choose;
    this.element = html("div", { class: "node-groups" });
  }

  draw(values) {
    this.#values = values;
    const branches = [...new Set(values.map((it) => it.branch))].filter((it) => it !== null).sort((a, b) => a - b);
    const shown = values.slice(0, this.#shown);
    const fresh = (branches.at(-1) ?? -1) + 1;
    const titled = branches.map((it, at) => [it, `Branch ${at + 1}`]);
    const menu = [...titled.filter(([branch]) => shown.some((it) => it.branch === branch)), [fresh, "New branch"]];
    const isGrouped = branches.length < values.length;
    const invitation = html("p", { class: "node-remark" }, "Drop a value here for a new branch.");
    const apart = () => this.choose(values.map((it) => [it.name]));
    const boxes = [...menu.slice(0, -1), [null, "No branch"]].map(([branch, title]) => {
      const inside = shown.filter((it) => it.branch === branch);
      return inside.length && this.#box(branch, title, inside.map((it) => this.#row(it, menu)));
    });
    const button = (key, text, click) => html("button", { type: "button", "data-key": key, click }, text);
    const more = () => {
      this.#shown += AT_ONCE;
      this.draw(values);
    };
    refill(
      this.element,
      boxes,
      isGrouped && this.#box(fresh, "New branch", invitation),
      html(
        "div",
        { class: "node-controls" },
        values.length > shown.length && button("more", "More values", more),
        values.length > 2 && button("apart", "A branch for each value", apart),
      ),
    );
  }

  #box(branch, title, rows) {
    const target = branch !== null && {
      dragover: (event) => this.#dragged && event.preventDefault(),
      drop: (event) => {
        event.preventDefault();
        this.#move(this.#dragged, branch);
      },
    };
    return html("div", { class: "node-group", role: "group", "aria-label": title, ...target }, rows);
  }

  #row(value, menu) {
    const option = ([branch, title]) => html("option", { value: branch, selected: branch === value.branch }, title);
    const select = html(
      "select",
      {
        "aria-label": `Branch of ${value.name}`,
        "data-key": `value ${value.name}`,
        change: () => this.#move(value, Number(select.value)),
      },
      value.branch === null && html("option", { selected: true, disabled: true }, "No branch"),
      menu.map(option),
    );
    const dragging = {
      draggable: "true",
      dragstart: (event) => {
        this.#dragged = value;
        event.dataTransfer.setData("text/plain", value.name);
      },
      dragend: () => (this.#dragged = null),
    };
    return html(
      "div",
      { class: "node-value", ...dragging },
      html("span", { class: "node-name" }, value.name),
      html("span", {}, bar(value.parts), html("small", {}, value.words)),
      select,
    );
  }

  async #move(moved, branch) {
    if (moved.branch === branch) return;
    const groups = [];
    for (const value of this.#values) {
      const taken = value.name === moved.name ? branch : value.branch;
      if (taken !== null) (groups[taken] ??= []).push(value.name);
    }
    await this.choose(groups.filter(Boolean));
    this.draw(this.#values); // as they were, if that was refused
  }
}
