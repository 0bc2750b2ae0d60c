// A tally that only this tab holds: a past round being corrected, or racks being added up.
import { fill, make, problemLine, refill, reporting, tell } from "../../lib/dom.js";
import { ask } from "../../lib/requests.js";
import { say } from "../../lib/words.js";
import { choices } from "./choices.js";
import { Sheet } from "./sheet.js";

/** @typedef {import("./sheet.js").Tally} Tally */
/** @typedef {import("./leftover.js").Rack} Rack */
/**
 * @typedef {import("./sheet.js").Plays & {
 *   game?: number, round?: number, out?: number | null, racks?: (Rack | null)[]
 * }} Asked
 */

/**
 * Who ended the round; null is nobody.
 * @param {string[]} players
 * @param {boolean} gin
 * @param {number | null | undefined} chosen
 * @param {(seat: number | null) => unknown} choose
 */
export function whoEnded(players, gin, chosen, choose) {
  /** @type {[number | null, string][]} */
  const answers = [...players.entries(), [null, gin ? say("The pool ran out") : say("Nobody")]];
  return choices(gin ? say("Who went down?") : say("Who went out?"), answers, chosen, choose);
}

export class Draft {
  #who = make("div");
  #lines = make("div");
  #waiting = make("p.note", { role: "status", hidden: true });
  #rules = make("small", { hidden: true });
  problem = problemLine();
  element = make("div.stack", {}, this.#who, this.#lines, this.#waiting, this.#rules, this.problem);
  /** @type {Tally | null} */
  tally = null;
  /** @type {Sheet | null} */
  #sheet = null;
  #changes = Promise.resolve();

  /**
   * @param {Asked} asked
   * @param {(asked: Asked) => void} keep so that a reload loses nothing
   */
  constructor(asked, keep) {
    this.asked = asked;
    this.keep = keep;
    this.set({});
  }

  set = reporting(this.problem, (/** @type {Asked} */ fields) => this.#change(() => fields));

  /** Resolves once every change so far has been worked out. */
  settled = () => this.#changes;

  /** @param {(asked: Asked) => Asked} change */
  #change(change) {
    const done = this.#changes.then(async () => {
      const asked = { ...this.asked, ...change(this.asked) };
      /** @type {Tally} */
      const tally = await ask("POST", "/page/tally/draft", asked);
      const { out, racks, melded, one_go, laid } = tally;
      this.asked = asked.racks ? asked : { ...asked, out, racks, melded, one_go, laid };
      this.keep(this.asked);
      this.#show(tally);
    });
    this.#changes = done.catch(() => {});
    return done;
  }

  /** @param {Tally} tally */
  #show(tally) {
    const { players, gin, out } = tally;
    const before = this.tally;
    this.tally = tally;
    refill(this.#who, [players, out], () =>
      whoEnded(players, gin, out, (seat) => this.set({ out: seat })),
    );
    if (!this.#sheet || before?.players.length !== players.length) {
      this.#sheet = new Sheet(tally, {
        rack: (seat, rack) =>
          this.#change(({ racks }) => ({
            racks: racks?.map((old, i) => (i === seat ? rack : old)),
          })),
        plays: (plays) => this.#change(() => plays),
        query: this.asked.game ? { game: this.asked.game } : {},
      });
      fill(this.#lines, this.#sheet.element);
    }
    this.#sheet.show(tally);
    tell(this.#waiting, tally.waiting);
    tell(this.#rules, tally.rules_used);
  }
}
