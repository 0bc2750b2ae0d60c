// The turn's clock. The deadline is the server's; this only counts down to it.
import { button, fill, make, reporting } from "../lib/dom.js";
import { command, follow, now } from "../lib/round.js";
import { say } from "../lib/words.js";
import { icon } from "./icons.js";

const HURRY = 10; // seconds

/** Fires "hurry" shortly before time is up, and "change" when it runs out or is given back. */
export class Clock extends EventTarget {
  isUp = false;
  #deadline = 0;
  #shown = -1;
  #digits = make("span.digits");

  /** @param {HTMLElement} problem */
  constructor(problem) {
    super();
    const toggle = () =>
      command("clock", { action: now().clock?.running && !this.isUp ? "pause" : "start" });
    this.restart = reporting(problem, () => command("clock", { action: "restart" }));
    this.element = button(
      "",
      () => (this.isUp ? this.restart() : reporting(problem, toggle)()),
      "clock",
      { hidden: true },
    );
    follow(({ clock }, before) => {
      this.element.hidden = !clock;
      this.#deadline = performance.now() + 1000 * (clock?.left ?? 0);
      if (!before || clock?.running !== before.clock?.running) {
        const label = clock?.running ? say("Pause or restart the clock") : say("Start the clock");
        fill(
          this.element,
          this.#digits,
          icon(clock?.running ? "pause" : "start"),
          make("span.unseen", {}, label),
        );
      }
      this.#tick();
    });
    setInterval(() => now() && this.#tick(), 200);
  }

  #tick() {
    const { clock } = now();
    const left = Math.ceil(
      clock?.running ? Math.max(0, this.#deadline - performance.now()) / 1000 : (clock?.left ?? 0),
    );
    const [wasUp, was] = [this.isUp, this.#shown];
    [this.isUp, this.#shown] = [Boolean(clock?.running) && left === 0, left];
    if (left !== was)
      this.#digits.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    this.element.classList.toggle("hurry", Boolean(clock?.running) && left <= HURRY);
    if (clock?.running && left === HURRY && was > HURRY) this.dispatchEvent(new Event("hurry"));
    if (this.isUp !== wasUp) this.dispatchEvent(new Event("change"));
  }
}
