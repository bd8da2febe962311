// The buttons that change the tree, and the name of the node that they work on.

import { enable, onPress } from "./dom.js";
import { byId } from "./drawing/elements.js";
import { pathInWords } from "./path.js";

export class Tools {
  #node = 0;

  constructor(edit) {
    for (const name of ["grow", "finish", "cut"]) onPress(byId(name), () => edit(name, () => ({ node: this.#node })));
    for (const name of ["undo", "redo"]) onPress(byId(name), () => edit(name));
    onPress(byId("restart"), () => edit("cut", () => ({ node: 0 })));
  }

  show({ drawing: { nodes }, undo, redo }, node) {
    this.#node = node;
    const path = pathInWords(nodes, node);
    byId("selected").title = byId("selected-path").textContent = path;
    enable(byId("cut"), !nodes[node].leaf);
    enable(byId("restart"), !nodes[0].leaf);
    enable(byId("undo"), undo);
    enable(byId("redo"), redo);
    byId("undo").ariaDescription = undo;
    byId("redo").ariaDescription = redo;
  }
}
