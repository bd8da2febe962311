// The side panel's tabs: one tab stop, with arrows between them.

import { byId } from "./drawing/elements.js";
import { recall, remember } from "./memory.js";

export class Tabs {
  constructor(list, onOpen) {
    this.tabs = [...list.children];
    this.onOpen = onOpen;
    for (const tab of this.tabs) tab.addEventListener("click", () => this.open(tab.dataset.name));
    list.addEventListener("keydown", (event) => this.#move(event));
    this.#show(recall("tab") ?? this.tabs[0].dataset.name);
  }

  open(name) {
    this.#show(name);
    remember("tab", name);
    this.onOpen();
  }

  #show(name) {
    this.current = name;
    for (const tab of this.tabs) {
      const isOpen = tab.dataset.name === name;
      tab.setAttribute("aria-selected", isOpen);
      tab.tabIndex = isOpen ? 0 : -1;
      byId(tab.getAttribute("aria-controls")).hidden = !isOpen;
    }
  }

  #move(event) {
    const at = this.tabs.indexOf(event.target);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % this.tabs.length, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    this.tabs.at(to).focus();
    this.tabs.at(to).click();
  }
}
