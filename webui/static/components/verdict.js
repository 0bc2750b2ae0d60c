// The last verdict, and what can be done about it.
import { confirmed, dialog } from "../lib/dialogs.js";
import { button, make, reporting } from "../lib/dom.js";
import { rowsOf } from "../lib/pieces.js";
import { ask } from "../lib/requests.js";
import { command, guarded, nameOf, now, once } from "../lib/round.js";
import { say } from "../lib/words.js";
import { pictureButton } from "./icons.js";
import { readAloudButton } from "./ladder.js";
import { whoLaid } from "./repairs.js";
import { animalOf } from "./seats.js";
import { stagesOnTable } from "./stages/on-table.js";
import { faceDown, tile } from "./tiles.js";

/** @typedef {import("../lib/round.js").Screen} Screen */
/** @typedef {import("../lib/round.js").Notice} Notice */
/** @typedef {import("../lib/dom.js").Child} Child */

const TONES = { legal: "legal", illegal: "illegal", drew: "plain" };

/**
 * A verdict's headline and reasons, in a game or not.
 * @param {Notice} notice
 * @param {Child} animal of the player whom it is about
 * @param {Child} fix the button that shows how to mend a fault
 */
export function judgement(notice, animal, fix) {
  const tone = TONES[/** @type {keyof typeof TONES} */ (notice.kind)] ?? "unsure";
  const cheers = notice.kind === "legal" && Boolean(animal);
  const reasons = notice.faults.map((fault) => fault.message);
  const marks = notice.faults.flatMap((fault) => fault.marks);
  // A child who cannot read is shown the tile that a remark means.
  const meant = marks.filter(
    (mark) => mark.tile && (mark.row === null || notice.kind === "remark"),
  );
  return [
    make(
      `p.verdict.${tone}.${cheers ? "cheer" : ""}`,
      {},
      animal,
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
    notice.penalty > 0 && make("div", { id: "penalty" }, faceDown(notice.penalty)),
    reasons.length > 0 && make("div.buttons.small", {}, fix, readAloudButton(reasons.join(" "))),
  ];
}

/**
 * The round's last verdict, with its answers if it is a question.
 * @param {Screen} round
 * @param {HTMLElement} problem
 * @param {import("./board.js").Board} board
 */
export function verdict(round, problem, board) {
  const { notice } = round;
  if (!notice) return null;
  const label = notice.closed ? say("Put it back") : say("Show the smallest fix");
  const show = reporting(problem, () => showFix(notice.closed, board));
  const asksWho = notice.kind === "whose" || notice.kind === "penalty";
  return [
    judgement(notice, !asksWho && animalOf(round, notice.seat), pictureButton("fix", label, show)),
    make("div.stack.answers", guarded(), answers(round, notice, problem)),
  ];
}

/**
 * @param {Screen} round
 * @param {Notice} notice
 * @param {HTMLElement} problem
 */
function answers(round, { kind, seat, turn, table, new: spots }, problem) {
  const { revision, current } = round;
  let busy = false;
  /** @type {(name: string, fields: object) => Promise<void>} */
  const send = reporting(problem, async (name, fields) => {
    if (busy) return;
    busy = true;
    await command(name, { revision, ...fields }).finally(() => (busy = false));
  });
  if (kind === "missing")
    return button(say("It was taken off the table"), () => send("done", { nothing_hidden: true }));
  if (kind === "whose") {
    const isNew = new Set(spots.map(String));
    const codes = rowsOf(table).flatMap((row, i) =>
      row.filter((_, k) => isNew.has(`${i},${k}`)).map((piece) => piece.tile),
    );
    return whoLaid(codes, (player, tiles) => send("give", { turn, seat: player, tiles }));
  }
  /** @type {(player: number, label: string) => HTMLElement} */
  const drawer = (player, label) =>
    button([animalOf(round, player), label], () => send("drew", { seat: player }), "big");
  return (
    kind === "penalty" &&
    make(
      "div.buttons.main-actions",
      {},
      drawer(seat, say("{name}, for the penalty", { name: nameOf(round, seat) })),
      drawer(current, nameOf(round, current)),
    )
  );
}

/**
 * @param {boolean} back to the last legal table, where a fix might have kept some of the play
 * @param {import("./board.js").Board} board
 */
export async function showFix(back, board) {
  const fix = await ask("POST", "/page/fix", { revision: now().revision, back });
  await fixDialog(back ? say("Put it back") : say("Show the smallest fix"), fix, board);
}

/**
 * @param {string} title
 * @param {{plan: import("./stages.js").Plan, notes: string[]}} fix
 * @param {import("./board.js").Board} board
 */
export function fixDialog(title, fix, board) {
  const notes =
    fix.plan.stages.length || fix.notes.length ? fix.notes : [say("The table is as it was.")];
  const content = () => [
    stagesOnTable(fix.plan, board).element,
    notes.map((note) => make("p.note", {}, note)),
  ];
  return dialog(title, content, say("Close"));
}

/**
 * The question that comes before a winner is named, where a count may have gone astray.
 * @param {Screen} round
 * @param {HTMLElement} problem
 */
export function outQuestion(round, problem) {
  const { maybe_out: out, revision } = round;
  if (out === null) return null;
  /** @param {string} name */
  const sends = (name) => once(reporting(problem, () => command(name, { revision, out })));
  return [
    make(
      "p.verdict.unsure",
      {},
      animalOf(round, out),
      say("Is {name} out?", { name: nameOf(round, out) }),
    ),
    make(
      "div.buttons.main-actions",
      guarded(),
      pictureButton("scores", say("Yes"), sends("end"), "primary big"),
      pictureButton("start", say("No"), sends("not-out"), "big"),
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
