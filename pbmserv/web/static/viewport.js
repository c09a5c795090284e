// Zooms the map inside a box that scrolls, so that panning by touch, wheel and focus is the browser's own.

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const NARROW = matchMedia("(max-width: 899px)");
const isNarrow = () => NARROW.matches;
const ZOOM_STEP = 1.6;
const DRAG_PIXELS = 6;
// The height of a territory's label, with its code: as a finger needs it, and at the closest zoom.
const LEGIBLE_PIXELS = 44;
const LARGEST_PIXELS = 130;

const middleOf = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });
const centreOf = (part) => middleOf(part.getBoundingClientRect());

class Viewport {
  #box = byId("viewport");
  #zoom = 1;

  constructor() {
    const { width, height } = byId("map").viewBox.baseVal;
    document.documentElement.style.setProperty("--map-ratio", width / height);
    for (const control of all("[data-zoom]")) control.onclick = () => this.zoomBy(ZOOM_STEP ** control.dataset.zoom);
    this.#box.addEventListener("click", ({ target }) => {
      if (target.dataset.to) this.reveal(all(`.post[data-code="${target.dataset.to}"]`));
    });
    this.#followMouse();
    this.#followPinch();
  }

  /** While he gives orders on a phone the box is as tall as the map, and the page scrolls up and down instead. */
  get #isTall() {
    return isNarrow() && document.body.classList.contains("composing");
  }

  /** The part of the screen that shows the map. */
  get #window() {
    const box = this.#box.getBoundingClientRect();
    if (!this.#isTall) return box;
    const top = byId("brief").offsetHeight;
    return new DOMRect(box.x, top, box.width, innerHeight - top - byId("dock").offsetHeight);
  }

  #pan(left, top, behavior = "instant") {
    if (!this.#isTall) return this.#box.scrollBy({ left, top, behavior });
    const [box, shown] = [this.#box.getBoundingClientRect(), this.#window];
    this.#box.scrollBy({ left, behavior });
    scrollBy({ top: Math.max(Math.min(top, box.bottom - shown.bottom), box.top - shown.top), behavior });
  }

  /** The point of the screen that is given, or else the middle, stays where it is. */
  zoomBy(factor, point = middleOf(this.#window)) {
    const zoom = Math.max(this.#zoom * Math.min(factor, Math.max(LARGEST_PIXELS / this.#labelHeight(), 1)), 1);
    const before = byId("map").getBoundingClientRect();
    this.#box.style.setProperty("--zoom", zoom);
    const after = byId("map").getBoundingClientRect();
    const drift = (axis) => after[axis] + ((point[axis] - before[axis]) * zoom) / this.#zoom - point[axis];
    this.#pan(drift("x"), drift("y"));
    this.#zoom = zoom;
  }

  /** Zooms in until a finger can hit a label. A mouse needs no help. */
  makeLegible() {
    const factor = LEGIBLE_PIXELS / this.#labelHeight();
    if (factor > 1 && (isNarrow() || matchMedia("(pointer: coarse)").matches)) this.zoomBy(factor);
  }

  /** Goes to where most of these parts can be seen at once. */
  centreOnCrowd(parts, behavior = "instant") {
    const { width, height } = this.#window;
    const spots = parts.map(centreOf);
    const around = ({ x, y }) => spots.filter((each) => Math.abs(each.x - x) < width * 0.43 && Math.abs(each.y - y) < height * 0.43);
    const [crowd] = spots.map(around).sort((a, b) => b.length - a.length);
    if (crowd) this.#centreOn(crowd, behavior);
  }

  /** Pans, if it must, to show one of these parts; or all that it can of them, around the `anchors`. */
  reveal(parts, anchors = []) {
    const box = this.#window;
    const isShown = (part) => {
      const { left, right, top, bottom } = part.getBoundingClientRect();
      return left >= box.left && right <= box.right && top >= box.top && bottom <= box.bottom;
    };
    if (!anchors.length) return parts.some(isShown) || this.centreOnCrowd(parts, "smooth");
    const { x, y } = centreOf(anchors[0]);
    const near = parts.filter((part) => Math.abs(centreOf(part).x - x) < box.width * 0.7 && Math.abs(centreOf(part).y - y) < box.height * 0.7);
    if (!near.every(isShown)) this.#centreOn([...anchors, ...near].map(centreOf), "smooth");
  }

  #centreOn(spots, behavior) {
    const middle = (axis) => {
      const along = spots.map((spot) => spot[axis]);
      return (Math.min(...along) + Math.max(...along)) / 2 - middleOf(this.#window)[axis];
    };
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#pan(middle("x"), middle("y"), isCalm ? "instant" : behavior);
  }

  /** That of a plain label: an empty territory's is smaller, and one with notes larger. */
  #labelHeight() {
    const posts = all(".post:has(> rect)");
    const heights = (posts.length ? posts : all(".post")).map((post) => post.getBoundingClientRect().height);
    return heights.sort((a, b) => a - b)[Math.floor(heights.length / 4)];
  }

  #followMouse() {
    const box = this.#box;
    let dragged = 0;
    box.addEventListener("pointerdown", () => (dragged = 0));
    box.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "mouse" || event.buttons !== 1 || this.#zoom === 1) return;
      dragged += Math.hypot(event.movementX, event.movementY);
      this.#pan(-event.movementX, -event.movementY);
    });
    box.addEventListener("click", (event) => dragged > DRAG_PIXELS && event.stopPropagation(), true);
    // A pinch on a touchpad arrives as a wheel with the control key.
    box.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoomBy(2 ** (-event.deltaY / 200), event);
    }, { passive: false });
  }

  #followPinch() {
    let span = 0;
    const follow = (event) => {
      if (event.touches.length !== 2) return;
      event.preventDefault();
      const [a, b] = event.touches;
      const now = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
      const middle = { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2 };
      if (event.type === "touchmove" && span) this.zoomBy(now / span, middle);
      span = now;
    };
    for (const type of ["touchstart", "touchmove"]) this.#box.addEventListener(type, follow, { passive: false });
  }
}
