// The one way to put a round right: the players, the list of turns, and what a change would do.
import { dialog } from "../lib/dialogs.js";
import { button, fill, make, problemLine, reporting } from "../lib/dom.js";
import { ask } from "../lib/requests.js";
import { command, nameOf, now } from "../lib/round.js";
import { say } from "../lib/words.js";
import { playerLabel, seatButtons } from "./seats.js";
import { tile } from "./tiles.js";

/** @typedef {{do: string, revision: number} & Record<string, unknown>} Repair */
/** @typedef {{turn: number, seat: number, text: string, tiles: string[], may_drop: boolean}} Turn */

/**
 * Say what a repair would change, and make it if the player agrees.
 * @param {Repair} repair
 * @param {() => unknown} [otherwise] for a player who meant something else
 * @returns {Promise<boolean>} whether it was made
 */
export async function offerRepair(repair, otherwise) {
  /** @type {{ways: {command: Repair, changes: string[]}[]}} */
  const { ways } = await ask("POST", "/page/preview", repair);
  /** @type {Repair | "else" | undefined} */
  const chosen = await dialog(say("Is this right?"), (close) => [
    ways.map((way, place) =>
      button(
        way.changes.map((change) => make("span", {}, change)),
        // The second of a double tap would agree to what nobody has read.
        (event) => event.detail < 2 && close(way.command),
        `way ${place ? "" : "primary"}`,
      ),
    ),
    otherwise && button(say("Something else"), () => close("else"), "quiet"),
  ]);
  if (chosen === "else") await otherwise?.();
  else if (chosen) await command(chosen.do, chosen);
  return Boolean(chosen);
}

/**
 * Tiles that are all marked at first, and a button for each player who may have laid them.
 * @param {string[]} codes
 * @param {(seat: number, tiles: string) => unknown} give
 * @param {(seat: number) => boolean} [offered]
 */
export function whoLaid(codes, give, offered) {
  const marked = new Set(codes.keys());
  const row = make("span.row.choosable");
  /** @param {unknown} [_] */
  const draw = (_) =>
    fill(
      row,
      codes.map((code, i) => {
        const toggle = () => draw(marked.delete(i) || marked.add(i));
        const element = tile(code, marked.has(i) ? "from-rack" : "faded", toggle);
        element.ariaPressed = String(marked.has(i));
        return element;
      }),
    );
  const chosen = () => codes.filter((_, i) => marked.has(i)).join(" ");
  return [
    codes.length > 0 && draw(),
    codes.length > 1 && make("small", {}, say("Tap any that somebody else laid.")),
    seatButtons(now(), (seat) => give(seat, chosen()), offered),
  ];
}

/** The players and the list of turns, each with what can be changed about it. */
export async function repairDialog() {
  /** @type {{revision: number, turns: Turn[]}} */
  const { revision, turns } = await ask("GET", "/page/turns");
  await dialog(say("Correct"), (close) => {
    const problem = problemLine();
    /** @type {(name: string, fields: object) => Promise<boolean>} */
    const offer = (name, fields) => offerRepair({ do: name, revision, ...fields });
    /** @type {(attempt: () => Promise<unknown>) => Promise<void>} */
    const closing = reporting(problem, async (attempt) => (await attempt()) && close());
    const lines = turns.map((turn) =>
      make(
        "li",
        {},
        button(turn.text, () => closing(() => editTurn(turn, offer)), "quiet"),
      ),
    );
    return [
      players((name, fields) => closing(() => offer(name, fields))),
      problem,
      turns.length > 0 && make("ol.turn-list", { reversed: true, start: lineNumber(turns) }, lines),
    ];
  });
}

/** @param {Turn[]} turns */
const lineNumber = (turns) => (turns[0]?.turn ?? 0) + 1;

/** @param {(name: string, fields: object) => unknown} offer */
function players(offer) {
  const round = now();
  const limits = { type: "number", inputmode: "numeric", min: 0, max: 200, placeholder: "?" };
  const shown = round.counts.map((count) => (count.endsWith("?") ? "" : count));
  const fields = shown.map((value, seat) => {
    const label = say("{name}'s tiles", { name: nameOf(round, seat) });
    return /** @type {HTMLInputElement} */ (
      make("input", { ...limits, value, "aria-label": label })
    );
  });
  const save = make("button.primary", { hidden: true }, say("Save"));
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const changed = [...fields.entries()].filter(([seat, { value }]) => value !== shown[seat]);
    const counts = changed.map(([seat, { value }]) => [seat, value ? Number(value) : null]);
    if (counts.length) offer("counts", { counts: Object.fromEntries(counts) });
  };
  const lines = fields.map((field, seat) => {
    const opened = !round.opened[seat];
    return make(
      "div.player-line",
      { role: "group", "aria-label": nameOf(round, seat) },
      make("strong", {}, playerLabel(round, seat)),
      field,
      make(
        "div.buttons.small",
        {},
        seat !== round.current && button(say("Their turn"), () => offer("their-turn", { seat })),
        button(say("Add a draw"), () => offer("add-draw", { seat })),
        !round.rules.gin &&
          button(opened ? say("Has opened") : say("Has not opened"), () =>
            offer("opened", { seat, opened }),
          ),
      ),
    );
  });
  const oninput = () => save.removeAttribute("hidden");
  return make("form.stack", { onsubmit, oninput }, lines, save);
}

/**
 * @param {Turn} turn
 * @param {(name: string, fields: object) => Promise<boolean>} offer
 * @returns {Promise<true | undefined>}
 */
function editTurn({ turn, seat: player, text, tiles: codes, may_drop }, offer) {
  return dialog(text, (close) => {
    const problem = problemLine();
    /** @type {(name: string, fields: object) => Promise<void>} */
    const change = reporting(
      problem,
      async (name, fields) => (await offer(name, { turn, ...fields })) && close(true),
    );
    return [
      make("p", {}, say("Who was it really?")),
      whoLaid(
        codes,
        (seat, tiles) => change("give", { seat, tiles }),
        (seat) => seat !== player,
      ),
      may_drop && button(say("It never happened"), () => change("drop", {})),
      problem,
    ];
  });
}
