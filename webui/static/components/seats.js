// Every player's count and total, and buttons that choose a player.
import { button, make, refill } from "../lib/dom.js";
import { follow, nameOf } from "../lib/round.js";
import { say } from "../lib/words.js";

/** @typedef {import("../lib/round.js").Screen} Screen */

/**
 * A player's name, after their animal in the children's games.
 * @param {Screen} round
 * @param {number} seat
 */
export const playerLabel = (round, seat) => [
  animalOf(round, seat),
  make("span.name", {}, nameOf(round, seat)),
];

/**
 * @param {Screen} round
 * @param {number | null} seat
 */
export const animalOf = (round, seat) =>
  seat !== null &&
  round.animals &&
  make("span.animal", { "aria-hidden": "true" }, round.animals[seat]);

/**
 * @param {HTMLElement} element
 * @param {(seat: number) => unknown} onTap
 */
export function seatCards(element, onTap) {
  follow((round) => {
    const { players, animals, current, opened, counts, over, game, rules } = round;
    refill(element, [players, animals, current, opened, counts, over, game, rules.gin], () =>
      players.map((_, seat) => card(round, seat, () => onTap(seat))),
    );
  });
}

/**
 * @param {Screen} round
 * @param {number} seat
 * @param {() => unknown} onTap
 */
function card(round, seat, onTap) {
  const total = round.game?.totals[seat];
  const score = round.rules.children
    ? `★ ${total}`
    : say("{points} points", { points: `${total}`.replace("-", "−") });
  return button(
    [
      make("span.who", {}, playerLabel(round, seat)),
      make(
        "span.count",
        {},
        make("span.tile.face-down", { role: "img", "aria-label": say("Tiles") }),
        round.counts[seat],
      ),
      make(
        "small",
        {},
        [total !== undefined && score, !round.opened[seat] && !round.rules.gin && say("not opened")]
          .filter(Boolean)
          .join(" · "),
      ),
    ],
    onTap,
    "seat",
    { "aria-current": seat === round.current && !round.over && "true" },
  );
}

/**
 * @param {Screen} round
 * @param {(seat: number) => unknown} choose
 * @param {(seat: number) => boolean} offered
 */
export function seatButtons(round, choose, offered = () => true) {
  const buttons = round.players.map(
    (_, seat) => offered(seat) && button(playerLabel(round, seat), () => choose(seat), "big"),
  );
  return make("div.buttons.main-actions", {}, buttons);
}
