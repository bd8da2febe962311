"use strict";
const model = JSON.parse(document.getElementById("model").textContent);
const nodes = model.nodes;
const READABLE_ROWS = 150; // unfolded at first
const PATH_ROWS = 1000; // unfolded to show a path: missing values can spread a row over the whole tree
const ROWS_AT_ONCE = 2000;
const LISTED_CLASSES = 5;
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const POWERS = { "": "", "%": "e-2", ...model.reading.powers };
const AMOUNT = new RegExp(`^(?:(-?)[${model.reading.currencies}] ?)?(.*?) ?([${Object.keys(POWERS).join("")}])?$`);
const CLOCK = /^(?:(\d+) days?,? )?(-?)(\d+):([0-5]\d)(?::([0-5]\d))?(\.\d+)? ?(?:([ap])m)?$/;

// Predicting, by the routes and shares of program.py. `row` maps an attribute to a number or to a value's
// position, and to NaN if it is missing.

const attributesOf = ([attribute, , , terms]) => (terms.length ? terms.map(([at]) => at) : [attribute]);
const childrenOf = ({ children = [] }) => [...children];

function ways({ routes, shares }, row) {
  for (const [attribute, cuts, targets, terms] of routes) {
    const value = terms.length ? terms.reduce((sum, [at, weight]) => sum + weight * row[at], 0) : row[attribute];
    const target = Number.isNaN(value) ? null : targets[cuts.filter((cut) => cut < value).length];
    if (target !== null) return [[target, 1]];
  }
  return [...shares];
}

function predict(row) {
  const reached = new Map(), scores = Array(model.classes.length || 1).fill(0), waiting = [[0, 1]];
  while (waiting.length) {
    const [at, share] = waiting.pop(), node = nodes[at];
    reached.set(at, share);
    if (!node.routes) for (const [label, score] of node.scores) scores[label] += share * score;
    else for (const [child, part] of ways(node, row).reverse()) waiting.push([child, share * part]);
  }
  return { reached, scores };
}

function choose(scores) {
  if (!model.costs) return scores.indexOf(Math.max(...scores));
  const costs = scores.map((_, answer) => scores.reduce((sum, p, k) => sum + p * model.costs[k][answer], 0));
  const least = Math.min(...costs);
  return costs.findIndex((cost) => cost <= least * model.costTie);
}

// Drawing. Names and values only ever become text nodes.

const byId = (id) => document.getElementById(id);
const percent = (share) => `${Number((100 * share).toPrecision(3))}%`;
let chosen = new Set(); // the nodes that are unfolded whatever the form says
let unfolded = new Set(), lit = new Map(), room = ROWS_AT_ONCE;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const span = (className, text = "", style = "") => element("span", { className, style }, text);
const keyed = (tag, text, colour) => element(tag, {}, span("swatch", "", `background: ${colour}`), text);

function rowOf(at, level) {
  const node = nodes[at], [subject, branch] = at ? node.when : [model.target, ""];
  const toggle = node.routes ? element("button", { id: `toggle-${at}`, onclick: () => flip(at) }) : span("");
  if (node.routes) Object.assign(toggle, { ariaExpanded: unfolded.has(at), ariaLabel: `${subject} ${branch}` });
  const row = element("div", { id: `node-${at}`, className: "row", style: `--level: ${level}` }, toggle);
  const bar = span("bar"), share = lit.get(at);
  node.mix.forEach((part, k) => part && bar.append(span("", "", `flex: ${part}; background: ${model.colours[k]}`)));
  row.append(element("span", {}, element("b", {}, subject), ` ${branch}`));
  if (node.fill) {
    row.append(span(node.routes ? "answer rate" : "answer", node.answer, `background: ${node.fill}; color: ${node.ink}`));
  } else if (!node.routes) {
    row.append(span("answer", node.answer, `border-color: ${node.colour}; background: ${node.tint}`));
  }
  row.append(node.mix.length ? bar : "", span("note", node.note));
  if (share < 1) row.append(element("b", {}, `${percent(share)} of this row`));
  row.classList.toggle("lit", lit.has(at));
  return row;
}

function draw() {
  const rows = document.createDocumentFragment(), waiting = [[0, 0]];
  for (let drawn = 0; waiting.length && drawn < room; drawn++) {
    const [at, level] = waiting.pop();
    rows.append(rowOf(at, level));
    if (unfolded.has(at)) for (const child of childrenOf(nodes[at]).reverse()) waiting.push([child, level + 1]);
  }
  if (waiting.length) rows.append(element("button", { onclick: () => { room *= 2; draw(); } }, "Show more"));
  byId("tree").replaceChildren(rows);
}

function flip(at) {
  const action = unfolded.has(at) ? "delete" : "add";
  for (const set of [chosen, unfolded]) set[action](at);
  draw();
  byId(`toggle-${at}`).focus();
}

// Unfolds `depth` levels or, if that is null, as many as are readable.
function unfoldTo(depth) {
  chosen = new Set();
  for (let level = 0, layer = [0], rows = 1; layer.length && level !== depth; level++) {
    const next = layer.flatMap((at) => childrenOf(nodes[at]));
    if (depth === null && level && (rows += next.length) > READABLE_ROWS) break;
    for (const at of layer) chosen.add(at);
    layer = next;
  }
  unfolded = new Set(chosen);
  draw();
}

