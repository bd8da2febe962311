// Keys that press buttons. A button names its own in aria-keyshortcuts, so the two can't disagree.

import { onPress } from "./dom.js";
import { byId, html } from "./drawing/elements.js";

const buttons = [...document.querySelectorAll("[aria-keyshortcuts]")];
const keysOf = (button) => button.getAttribute("aria-keyshortcuts").split(" ");

function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
  const control = ctrlKey || metaKey ? "Control+" : "";
  const shift = shiftKey && /^[a-z]$/i.test(key) ? "Shift+" : "";
  return control + shift + key.toUpperCase();
}

function press(event) {
  if (event.defaultPrevented || event.altKey || !event.key || byId("keys").open) return;
  if (event.target.matches("select, input:not([type=range], [type=checkbox], [type=radio])")) return;
  const button = buttons.find((one) => keysOf(one).includes(nameOf(event)));
  if (!button) return;
  event.preventDefault();
  if (event.repeat && document.body.dataset.busy === "true") return; // a held key must not pile up edits
  button.click();
  if (button.matches("[role=tab]")) button.focus();
}

export function listenForShortcuts() {
  for (const button of buttons) {
    const keys = keysOf(button).map((key) => key.replace("Control", "Ctrl"));
    const name = html("dd", {}, button.title || `Open the ${button.textContent} tab`);
    byId("shortcuts").append(html("dt", {}, ...keys.map((key) => html("kbd", {}, key))), name);
    button.title = `${name.textContent} (${keys[0]})`;
  }
  onPress(byId("show-keys"), () => byId("keys").showModal());
  document.addEventListener("keydown", press);
}
