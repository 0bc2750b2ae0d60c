// The table as the live camera sees it, with racks blanked, and each name on its player's side.
import { make, refill } from "../lib/dom.js";
import { pause } from "../lib/requests.js";
import { say } from "../lib/words.js";
import { PlacesOverlay } from "./places.js";
import { playerLabel } from "./seats.js";

const BETWEEN_PICTURES = 300;
const TURN = 2 * Math.PI;

export class LivePicture {
  #image = /** @type {HTMLImageElement} */ (make("img", { alt: say("The table, live") }));
  #names = make("div.sides");
  #wanted = false;
  #fetching = false;

  #places;

  /**
   * @param {(hour: number) => unknown} tap called with the side of the picture that was tapped
   * @param {(corners: import("./places.js").Point[]) => unknown} mark with a new play area
   */
  constructor(tap, mark) {
    this.#places = new PlacesOverlay(mark);
    /** @param {MouseEvent} event */
    const onclick = ({ clientX, clientY }) => {
      const { x, y, width, height } = this.#image.getBoundingClientRect();
      const angle = Math.atan2((clientX - x) / width - 0.5, 0.5 - (clientY - y) / height);
      tap(((angle / TURN + 1) % 1) * 12);
    };
    this.element = make(
      "div.live",
      // Or a mouse that drags a corner would pick up the picture under it.
      { onclick, ondragstart: (event) => event.preventDefault(), hidden: true },
      this.#image,
      this.#places.element,
      this.#names,
    );
  }

  /**
   * @param {import("../lib/round.js").Screen} round
   * @param {boolean} wanted
   */
  show(round, wanted) {
    /** @type {(number | null)[]} */
    const hours = round.camera?.hands_free ? round.camera.hours : [];
    refill(this.#names, [hours, round.players, round.animals], () =>
      hours.map((hour, seat) => hour !== null && nameAt(hour, playerLabel(round, seat))),
    );
    this.#places.show(round.camera?.places ?? null);
    this.#wanted = wanted;
    this.element.hidden ||= !this.#wanted;
    if (!this.#fetching) this.#keepFetching();
  }

  async #keepFetching() {
    this.#fetching = true;
    for (; this.#wanted; await pause(BETWEEN_PICTURES)) {
      const reply = document.hidden ? null : await fetch("/page/picture.jpg").catch(() => null);
      const picture = await reply?.blob().catch(() => null);
      if (!reply?.ok || !picture || !this.#wanted) continue;
      URL.revokeObjectURL(this.#image.src);
      this.#image.src = URL.createObjectURL(picture);
      this.element.hidden = false;
    }
    this.#fetching = false;
  }
}

/**
 * @param {number} hour
 * @param {import("../lib/dom.js").Child} label
 */
function nameAt(hour, label) {
  const [x, y] = [Math.sin((hour / 12) * TURN), -Math.cos((hour / 12) * TURN)];
  const toEdge = 50 / Math.max(Math.abs(x), Math.abs(y));
  const name = make("span.chip", {}, label);
  name.style.setProperty("--x", `${50 + x * toEdge}%`);
  name.style.setProperty("--y", `${50 + y * toEdge}%`);
  return name;
}
