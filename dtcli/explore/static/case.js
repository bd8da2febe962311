// The form for a case. The server reads what is typed and answers, and the case's path lights up.

import { hint, onPress } from "./dom.js";
import { byId, html, percentage } from "./drawing/elements.js";
import { recall, remember } from "./memory.js";
import { showError } from "./notices.js";
import { pathInWords } from "./path.js";

const EXAMPLES = { numeric: "missing", date: "missing, or as 2024-01-31", time: "missing, or as 8:25:00" };

function fieldFor({ name, kind, values }) {
  const options = () => [new Option("(missing)", ""), ...values.map((value) => new Option(value, value))];
  const control = kind === "nominal" ? html("select", {}, ...options()) : html("input", { placeholder: EXAMPLES[kind] });
  control.name = name;
  return { name, control, label: html("label", { class: "field" }, html("span", {}, name), control) };
}

function probabilityRow({ class: name, probability }) {
  const bar = html("span", { class: "share" });
  bar.style.width = `${100 * probability}%`;
  return html("li", {}, html("span", {}, name), bar, html("span", {}, percentage(probability)));
}

export class CaseForm {
  #fields = null;
  #target;
  #nodes;

  constructor(drawing, server) {
    this.drawing = drawing;
    this.server = server;
    byId("fields").addEventListener("input", () => this.#answer({ reveal: true }));
    onPress(byId("clear-case"), () => {
      for (const { control } of this.#fields) control.value = "";
      this.#answer();
    });
  }

  show({ attributes, target, drawing }) {
    [this.#target, this.#nodes] = [target, drawing.nodes];
    if (!this.#fields) {
      const typed = new Map(recall("case"));
      this.#fields = attributes.map(fieldFor);
      for (const { name, control } of this.#fields) control.value = typed.get(name) ?? "";
    }
    for (const [id, tested] of [["tested", true], ["untested", false]]) {
      const labels = this.#fields.filter((_, at) => attributes[at].tested === tested).map(({ label }) => label);
      const box = byId(id), isSame = labels.length === box.children.length && labels.every((label) => label.parentNode === box);
      if (!isSame) box.replaceChildren(...labels); // which would drop the focus
      box.parentElement.hidden = !labels.length;
    }
    this.#answer();
  }

  #typed() {
    return this.#fields.map(({ name, control }) => [name, control.value]).filter(([, text]) => text !== "");
  }

  // Only typing moves the view to the path. After an edit it stays on the edited node.
  async #answer({ reveal = false } = {}) {
    const typed = this.#typed();
    remember("case", typed);
    if (!typed.length) {
      this.server.drop("case");
      return this.#show({ answer: null, probabilities: [], leaves: [], errors: {} }, reveal);
    }
    await this.server.ask("case", { cells: Object.fromEntries(typed) }).then((result) => result && this.#show(result, reveal), showError);
  }

  #way(leaves) {
    if (leaves.length === 1) return pathInWords(this.#nodes, leaves[0].node);
    return `Missing values share the case among ${leaves.length} leaves.`;
  }

  #show({ answer, probabilities, leaves, errors }, reveal) {
    for (const { name, control } of this.#fields) control.ariaInvalid = Object.hasOwn(errors, name);
    byId("prediction").textContent = answer === null ? "No answer yet" : `${this.#target}: ${answer}`;
    byId("probabilities").replaceChildren(...probabilities.filter(({ probability }) => probability > 0).map(probabilityRow));
    const advice = answer === null ? Object.values(errors) : [this.#way(leaves)];
    if (!advice.length) advice.push("Fill in what you know of a case, and its path lights up.");
    byId("case-advice").replaceChildren(...advice.map(hint));
    this.drawing.light(leaves.map(({ node, share }) => [node, share]), { reveal });
  }
}