// The form

function controlsOf({ kind, values, percent }) {
  if (kind === "numeric") return [element("input", { placeholder: percent ? "missing, or as 20%" : "missing" })];
  if (kind === "time") return [element("input", { placeholder: "missing, or as 8:25:00" })];
  if (kind === "date") {
    return [element("input", { type: "date" }), element("input", { type: "time", step: 0.001, title: "UTC" })];
  }
  const select = element("select", {}, new Option("(missing)", ""));
  values.forEach((value, code) => select.add(new Option(value, code)));
  return [select];
}

// NaN if the field is empty, and null if it can't be read.
function valueOf(field) {
  const [control, time] = field.controls;
  if (control.validity.badInput || time?.validity.badInput) return null;
  if (field.kind === "date") return control.valueAsNumber + (time.valueAsNumber || 0);
  const text = control.value.normalize("NFKC").replace("\u2212", "-").trim();
  if (field.kind === "nominal") return text === "" ? NaN : Number(text);
  if (text === "" || model.reading.missing.includes(text.toLowerCase()) || field.missing.includes(text)) return NaN;
  return field.kind === "time" ? secondsOf(text, field) : numberOf(text, field);
}

function secondsOf(text, { minutesFirst }) {
  const clock = CLOCK.exec(text.toLowerCase().replace(/^(\d\d?) ?([ap]m)$/, "$1:00$2"));
  if (!clock) return null;
  const [, days = 0, sign, first, second, third, fraction = "", half] = clock;
  const isShort = !third && !half && (fraction || minutesFirst);
  const [hours, minutes, seconds] = (isShort ? [0, first, second] : [first, second, third ?? 0]).map(Number);
  if (half && hours > 12) return null;
  const hour = half ? (hours % 12) + (half === "p" ? 12 : 0) : hours;
  return Number(`${sign}${3600 * hour + 60 * minutes + seconds}${fraction}`) + 86400 * days;
}

function numberOf(text, { percent, missing }) {
  const [, sign = "", rest, suffix = ""] = AMOUNT.exec(text), digits = sign + rest, hasSign = suffix === "%";
  if (!NUMBER.test(digits)) return null;
  const number = Number(digits + POWERS[suffix]);
  if (missing.includes(number)) return NaN;
  return Number.isFinite(number) && (hasSign || !percent || Math.abs(number) <= 1) ? number : null;
}

function exampleOf({ kind, percent }) {
  if (kind === "date") return "a whole date, and any time in full";
  if (kind === "time") return "a time such as 8:25:00";
  return percent ? "a percentage with its sign, such as 20%" : "a number such as 1234.5";
}

function say(prediction, ...details) {
  byId("prediction").textContent = prediction;
  byId("chances").replaceChildren(...details);
}

function report(scores) {
  if (!model.classes.length) return say(`${model.target}: ${Number(scores[0].toPrecision(15))}`);
  const likeliest = [...scores.keys()].filter((k) => scores[k]).sort((a, b) => scores[b] - scores[a]);
  const line = (k) => keyed("div", `${model.classes[k]}: ${percent(scores[k])}`, model.classColours[k]);
  const why = model.costs ? span("note", "The answer is the one with the least expected cost.") : "";
  say(`${model.target}: ${model.classes[choose(scores)]}`, ...likeliest.slice(0, LISTED_CLASSES).map(line), why);
}

function update() {
  const row = Object.fromEntries(model.fields.map((field) => [field.at, valueOf(field)]));
  const unread = model.fields.find((field) => row[field.at] === null);
  lit = new Map();
  if (unread) {
    say("No answer", `For ${unread.name}, give ${exampleOf(unread)}.`);
  } else {
    const { reached, scores } = predict(row);
    if (!Object.values(row).every(Number.isNaN)) lit = reached;
    report(scores);
  }
  const path = [...lit.keys()], tests = path.flatMap((at) => nodes[at].routes?.slice(0, 1) ?? []);
  const asked = new Set(tests.flatMap(attributesOf));
  for (const { at, controls, label } of model.fields) {
    controls[0].ariaInvalid = row[at] === null;
    label.classList.toggle("asked", asked.has(at));
  }
  unfolded = new Set([...chosen, ...path.filter((at) => path.length <= PATH_ROWS || lit.get(at) > 0.01)]);
  draw();
}

for (const field of model.fields) {
  field.controls = controlsOf(field);
  field.controls[0].id = `field-${field.at}`;
  field.label = element("label", {}, span("", field.name), ...field.controls);
  byId("form").append(field.label);
}
if (model.keyTitle) byId("key").append(span("", model.keyTitle, "font-weight: bold"));
if (model.keyTitle) document.body.classList.add("shaded");
byId("key").append(...model.key.map(([name, colour]) => keyed("span", name, colour)));
byId("form").oninput = update;
byId("form").onsubmit = (event) => event.preventDefault();
byId("clear").onclick = () => { byId("form").reset(); update(); };
byId("unfold").onclick = () => unfoldTo(Infinity);
byId("fold").onclick = () => unfoldTo(0);
unfoldTo(model.depth);
update();
