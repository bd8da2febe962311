// Making elements. Names and values only ever become text nodes.

export const byId = (id) => document.getElementById(id);

// Children may come in lists. One that is false, null, undefined or empty is left out.
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled(element, attributes, children) {
  setAttributes(element, attributes);
  for (const child of children.flat()) if (child || child === 0) element.append(child);
  return element;
}

// A function listens to the event of that name. False, null and undefined are left out, so ARIA's "false" is text.
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
}

// A picture rather than a background, which a printer would leave out.
export function swatch(fill) {
  const square = svg("rect", { width: 12, height: 12, fill, stroke: "#8a929c" });
  return svg("svg", { class: "tree-swatch", viewBox: "0 0 12 12", "aria-hidden": true }, square);
}

export const percentage = (share) => `${Number((100 * share).toPrecision(3))}%`;
