// Telling the user what has happened.

import { onPress } from "./dom.js";
import { byId } from "./drawing/elements.js";

export function announce(text) {
  byId("status").textContent = text;
  byId("error").hidden = true;
}

export function showError(error) {
  byId("error-text").textContent = error.message;
  byId("error").hidden = !byId("ended").hidden; // that notice says it all
}

export function showBusy(isBusy) {
  document.body.dataset.busy = isBusy;
}

export function showReach(isReachable) {
  byId("ended").hidden = isReachable;
}

onPress(byId("dismiss"), () => {
  byId("error").hidden = true;
  document.querySelector("[role=tab][aria-selected=true]").focus();
});
