// Whose turn it is and who has opened, and the turn's clock.
import { button, facts, fill, kept, make, say } from "./core.js";

/** Fires "change" with each change made here, and "turn" when play is handed to someone else. */
export class Players extends EventTarget {
  #stored = kept("players", localStorage);

  /** `game` is the one being scored, if any. `midRound()` tells whether sets lie on the table. */
  constructor(element, heading, game, midRound) {
    super();
    Object.assign(this, { element, heading, game, midRound, state: this.#stored.get() });
    this.isNew = this.follow(game);
    if (!this.isNew) this.render();
  }

  /** Start afresh if the game has moved on to another round, and return whether it has. */
  follow(game) {
    const round = game?.round ?? null;
    if (this.state?.round === round) return false;
    this.game = game;
    this.state = { round, count: game?.players.length ?? 2, current: 0, opened: [] };
    this.render();
    return true;
  }

  /** Take what another device has decided. */
  useShared(state) {
    const passed = state.current !== this.state.current;
    this.state = { ...this.state, ...state };
    this.render();
    if (passed) this.dispatchEvent(new Event("turn"));
  }

  name(seat = this.state.current) {
    return this.game?.players[seat] ?? say("Player {number}", { number: seat + 1 });
  }

  /** Until told otherwise, someone who joins a round in progress is taken to have opened. */
  hasOpened(seat = this.state.current) {
    return this.state.opened[seat] ?? this.midRound();
  }

  change(changes) {
    this.state = { ...this.state, ...changes };
    this.render();
    this.dispatchEvent(new Event("change"));
  }

  setOpened(seat, opened) {
    this.change({
      opened: Array.from({ length: this.state.count }, (_, i) => (i === seat ? opened : this.hasOpened(i))),
    });
  }

  #handTo(seat) {
    if (seat === this.state.current) return;
    this.change({ current: seat });
    this.dispatchEvent(new Event("turn"));
  }

  pass() {
    this.change({ current: (this.state.current + 1) % this.state.count });
  }

  render() {
    const { count, current } = this.state;
    this.#stored.set(this.state);
    this.heading.textContent = say("To play: {name}", { name: this.name() });
    const seats = Array.from({ length: count }, (_, seat) => {
      const status = this.hasOpened(seat) ? say("opened") : say("not opened");
      return make(
        "span.player",
        {},
        button(this.name(seat), () => this.#handTo(seat), "", { "aria-pressed": String(seat === current) }),
        button(status, () => this.setOpened(seat, !this.hasOpened(seat)), "", {
          "aria-label": `${this.name(seat)}: ${status}`,
          hidden: facts.rules.gin,
        }),
      );
    });
    const resize = (by, label, sign) =>
      button(sign, () => this.change({ count: count + by, current: current % (count + by) }), "quiet", {
        "aria-label": label,
      });
    fill(
      this.element,
      seats,
      !this.game && count < facts.rules.most && resize(1, say("One more player"), "＋"),
      !this.game && count > facts.rules.fewest && resize(-1, say("One player fewer"), "－"),
    );
  }
}

export const goneOut = () =>
  make(
    "div.note.buttons",
    {},
    say("The rack is empty, so the round is over."),
    make("a.button", { href: "/scores" }, say("Scores")),
  );

export class Clock {
  #ends = null;
  #left = 0; // milliseconds, while paused

  constructor(element, seconds, expire) {
    Object.assign(this, { element, seconds, running: false });
    element.addEventListener("click", () => this.run(!this.#ends));
    setInterval(() => {
      if (this.#ends && Date.now() >= this.#ends) expire(this.hold());
      this.#render();
    }, 250);
    this.#render();
  }

  run(running) {
    const left = this.#ends ? this.#ends - Date.now() : this.#left;
    this.running = running;
    this.restart();
    if (!running) this.#left = left;
    else if (left > 0 && this.#ends) this.#ends = Date.now() + left;
  }

  /** A new turn: count again, if the clock is in use. */
  restart() {
    this.#left = 0;
    this.#ends = this.running && this.seconds ? Date.now() + 1000 * this.seconds : null;
    this.#render();
  }

  hold() {
    this.#ends = null;
  }

  #render() {
    const left = Math.ceil((this.#ends - Date.now()) / 1000);
    this.element.hidden = !this.seconds;
    this.element.textContent = this.#ends
      ? `⏸︎ ${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`
      : say("Start the timer");
  }
}
