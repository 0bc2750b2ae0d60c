// Keeps the advice in step with the round and with what the player wishes for.
import { reporting } from "../lib/dom.js";
import { kept } from "../lib/kept.js";
import { ask, Refusal } from "../lib/requests.js";
import { now } from "../lib/round.js";
import { aim, wishes } from "./aims.js";
import { bestOf } from "./answer.js";

export class Adviser {
  /** @type {import("./answer.js").Advice | null} */
  advice = null;
  /** @type {import("./answer.js").Play | null} */
  play = null;
  /** @type {{ladder: import("./ladder.js").Hint[], from: string} | null} */
  hints = null;
  thinking = false;
  /** What the answer on show is the answer to. */
  question = "";
  /** @type {{get: () => [number, string] | null, set: (offer: [number, string]) => void}} */
  #offer = kept("offer", /** @type {[number, string] | null} */ (null), sessionStorage);

  /**
   * @param {HTMLElement} problem
   * @param {() => void} onChange
   */
  constructor(problem, onChange) {
    this.problem = problem;
    this.onChange = onChange;
  }

  /** The discard on offer in gin: the one that the round knows, unless the player has said otherwise. */
  get offered() {
    const [revision, code] = this.#offer.get() ?? [];
    return (revision === now().revision && code) || now().discard;
  }

  /** @param {string} code */
  offer = (code) => {
    this.#offer.set([now().revision, code]);
    this.onChange();
  };

  /** Ask again if anything that the answer rests on has changed. */
  refresh() {
    const round = now();
    const { mine, rules } = round;
    const asked = { ...wishes(), discard: rules.gin ? this.offered : null };
    const others = asked.to_win && [round.tiles, round.pool];
    const basis = [
      mine?.seat,
      mine?.rack,
      mine?.to_add,
      mine?.to_give,
      round.opened[mine?.seat ?? 0],
      mine?.advised_on,
    ];
    const question =
      mine?.rack?.length && !round.over ? JSON.stringify([basis, rules, asked, others, aim()]) : "";
    if (question === this.question) return;
    [this.question, this.advice, this.play, this.hints, this.thinking] = [
      question,
      null,
      null,
      null,
      Boolean(question),
    ];
    if (question) this.#ask(question, asked);
  }

  /**
   * @param {string} question
   * @param {object} asked
   */
  async #ask(question, asked) {
    const hinting = aim() === "hint";
    await reporting(this.problem, async () => {
      try {
        const answer = await ask("POST", hinting ? "/page/hints" : "/page/advice", {
          ...asked,
          own: true,
        });
        if (question !== this.question) return;
        if (hinting) this.hints = answer;
        else [this.advice, this.play] = [answer, bestOf(answer)];
      } catch (error) {
        if (question !== this.question) return;
        // With no answer at all, the next news of the round asks again.
        if (error instanceof Refusal && !error.status) setTimeout(() => (this.question = ""));
        throw error;
      }
    })();
    if (question !== this.question) return;
    this.thinking = false;
    this.onChange();
  }
}
