// An opened attribute. Changing the node's own test edits the tree at once; any other test is only tried,
// until the user splits on it.

import { html } from "../drawing/elements.js";
import { refill, table } from "./elements.js";
import { formulas } from "./formulas.js";
import { ValueGroups } from "./groups.js";
import { ThresholdChart } from "./threshold.js";

export class AttributeDetail {
  #tried = {}; // a threshold or groups
  #tested = false;
  #trying = null;
  #editor = null;

  constructor(node, name, { ask, edit }) {
    Object.assign(this, { node, name, edit, ask });
    this.choices = html("div");
    this.problem = html("p", { class: "node-problem", role: "alert" });
    this.apply = html("button", { type: "button", class: "node-apply", hidden: true, click: () => this.#split() });
    this.calculation = html("div");
    this.element = html("div", { class: "node-detail" }, this.choices, this.problem, this.apply, this.calculation);
  }

  async load(tried = {}) {
    await this.#reporting(async () => {
      const detail = await this.ask("attribute", { node: this.node, attribute: this.name, ...tried });
      if (!detail) return;
      [this.#tried, this.#tested] = [tried, detail.tested];
      this.#draw(detail);
    });
  }

  close() {
    this.#editor?.stop?.();
  }

  async #reporting(work) {
    this.problem.textContent = "";
    try {
      await work();
    } catch (error) {
      this.problem.textContent = error.message;
    }
  }

  async #choose(test, edit, more = {}) {
    if (!this.#tested) return (this.#trying = this.load(test));
    await this.#reporting(() => this.edit(edit, { node: this.node, ...test, ...more }));
    await this.refreshed; // the panel's promise of the edited node
  }

  #draw(detail) {
    const picture = detail.chart ?? detail.values;
    if (picture && !this.#editor) {
      this.#editor = detail.chart
        ? new ThresholdChart(this.name, (threshold, cut) => this.#choose({ threshold }, "move", { cut }))
        : new ValueGroups((groups) => this.#choose({ groups }, "regroup"));
      this.choices.append(this.#editor.element);
    }
    this.choices.hidden = !picture;
    if (picture) this.#editor.draw(picture);
    this.apply.hidden = !detail.test;
    this.apply.setAttribute("aria-disabled", detail.tested); // `disabled` would drop the focus
    this.apply.textContent = `${detail.tested ? "The tree splits on" : "Split on"} ${detail.test}`;
    refill(
      this.calculation,
      detail.test && [
        table("Branches", detail.branches.header, detail.branches.rows, (column) => column > 0),
        formulas(detail.formulas),
      ],
      detail.remarks.map((remark) => html("p", { class: "node-remark" }, remark)),
    );
  }

  async #split() {
    await this.#trying; // leaving the field for this button has only just sent its threshold
    if (this.#tested || this.problem.textContent) return;
    await this.#reporting(() => this.edit("split", { node: this.node, attribute: this.name, ...this.#tried }));
  }
}
