// The confusion matrix. A row is an actual class, and a column a predicted one.

import { hint, table } from "./dom.js";
import { html } from "./drawing/elements.js";
import { count } from "./numbers.js";

const DENSE = 6; // classes, beyond which the print is small
const MOST_CLASSES = 60;

// With more classes than `mostNamed` the columns are numbered, since their names would not fit.
export function confusionMatrix(classes, confusion, mostNamed) {
  if (!confusion || classes.length > MOST_CLASSES) return hint("There are too many classes to show here. Save the report.");
  const isNumbered = classes.length > mostNamed;
  const cell = (weight, actual, predicted) => {
    const className = weight === 0 ? "none" : actual === predicted ? "right" : "wrong";
    return html("td", { class: className, title: `${classes[actual]}, predicted as ${classes[predicted]}` }, count(weight));
  };
  const label = (text, title) => html("span", { title }, text);
  const rows = confusion.map((weights, actual) => [
    label(isNumbered ? `${actual + 1}. ${classes[actual]}` : classes[actual], classes[actual]),
    ...weights.map((weight, predicted) => cell(weight, actual, predicted)),
  ]);
  const made = table(["Actual", ...classes.map((name, at) => label(isNumbered ? at + 1 : name, name))], rows);
  made.classList.toggle("dense", classes.length > DENSE);
  return made;
}
