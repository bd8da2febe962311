// The one-file page: a field for each attribute that the tree reads, the answer, and the drawing.

import { TreeDrawing } from "../drawing/drawing.js";
import { byId, html, percentage, swatch } from "../drawing/elements.js";
import { attributesAsked, chosenClass, predict } from "./predict.js";
import { exampleOf, valueOf } from "./reading.js";

const LISTED_CLASSES = 5;
const model = JSON.parse(byId("model").textContent);
const drawing = new TreeDrawing(byId("tree"), { overview: false });

function controlsOf({ kind, values, percent }) {
  if (kind === "numeric") return [html("input", { placeholder: percent ? "missing, or as 20%" : "missing" })];
  if (kind === "time") return [html("input", { placeholder: "missing, or as 8:25:00" })];
  if (kind === "date") return [html("input", { type: "date" }), html("input", { type: "time", step: 0.001, title: "UTC" })];
  const select = html("select", {}, new Option("(missing)", ""));
  values.forEach((value, code) => select.add(new Option(value, code)));
  return [select];
}

const isGiven = (field) => field.controls[0].value.trim() !== "";

// The answer box's heading, and the phrases under it.
function answerOf(scores) {
  if (!model.classes.length) return [`${model.target}: ${Number(scores[0].toPrecision(15))}`];
  const likeliest = [...scores.keys()].filter((k) => scores[k]).sort((a, b) => scores[b] - scores[a]);
  const chance = (k) => html("span", {}, swatch(model.classColours[k]), `${model.classes[k]}: ${percentage(scores[k])}`);
  const phrases = likeliest.slice(0, LISTED_CLASSES).map(chance), others = likeliest.slice(LISTED_CLASSES);
  const rest = percentage(others.reduce((sum, k) => sum + scores[k], 0));
  if (others.length) phrases.push(html("span", {}, `${others.length} more ${others.length > 1 ? "classes" : "class"}: ${rest}`));
  if (model.costs) phrases.push(html("span", {}, "The answer has the least expected cost."));
  return [`${model.target}: ${model.classes[chosenClass(model, scores)]}`, ...phrases];
}

function say(heading, ...phrases) {
  byId("prediction").textContent = heading;
  byId("chances").replaceChildren(...phrases);
}

function update() {
  const row = Object.fromEntries(model.fields.map((field) => [field.at, valueOf(field, model.spelling)]));
  const unread = model.fields.find((field) => row[field.at] === null);
  let reached = [];
  if (unread) {
    say("No answer", `For ${unread.name}, give ${exampleOf(unread)}.`);
  } else if (model.fields.length && !model.fields.some(isGiven)) {
    say("No case yet", "Give values to light up their path. An empty field is a missing value.");
  } else {
    const prediction = predict(model, row);
    reached = prediction.reached;
    say(...answerOf(prediction.scores));
  }
  const asked = new Set(reached.flatMap(([step]) => attributesAsked(step)));
  for (const field of model.fields) {
    field.controls[0].ariaInvalid = row[field.at] === null;
    field.label.classList.toggle("asked", asked.has(field.at));
    field.label.classList.toggle("given", isGiven(field));
  }
  drawing.light(reached.map(([step, share]) => [step.node, share]));
}

// Gives the answer box the height of the longest answer that it may have to hold, up to a third of the window.
function reserveAnswerRoom() {
  const length = (k) => model.classes[k].length;
  const longest = [...model.classes.keys()].sort((a, b) => length(b) - length(a)), scores = [0];
  longest.forEach((k, rank) => { scores[k] = 0.1234 / (1 + rank / 1000); });
  const box = byId("result"), { style } = document.documentElement;
  style.setProperty("--answer", "0px");
  const heights = [answerOf(scores), ["No answer", "x ".repeat(40)]].map((words) => {
    say(...words);
    return box.scrollHeight;
  });
  style.setProperty("--answer", `min(${Math.max(...heights)}px, 33vh)`);
}

for (const field of model.fields) {
  field.controls = controlsOf(field);
  field.controls[0].id = `field-${field.at}`;
  field.label = html("label", {}, html("span", {}, field.name), ...field.controls);
  byId("fields").append(field.label);
}
byId("form").oninput = update;
byId("form").onsubmit = (event) => event.preventDefault();
// A browser doesn't scroll to a field that it takes to be in view, though the answer box may cover it.
byId("fields").addEventListener("focusin", ({ target }) => target.scrollIntoView({ block: "nearest" }));
byId("clear").onclick = () => { byId("form").reset(); update(); };
let windowWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth === windowWidth) return; // a phone's keyboard changes only the height
  windowWidth = innerWidth;
  reserveAnswerRoom();
  update();
});
reserveAnswerRoom();
drawing.setTree(model.drawing, model.depth);
update();
