// A window on a large picture. The browser does the scrolling; this adds zooming and dragging.
// "Picture" points are the layout's, and "view" points are pixels from the window's top left corner.

import { setAttributes, svg } from "./elements.js";

const LEAST_SCALE = 0.005, MOST_SCALE = 4;
const DRAG = 4; // pixels, under which a press is a click
const CLEARANCE = 24;

export class Viewport {
  scale = 1;
  size = { width: 1, height: 1 };
  wheelZooms = true;

  constructor(element, onMove) {
    Object.assign(this, { element, onMove, picture: svg("svg", { role: "none" }) });
    element.append(this.picture);
    element.addEventListener("scroll", onMove);
    element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.#listenForDrags();
    this.#listenForPinches();
  }

  get width() { return this.element.clientWidth; }
  get height() { return this.element.clientHeight; }
  get centre() { return [this.width / 2, this.height / 2]; }

  // The part of the picture that is in view, and `extra` pixels around it.
  area(extra = 0) {
    const [left, top] = this.toPicture([-extra, -extra]);
    const [right, bottom] = this.toPicture([this.width + extra, this.height + extra]);
    return { left, top, right, bottom };
  }

  // A picture narrower than the window is centred in it.
  get #origin() {
    const spare = Math.max(this.width - this.size.width * this.scale, 0);
    return [spare / 2 - this.element.scrollLeft, -this.element.scrollTop];
  }

  toPicture(point) { return this.#origin.map((origin, axis) => (point[axis] - origin) / this.scale); }
  toView(point) { return this.#origin.map((origin, axis) => origin + point[axis] * this.scale); }

  // A small picture is enlarged, the more so on a wide screen such as a projector's.
  scaleToFit({ width, height }) {
    return Math.min(this.width / width, this.height / height, Math.min(Math.max(innerWidth / 1050, 1.25), 1.8));
  }

  resize({ width, height }, scale = this.scale) {
    this.size = { width, height };
    this.scale = Math.min(Math.max(scale, LEAST_SCALE), MOST_SCALE);
    const pixels = { width: Math.floor(width * this.scale), height: Math.floor(height * this.scale) };
    setAttributes(this.picture, { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", ...pixels });
    this.onMove();
  }

  // Scrolls a point of the picture to a point of the view, or as near as it goes.
  pin(picturePoint, viewPoint) {
    const [x, y] = this.toView(picturePoint);
    this.element.scrollBy(Math.round(x - viewPoint[0]), Math.round(y - viewPoint[1]));
  }

  zoom(factor, around = this.centre) {
    const still = this.toPicture(around);
    this.resize(this.size, this.scale * factor);
    this.pin(still, around);
  }

  // Scrolls no further than it takes to show this part of the picture.
  show({ left, top, right, bottom }) {
    const [start, end] = [this.toView([left, top]), this.toView([right, bottom])];
    const shift = (room, axis) => Math.min(start[axis] - CLEARANCE, Math.max(end[axis] + CLEARANCE - room, 0));
    this.element.scrollBy(...[this.width, this.height].map(shift));
  }

  centreIfHidden({ left, top, right, bottom }) {
    const seen = this.area(-CLEARANCE / 2);
    const isSeen = seen.left <= left && right <= seen.right && seen.top <= top && bottom <= seen.bottom;
    if (!isSeen) this.pin([(left + right) / 2, (top + bottom) / 2], this.centre);
  }

  #pointOf({ clientX, clientY }) {
    const { left, top } = this.element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  // A pinch on a touchpad arrives as the wheel with Ctrl.
  #wheel(event) {
    const pinch = event.ctrlKey || event.metaKey;
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (!pinch && (sideways || !this.wheelZooms)) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (pinch ? 5 : 1);
    this.zoom(Math.exp(-Math.min(Math.max(pixels, -100), 100) / 500), this.#pointOf(event));
  }

  #listenForDrags() {
    const { element } = this;
    let last = null;
    element.addEventListener("pointerdown", (event) => {
      const [x, y] = this.#pointOf(event), onScrollbar = x >= this.width || y >= this.height;
      last = event.pointerType === "mouse" && !onScrollbar ? event : null;
    });
    element.addEventListener("pointermove", (event) => {
      if (!last || event.buttons !== 1) return;
      const [dx, dy] = [last.clientX - event.clientX, last.clientY - event.clientY];
      if (!element.hasPointerCapture(event.pointerId) && Math.hypot(dx, dy) < DRAG) return;
      element.setPointerCapture(event.pointerId); // so the click that ends a drag is on no node
      element.scrollBy(dx, dy);
      last = event;
    });
    window.addEventListener("pointerup", () => { last = null; });
  }

  #listenForPinches() {
    let spread = 0;
    const follow = (event) => {
      if (event.touches.length !== 2) return;
      if (event.cancelable) event.preventDefault();
      const [[x1, y1], [x2, y2]] = [...event.touches].map((touch) => this.#pointOf(touch));
      const now = Math.hypot(x2 - x1, y2 - y1);
      if (event.type === "touchmove" && spread) this.zoom(now / spread, [(x1 + x2) / 2, (y1 + y2) / 2]);
      spread = now;
    };
    for (const type of ["touchstart", "touchmove"]) this.element.addEventListener(type, follow, { passive: false });
  }
}
