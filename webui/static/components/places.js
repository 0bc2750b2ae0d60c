// The play area, the racks and the pool, drawn over the live picture. The area's corners move.
import { draw, make, refill } from "../lib/dom.js";
import { say } from "../lib/words.js";

/** @typedef {[number, number]} Point in shares of the picture's width and height */
/** @typedef {[number, number, number, number]} Box its left, top, right and bottom */
/** @typedef {{area: Point[], racks: Box[], pool: Box | null}} Places */

const KEY_STEP = 0.03;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class PlacesOverlay {
  #outline = draw("polygon");
  #labels = make("div");
  #handles = [0, 1, 2, 3].map((corner) => this.#handle(corner));
  element = make(
    "div.places",
    { hidden: true },
    draw(
      "svg",
      { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" },
      this.#outline,
    ),
    this.#labels,
    this.#handles,
  );
  /** @type {Point[]} */
  #known = []; // as the server has them
  /** @type {Point[] | null} */
  #moved = null; // as a finger has them
  #mark;

  /** @param {(corners: Point[]) => unknown} mark called when a corner is let go */
  constructor(mark) {
    this.#mark = mark;
  }

  /** @param {Places | null} places */
  show(places) {
    this.element.hidden = !places;
    if (!places) return;
    refill(this.#labels, [places.racks, places.pool], () => [
      places.racks.map((box) => label(box, say("Rack"))),
      places.pool && label(places.pool, say("Pool")),
    ]);
    this.#known = places.area;
    this.#drawArea();
  }

  #drawArea() {
    const corners = this.#moved ?? this.#known;
    this.#outline.setAttribute("points", corners.join(" "));
    for (const [corner, [x, y]] of corners.entries()) placed(this.#handles[corner], { x, y });
  }

  /**
   * @param {number} corner
   * @param {Point} to
   */
  #move(corner, to) {
    const inside = /** @type {Point} */ (to.map((share) => Math.min(1, Math.max(0, share))));
    this.#moved = (this.#moved ?? this.#known).map((old, i) => (i === corner ? inside : old));
    this.#drawArea();
  }

  async #letGo() {
    const corners = this.#moved;
    if (corners) await this.#mark(corners);
    if (this.#moved === corners) this.#moved = null;
    this.#drawArea();
  }

  /** @param {number} corner */
  #handle(corner) {
    const handle = make("button.corner", {
      type: "button",
      "aria-label": say("A corner of the play area"),
      onclick: (event) => event.stopPropagation(), // a tap on the picture takes a seat
      onpointerdown: (event) => handle.setPointerCapture(event.pointerId),
      onpointermove: ({ pointerId, clientX, clientY }) => {
        const { x, y, width, height } = this.element.getBoundingClientRect();
        if (handle.hasPointerCapture(pointerId))
          this.#move(corner, [(clientX - x) / width, (clientY - y) / height]);
      },
      onlostpointercapture: () => this.#letGo(),
      onkeydown: (event) => {
        const [way, from] = [ARROWS[event.key], (this.#moved ?? this.#known)[corner]];
        if (!way || !from) return;
        event.preventDefault();
        this.#move(corner, [from[0] + KEY_STEP * way[0], from[1] + KEY_STEP * way[1]]);
      },
      onkeyup: () => this.#letGo(),
    });
    return handle;
  }
}

/**
 * @param {HTMLElement | undefined} element
 * @param {Record<string, number>} shares of the picture, for its style sheet
 */
function placed(element, shares) {
  for (const [name, share] of Object.entries(shares))
    element?.style.setProperty(`--${name}`, `${100 * share}%`);
  return element;
}

/**
 * @param {Box} box
 * @param {string} name
 */
const label = ([x, y, right, bottom], name) =>
  placed(make("span.place", {}, name), { x, y, width: right - x, height: bottom - y });
