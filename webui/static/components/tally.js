// The end of the round: the winner, the tally, and the rematch. It needs styles/scores.css.
import { confirmed } from "../lib/dialogs.js";
import { button, fill, make, problemLine, refill, reporting } from "../lib/dom.js";
import { command, follow, now, once } from "../lib/round.js";
import { say } from "../lib/words.js";
import { icon, pictureButton } from "./icons.js";
import { showScores } from "./scoreboard.js";
import { Sheet } from "./tally/sheet.js";

/** @typedef {import("../lib/round.js").Screen} Screen */
/** @typedef {import("./tally/sheet.js").Tally & {saved: boolean, game_over: boolean}} Tally */

// The rematch appears under a finger that may be in the middle of a double tap.
const STARTLE = 600;

/**
 * Keep `element` hidden while the round goes on, and show its tally there once it has ended.
 * @param {HTMLElement} element
 * @param {{scores?: boolean}} options `scores` is false where the scoreboard is already in view
 */
export function tally(element, { scores = true } = {}) {
  /** @type {{key: string, show: (round: Screen) => void} | null} */
  let card = null;
  element.classList.add("tally", "stack");
  follow((round) => {
    element.hidden = !round.tally;
    element.classList.toggle("over", round.over);
    const key = JSON.stringify([round.round_id, round.tally?.out, round.tally?.players]);
    if (!round.tally) {
      card = null;
      fill(element);
      return;
    }
    if (card?.key !== key) card = { key, show: mount(element, round, scores) };
    card.show(round);
  });
}

/**
 * @param {HTMLElement} element
 * @param {Screen} first
 * @param {boolean} withScores
 */
function mount(element, first, withScores) {
  const { round_id } = first;
  const sheet = new Sheet(first.tally, {
    rack: (seat, rack, was) => command("count-rack", { round_id, seat, rack, was }),
    plays: (plays) => command("declare", { round_id, ...plays }),
    table: first.seen_table,
    first: first.mine?.seat,
  });
  const banner = make("div.banner", { role: "status" });
  const [next, more, problem] = [make("div.next"), make("div.buttons.more"), problemLine()];
  const review = `/review?deal=${round_id}`;
  let offered = -Infinity;

  const rematch = reporting(problem, async () => {
    if (now().round_id === round_id && performance.now() - offered > STARTLE)
      await command("next-round");
  });
  const skip = reporting(problem, async () => {
    const { revision } = now();
    if (await confirmed(say("Leave this round without a score?"), say("Next round")))
      await command("next-round", { revision });
  });
  const undo = reporting(problem, () => command("undo", { tiles_stay: true }));

  fill(element, banner, sheet.element, problem, next, more);
  return (/** @type {Screen} */ round) => {
    /** @type {Tally} */
    const shown = round.tally;
    const ready = Boolean(shown.scores);
    sheet.show(shown);
    sheet.element.hidden = round.rules.children && shown.out !== null;
    refill(banner, [shown.winner, shown.waiting, round.animals], () => announcement(shown, round));
    refill(next, [ready, shown.game_over], () => {
      if (round !== first) offered = performance.now();
      const label = shown.game_over ? say("Play again") : say("Next round");
      return ready && pictureButton("again", label, once(rematch), "primary big");
    });
    refill(more, [ready, shown.saved, round.game?.id], () => [
      withScores && pictureButton("scores", say("Scores"), showScores, "quiet"),
      round.table && make("a.button.quiet", { href: review }, say("Review")),
      pictureButton("undo", say("The round is not over"), once(undo), "quiet"),
      !ready && button(say("Next round"), shown.saved ? rematch : skip, "quiet"),
    ]);
  };
}

/**
 * @param {Tally} shown
 * @param {Screen} round
 */
function announcement(shown, { animals }) {
  const faces = shown.winners.map((seat) => animals?.[seat] ?? "").join("");
  const next = shown.waiting;
  return [
    faces ? make("span.animal", { "aria-hidden": "true" }, faces) : shown.winner && icon("scores"),
    make("div", {}, make("h2", {}, shown.winner ?? shown.ending), next && make("p", {}, next)),
  ];
}
