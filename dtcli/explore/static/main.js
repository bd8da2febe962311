// The explore page. The server holds the tree and computes every figure; each state that it sends is shown here.

import { CaseForm } from "./case.js";
import { Curve } from "./curve.js";
import { TreeDrawing } from "./drawing/drawing.js";
import { byId } from "./drawing/elements.js";
import { mainFigures, showFigures, showSummary } from "./figures.js";
import { recall, remember } from "./memory.js";
import { NodePanel } from "./node/panel.js";
import { announce, showBusy, showError, showReach } from "./notices.js";
import { Pruning } from "./pruning.js";
import { Saving } from "./saving.js";
import { Server } from "./server.js";
import { listenForShortcuts } from "./shortcuts.js";
import { Tabs } from "./tabs.js";
import { Tools } from "./tools.js";

let state = null;
let selected = 0;

const server = new Server({ onState: showState, onBusy: showBusy, onReach: showReach });
const drawing = new TreeDrawing(byId("tree"), { onSelect: (_, node) => select(node), onView: rememberView });
const nodePanel = new NodePanel(byId("node-panel"), {
  ask: (name, args) => server.ask(name, args),
  edit: (name, args) => edit(name, () => args),
});
const tabs = new Tabs(byId("tabs"), () => state && showOpenTab());
const tools = new Tools(editOrSayWhy);
const parts = [new Curve(), new Pruning(drawing, editOrSayWhy), new CaseForm(drawing, server), new Saving(server)];

async function edit(name, argumentsNow) {
  await server.edit(name, argumentsNow);
  const step = name === "undo" ? `Undone: ${state.redo}` : state.undo;
  announce(step ? `${step}. ${mainFigures(state)}` : mainFigures(state));
}

function editOrSayWhy(name, argumentsNow) {
  edit(name, argumentsNow).catch(showError);
}

function showState(next) {
  const isFirst = state === null, view = isFirst ? recall("view") : null;
  state = next;
  const name = state.data.split(/[\\/]/).at(-1);
  document.title = `${name} – dtree explore`;
  document.body.dataset.revision = state.revision;
  byId("title").replaceChildren(name, byId("target"));
  byId("target").textContent = state.positive === null ? state.target : `${state.target} = ${state.positive}`;
  showSummary(state); // before the drawing, which gets the room that is left
  drawing.setTree(state.drawing);
  if (view) drawing.restore(view, { keepLayout: true });
  const node = view?.selected ? drawing.numberOf(view.selected) : (state.pruning?.next?.node ?? state.selected);
  drawing.select(node, { reveal: !view });
  if (!isFirst) drawing.unfold(node); // to show the new split, or the one that is judged
  select(node);
  for (const part of parts) part.show(state);
}

function select(node) {
  selected = node;
  tools.show(state, node);
  showOpenTab();
  rememberView();
}

// These two take time on a large table, so they are only made while they are in sight.
function showOpenTab() {
  if (tabs.current === "node") nodePanel.show(selected);
  if (tabs.current === "figures") showFigures(state);
}

function rememberView() {
  if (state) remember("view", drawing.view());
}

addEventListener("pagehide", rememberView);
listenForShortcuts();
server.load().then(() => announce(mainFigures(state)), showError);
