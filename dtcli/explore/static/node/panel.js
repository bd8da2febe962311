// What the selected node shows: its counts, its rows, and the attributes ranked by the criterion.

import { AttributeDetail } from "./attribute.js";
import { html } from "../drawing/elements.js";
import { bar, refill } from "./elements.js";
import { formulas } from "./formulas.js";
import { NodeRows } from "./rows.js";

const AT_ONCE = 12; // attributes, until the user asks for all or searches

function classKey({ name, rows, colour }) {
  const swatch = html("span", { class: "node-swatch" });
  swatch.style.background = colour;
  return html("li", {}, swatch, name, " ", html("b", {}, rows));
}

export class NodePanel {
  #node;
  #summary;
  #detail = null; // of the opened attribute
  #all = false;
  #showing;

  // `ask(name, args)` and `edit(name, args)` call the server. After an edit, the page calls `show`.
  constructor(element, calls) {
    this.calls = calls;
    this.problem = html("p", { class: "node-problem", role: "alert" });
    this.counts = html("div");
    this.rows = new NodeRows(calls.ask, this.#report);
    this.search = html("input", {
      type: "search",
      placeholder: "Find an attribute",
      "aria-label": "Find an attribute",
      hidden: true,
      input: () => this.#drawRanking(),
    });
    this.heading = html("div", { class: "node-line node-heading", "aria-hidden": "true" });
    this.ranking = html("div", { role: "list", "aria-label": "Attributes, best first", keydown: this.#walk });
    this.more = html("button", { type: "button", class: "node-more", hidden: true, click: this.#toggleAll });
    const parts = [this.problem, this.counts, this.rows.element, this.search, this.heading, this.ranking, this.more];
    this.element = html("div", { class: "node-panel" }, parts);
    element.append(this.element);
  }

  show(node) {
    this.element.setAttribute("aria-busy", "true");
    const shown = (this.#showing = this.#load(node).finally(() => {
      if (shown === this.#showing) this.element.removeAttribute("aria-busy");
    }));
    if (this.#detail) this.#detail.refreshed = shown;
    return shown;
  }

  async #load(node) {
    const summary = await this.calls.ask("node", { node }).catch(this.#report);
    if (!summary) return;
    this.problem.textContent = "";
    if (node !== this.#node) this.#open(this.#detail?.name, node);
    [this.#node, this.#summary] = [node, summary];
    this.#drawCounts();
    this.#drawRanking();
    await Promise.all([this.#detail?.load(), this.rows.show(node)]);
  }

  #report = (error) => {
    this.problem.textContent = error.message;
    this.problem.scrollIntoView({ block: "nearest" });
  };

  #open(name, node) {
    this.#detail?.close();
    this.#detail = name === undefined ? null : new AttributeDetail(node, name, this.calls);
  }

  async #toggle(name) {
    this.#open(name === this.#detail?.name ? undefined : name, this.#node);
    this.#drawRanking();
    await this.#detail?.load();
    this.#detail?.element.parentElement?.scrollIntoView({ block: "nearest" });
  }

  #toggleAll = () => {
    this.#all = !this.#all;
    this.#drawRanking();
  };

  // The up and down arrows go from one attribute to the next.
  #walk = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const names = [...this.ranking.querySelectorAll(".node-open")];
    if (!step || !names.includes(event.target)) return;
    event.preventDefault();
    names[names.indexOf(event.target) + step]?.focus();
  };

  #drawCounts() {
    const { size, classes, formulas: equations } = this.#summary;
    refill(
      this.counts,
      html("ul", { class: "node-classes" }, html("li", {}, html("b", {}, size)), classes.map(classKey)),
      classes.length && bar(classes.map((it) => [it.colour, it.share])),
      formulas(equations),
    );
  }

  #drawRanking() {
    const { attributes, columns } = this.#summary;
    const many = attributes.length > AT_ONCE;
    const wanted = many ? this.search.value.trim().toLowerCase() : "";
    const isShown = (it, rank) =>
      wanted
        ? it.name.toLowerCase().includes(wanted)
        : this.#all || rank < AT_ONCE || it.tested || it.name === this.#detail?.name;
    this.search.hidden = !many;
    this.more.hidden = !many || Boolean(wanted);
    this.more.textContent = this.#all ? "Show only the best" : `Show all ${attributes.length} attributes`;
    this.element.style.setProperty("--columns", columns.length);
    const widest = Math.max(0, ...attributes.flatMap((it) => it.figures.map((figure) => figure.length)));
    this.element.style.setProperty("--digits", widest); // one width for all lines, so that their bars compare
    const titles = columns.map((it) => html("span", { class: "node-figure" }, it));
    refill(this.heading, attributes.length && [html("span", {}, "Attributes, best first"), ...titles]);
    const focused = this.#detail?.element.contains(document.activeElement) && document.activeElement;
    refill(this.ranking, attributes.filter(isShown).map((it) => this.#attribute(it)));
    if (focused) focused.focus({ preventScroll: true });
  }

  #attribute({ name, test, figures, note, bar: length, eligible, tested, can_split: canSplit }) {
    const isOpen = name === this.#detail?.name;
    const opener = html(
      "button",
      {
        type: "button",
        class: "node-open",
        "data-key": `open ${name}`,
        "aria-expanded": String(isOpen),
        click: () => this.#toggle(name),
      },
      html("span", { class: "node-name" }, test),
      html("small", {}, [tested && "in the tree", note].filter(Boolean).join(", ")),
    );
    const merit = bar([[eligible ? "var(--accent)" : "var(--node-line)", length]]);
    const split = () => this.calls.edit("split", { node: this.#node, attribute: name }).catch(this.#report);
    const cells = figures.map((figure, at) => {
      const title = html("span", { class: "node-unseen" }, `${this.#summary.columns[at]} `);
      return html("span", { class: "node-figure" }, title, figure);
    });
    const button = { type: "button", "data-key": `split ${name}`, "aria-label": `Split on ${name}`, click: split };
    const splitter = html("button", { ...button, disabled: !canSplit }, "Split");
    return html(
      "div",
      { role: "listitem", class: tested ? "node-attribute node-tested" : "node-attribute" },
      html("div", { class: "node-line" }, opener, merit, cells, splitter),
      isOpen && this.#detail.element,
    );
  }
}
