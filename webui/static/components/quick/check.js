// The verdict on a table, for a quick question. It names nobody, and costs nothing.
import { byId, fill, make, reporting } from "../../lib/dom.js";
import { unsureIn } from "../../lib/pieces.js";
import { ask } from "../../lib/requests.js";
import { speak } from "../../lib/speech.js";
import { facts, say } from "../../lib/words.js";
import { pictureButton } from "../icons.js";
import { noticeMarks } from "../marks.js";
import { photoButton } from "../photo-button.js";
import { TableHints } from "../table-hints.js";
import { fixDialog, judgement } from "../verdict.js";

/** @typedef {import("./question.js").Question} Question */

export const path = "/page/quick/check";

/**
 * What to send, or null while there is no table.
 * @param {Question} question
 */
export const request = ({ table }) =>
  String(table) ? { table: String(table), unsure: unsureIn(table.sets) } : null;

/** @param {Question} question */
export const invitation = (question) => [
  photoButton(say("Photo of the table"), question.usePhoto(question.table), "primary big"),
  make("a.button.quiet", { href: "/start" }, say("Start a game")),
];

/**
 * @param {Question} question
 * @param {import("../../lib/round.js").Notice} notice
 */
export function show({ table, problem }, notice) {
  const fix = reporting(problem, async () => {
    const plan = await ask("POST", "/page/quick/fix", { table: notice.table });
    await fixDialog(say("Show the smallest fix"), plan, table);
  });
  const marks = noticeMarks(notice, String(table));
  const hints = new TableHints(table, problem, {
    onChange: () => table.mark(hints.marks ?? marks),
    ask: (rack) => ask("POST", "/page/quick/play", { table: notice.table, rack, hint: true }),
  });
  fill(
    byId("answer"),
    judgement(notice, null, pictureButton("fix", say("Show the smallest fix"), fix)),
    notice.kind === "legal" && pictureButton("hint", say("Hint"), () => hints.toggle()),
    hints.element,
  );
  table.mark(marks);
  const words = [notice.headline, ...notice.faults.map((fault) => fault.message)];
  if (facts.rules.children) speak(words.join(" "));
}

export const options = () => null;
