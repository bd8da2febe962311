// The rows that reach the node, a page at a time. They are asked for only while they are open.

import { html } from "../drawing/elements.js";
import { refill, table } from "./elements.js";

export class NodeRows {
  #node;

  constructor(ask, report) {
    Object.assign(this, { report, ask });
    this.page = html("div");
    this.element = html(
      "details",
      { class: "node-rows", toggle: () => this.#load(0) },
      html("summary", {}, "Rows"),
      this.page,
    );
  }

  show(node) {
    this.#node = node;
    return this.#load(0);
  }

  async #load(start) {
    if (!this.element.open) return;
    const page = await this.ask("rows", { node: this.#node, start }).catch(this.report);
    if (!page) return;
    const turn = (text, to) => {
      const click = () => to === null || this.#load(to);
      return html("button", { type: "button", "data-key": text, "aria-disabled": String(to === null), click }, text);
    };
    const caption = html("span", {}, page.caption);
    refill(
      this.page,
      html("div", { class: "node-controls" }, turn("Previous", page.previous), turn("Next", page.next), caption),
      table("The node's rows", page.header, page.rows, (column) => page.numeric[column]),
    );
  }
}
