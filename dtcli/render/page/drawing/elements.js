// Making elements. Names and values only ever become text nodes.

export function html(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function svg(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(made, attributes);
  made.append(...children);
  return made;
}

// An attribute that is undefined is left out.
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, value);
  }
}

// A picture rather than a background, which a printer would leave out.
export function swatch(fill) {
  const square = svg("rect", { width: 12, height: 12, fill, stroke: "#8a929c" });
  return svg("svg", { class: "tree-swatch", viewBox: "0 0 12 12", "aria-hidden": true }, square);
}

export const percentage = (share) => `${Number((100 * share).toPrecision(3))}%`;
