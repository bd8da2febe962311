// Downloads, and the commands that rebuild the tree.

import { onPress } from "./dom.js";
import { byId, html } from "./drawing/elements.js";
import { announce, showError } from "./notices.js";

const KEPT_FOR = 60_000; // milliseconds, in which the browser reads a download

async function save(server, kind) {
  const { name, blob } = await server.download(kind);
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_FOR);
  announce(`Downloaded ${name}.`);
}

function commandBox({ purpose, line }) {
  const copy = html("button", { "aria-label": `Copy the command: ${purpose}` }, "Copy");
  onPress(copy, () => navigator.clipboard.writeText(line).then(() => announce("Copied the command."), showError));
  return html("div", { class: "command" }, html("h3", {}, purpose), copy, html("pre", {}, line));
}

export class Saving {
  #shown = null;

  constructor(server) {
    for (const button of byId("downloads").querySelectorAll("button")) {
      onPress(button, () => save(server, button.dataset.kind).catch(showError));
    }
  }

  show({ commands }) {
    if (JSON.stringify(commands) === this.#shown) return; // so that a button keeps the focus
    this.#shown = JSON.stringify(commands);
    byId("commands").replaceChildren(...commands.map(commandBox));
  }
}
