// The last verdict, and what can be done about it.
import { confirmed, dialog } from "../lib/dialogs.js";
import { button, fill, make, problemLine, reporting } from "../lib/dom.js";
import { rowsOf } from "../lib/pieces.js";
import { ask } from "../lib/requests.js";
import { command, nameOf, now } from "../lib/round.js";
import { say } from "../lib/words.js";
import { pictureButton } from "./icons.js";
import { readAloudButton } from "./ladder.js";
import { animalOf, seatButtons } from "./seats.js";
import { stagesOnTable } from "./stages/on-table.js";
import { faceDown, tile } from "./tiles.js";

/** @typedef {import("../lib/round.js").Screen} Screen */
/** @typedef {import("../lib/round.js").Notice} Notice */

const TONES = { legal: "legal", sound: "legal", illegal: "illegal", drew: "plain" };

/**
 * @param {Screen} round
 * @param {HTMLElement} problem
 * @param {import("./board.js").Board} board
 */
export function verdict(round, problem, board) {
  const { notice } = round;
  if (!notice) return null;
  const tone = TONES[/** @type {keyof typeof TONES} */ (notice.kind)] ?? "unsure";
  const cheers = notice.kind === "legal" && round.rules.children;
  const reasons = notice.faults.map((fault) => fault.message);
  const marks = notice.faults.flatMap((fault) => fault.marks);
  // A child who cannot read is shown the tile that a remark means.
  const meant = marks.filter(
    (mark) => mark.tile && (mark.row === null || notice.kind === "remark"),
  );
  const faulted = reasons.length > 0;
  const mayBeFirst = notice.kind === "sound" && !round.rules.gin;
  return [
    make(
      `p.verdict.${tone}.${cheers ? "cheer" : ""}`,
      {},
      animalOf(round, notice.seat),
      notice.headline,
      cheers && make("span.confetti", { "aria-hidden": "true" }, "🎉"),
    ),
    reasons.map((reason) => make("p.spoken.fault", {}, reason)),
    meant.length > 0 &&
      make(
        "span.row",
        {},
        meant.map((mark) => tile(mark.tile, "odd")),
      ),
    notice.lines.length > 0 && make("p", {}, notice.lines.join(" ")),
    answers(round, notice, problem),
    notice.penalty > 0 && make("div", { id: "penalty" }, faceDown(notice.penalty)),
    make(
      "div.buttons.small",
      {},
      faulted &&
        pictureButton(
          "fix",
          notice.closed ? say("Put it back") : say("Show the smallest fix"),
          reporting(problem, () => showFix(notice.closed, board)),
        ),
      faulted && readAloudButton(reasons.join(" ")),
      notice.seat !== null &&
        notice.kind !== "retry" &&
        notice.new.length > 0 &&
        !round.over &&
        button(
          say("Not {name}'s tiles?", { name: nameOf(round, notice.seat) }),
          () => whoseTiles(round, notice),
          "quiet",
        ),
      mayBeFirst &&
        button(
          say("That was the first play"),
          reporting(problem, () => command("/page/first-play")),
        ),
    ),
  ];
}

/**
 * The answers to a verdict that is a question.
 * @param {Screen} round
 * @param {Notice} notice
 * @param {HTMLElement} problem
 */
function answers(round, { kind, seat }, problem) {
  const { revision, current } = round;
  const insist = reporting(problem, () => command("/page/done", { revision, sure: true }));
  if (kind === "missing") return button(say("It was taken off the table"), insist);
  const retry = reporting(problem, () => command("/page/retry", { revision }));
  return (
    kind === "retry" &&
    make(
      "div.buttons.main-actions",
      {},
      button(
        say("Yes: judge {name}'s move again", { name: nameOf(round, seat ?? 0) }),
        retry,
        "primary",
      ),
      button(say("No: {name} laid them", { name: nameOf(round, current) }), insist),
    )
  );
}

/**
 * @param {boolean} back to the last legal table, where a fix might have kept some of the play
 * @param {import("./board.js").Board} board
 */
export async function showFix(back, board) {
  const fix = await ask("POST", "/page/fix", { revision: now().revision, back });
  /** @type {string[]} */
  const notes =
    fix.plan.stages.length || fix.notes.length ? fix.notes : [say("The table is as it was.")];
  const content = () => [
    stagesOnTable(fix.plan, board).element,
    notes.map((note) => make("p.note", {}, note)),
  ];
  await dialog(back ? say("Put it back") : say("Show the smallest fix"), content, say("Close"));
}

/**
 * Somebody forgot Done, and the next player went on. Some of the new tiles, or all, were theirs.
 * @param {Screen} round
 * @param {Notice} notice
 */
function whoseTiles(round, notice) {
  return dialog(say("Who laid the marked tiles?"), (close) => {
    const laid = notice.new.map(String);
    const chosen = new Set(laid);
    const [felt, problem] = [make("div.felt"), problemLine()];
    /** @type {(code: string, spot: string) => HTMLElement} */
    const choosable = (code, spot) => {
      if (!laid.includes(spot)) return tile(code, "faded");
      const toggle = () => draw(chosen.delete(spot) || chosen.add(spot));
      const element = tile(code, chosen.has(spot) ? "from-rack" : "", toggle);
      element.ariaPressed = String(chosen.has(spot));
      return element;
    };
    /** @param {unknown} [_] */
    const draw = (_) =>
      fill(
        felt,
        rowsOf(notice.table).map((row, i) =>
          make(
            "span.row",
            {},
            row.map((piece, k) => choosable(piece.tile, `${i},${k}`)),
          ),
        ),
      );
    const give = reporting(problem, async (/** @type {number} */ seat) => {
      const spots = [...chosen].map((spot) => spot.split(",").map(Number));
      await command("/page/whose", { revision: round.revision, seat, spots });
      close();
    });
    return [
      draw(),
      make(
        "small",
        {},
        say("Tap any that {name} did lay, to unmark them.", {
          name: nameOf(round, notice.seat ?? 0),
        }),
      ),
      seatButtons(round, give, (seat) => seat !== notice.seat),
      problem,
    ];
  });
}

/**
 * A count that is only a minimum has reached zero.
 * @param {Screen} round
 * @param {HTMLElement} problem
 */
export function outQuestion(round, problem) {
  const out = round.maybe_out;
  if (out === null) return null;
  const tiles = round.tiles.map((count, seat) => (seat === out ? Math.max(1, count) : count));
  return [
    make(
      "p.verdict.unsure",
      {},
      animalOf(round, out),
      say("Is {name} out?", { name: nameOf(round, out) }),
    ),
    make(
      "div.buttons.main-actions",
      {},
      pictureButton(
        "scores",
        say("Yes"),
        reporting(problem, () => command("/page/end", { out })),
        "primary big",
      ),
      pictureButton(
        "start",
        say("No"),
        reporting(problem, () => command("/page/correct", { tiles })),
        "big",
      ),
    ),
  ];
}

/** Resolves to whether to go on. A slip of the finger must not throw a play away. */
export async function reallyDrew() {
  const { unjudged, watched } = now();
  if (!unjudged || watched) return true;
  return Boolean(
    await confirmed(say("There are new tiles on the table."), say("They went back, and I drew")),
  );
}

/**
 * What it is called to end a turn with no play.
 * @param {Screen} round
 * @param {boolean} late
 */
export function passLabel({ rules, pool, out }, late) {
  if (late || (rules.gin && out !== null)) return say("Nothing laid");
  if (rules.gin) return say("I discarded");
  return pool && !rules.draws_first ? say("I drew") : say("I pass");
}
