// Every player's count and total, and the dialog that corrects them.
import { dialog } from "../lib/dialogs.js";
import { button, make, problemLine, refill, reporting } from "../lib/dom.js";
import { command, follow, nameOf, now } from "../lib/round.js";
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

/** @param {HTMLElement} element */
export function seatCards(element) {
  follow((round) => {
    const { players, animals, current, opened, tiles, sure, followed, over, game, rules } = round;
    refill(
      element,
      [players, animals, current, opened, tiles, sure, followed, over, game, rules.gin],
      () => players.map((_, seat) => card(round, seat)),
    );
  });
}

/**
 * @param {Screen} round
 * @param {number} seat
 */
function card(round, seat) {
  const count =
    round.sure[seat] || seat === round.out
      ? round.tiles[seat]
      : round.followed
        ? `${round.tiles[seat]}?`
        : "?";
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
        count,
      ),
      make(
        "small",
        {},
        [total !== undefined && score, !round.opened[seat] && !round.rules.gin && say("not opened")]
          .filter(Boolean)
          .join(" · "),
      ),
    ],
    () => !now().over && correctSeat(now(), seat),
    "seat",
    { "aria-current": seat === round.current && !round.over && "true" },
  );
}

/**
 * @param {Screen} round
 * @param {number} seat
 */
function correctSeat(round, seat) {
  return dialog(nameOf(round, seat), (close) => {
    const problem = problemLine();
    /** @type {(path: string, fields: () => object) => () => unknown} */
    const sends = (path, fields) =>
      reporting(problem, () =>
        command(path, { revision: round.revision, ...fields() }).then(() => close()),
      );
    // Once the count has been lost, it is taken up again for everyone at once.
    const counted = round.exact ? [seat] : [...round.players.keys()];
    const fields = new Map(
      counted.map((i) => [
        i,
        /** @type {HTMLInputElement} */ (
          make("input", { type: "number", min: 0, max: 200, value: round.tiles[i] })
        ),
      ]),
    );
    const counts = () => ({
      tiles: round.tiles.map((tiles, i) =>
        Math.max(0, Math.trunc(Number(fields.get(i)?.value ?? tiles))),
      ),
      exact: true,
    });
    const opened = () => ({ opened: round.opened.map((has, i) => (i === seat ? !has : has)) });
    return [
      make(
        "div.buttons",
        {},
        seat !== round.current &&
          !round.turns &&
          button(
            say("They start"),
            sends("/page/correct", () => ({ current: seat })),
            "primary",
          ),
        seat !== round.current &&
          button(
            say("Their turn: the others drew"),
            sends("/page/their-turn", () => ({ seat })),
            round.turns ? "primary" : "",
          ),
        !round.rules.gin &&
          button(
            round.opened[seat] ? say("Has not opened") : say("Has opened"),
            sends("/page/correct", opened),
          ),
        button(
          say("Has gone out"),
          sends("/page/end", () => ({ out: seat })),
        ),
      ),
      make(
        "div.buttons",
        {},
        [...fields].map(([i, field]) =>
          make("label.switch", {}, say("{name}'s tiles", { name: nameOf(round, i) }), field),
        ),
        button(say("Save"), sends("/page/correct", counts)),
      ),
      problem,
    ];
  });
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
