// The best play, or hints towards one, for a quick question.
import { button, byId, fill, make } from "../../lib/dom.js";
import { facts, say } from "../../lib/words.js";
import { aim, aimControls, wishes } from "../aims.js";
import { bestOf, playDetails, playSummary } from "../answer.js";
import { pictureButton } from "../icons.js";
import { hintLadder } from "../ladder.js";
import { glowingSets, markedOnRack } from "../marks.js";
import { photoButton } from "../photo-button.js";
import { stagesOnTable } from "../stages/on-table.js";
import { pickTile, tileName } from "../tiles.js";

/** @typedef {import("./question.js").Question} Question */

export const path = "/page/quick/play";

/**
 * What to send, or null while there is no rack.
 * @param {Question} question
 */
export function request({ table, rack, opening, offer, query }) {
  // A sample is there to show a whole play, and its gin has been drawn for.
  const asked = query.sample ? {} : { ...wishes(), hint: aim() === "hint" };
  const tiles = { table: String(table), rack: String(rack) };
  return tiles.rack ? { ...tiles, ...asked, opening, discard: offer } : null;
}

/** @param {Question} question */
export function invitation(question) {
  const { table, rack } = question;
  return make(
    "div.buttons.main-actions",
    {},
    photoButton(say("Photo of your rack"), question.usePhoto(rack), "primary big"),
    !String(table) && photoButton(say("Photo of the table"), question.usePhoto(table), "big"),
  );
}

/**
 * @param {Question} question
 * @param {any} answer
 */
export function show(question, answer) {
  const { table, rack, offer } = question;
  const askOffer = async () => {
    question.offer = (await pickTile(say("Which tile is on offer?"))) ?? offer;
    question.changed();
  };
  if (answer.asks_offer)
    return fill(byId("answer"), button(say("Which tile is on offer?"), askOffer, "primary big"));
  const caveats = [
    [...table.sets, ...rack.sets].flat().some((piece) => piece.unsure) &&
      make("p.warning", {}, say("Check the tiles marked with a question mark.")),
    !String(table) &&
      !facts.rules.gin &&
      make("p.warning", {}, say("No table was given, so it counts as empty.")),
    offer && button(say("On offer: {tile}", { tile: tileName(offer) }), askOffer, "quiet"),
  ];
  if (answer.ladder) return showHints(question, answer, caveats);
  /** @param {import("../answer.js").Play} play */
  const showPlay = (play) => {
    fill(byId("answer"), playSummary(answer, play), caveats);
    const staged = stagesOnTable(play.plan, table).element;
    fill(byId("steps"), playDetails(answer, play, showPlay, staged));
    rack.mark(markedOnRack(play.placed, String(rack), "moved"));
  };
  return showPlay(bestOf(answer));
}

/**
 * @param {Question} question
 * @param {{ladder: import("../ladder.js").Hint[], from: string}} hints
 * @param {import("../../lib/dom.js").Child} caveats
 */
function showHints({ table, rack }, hints, caveats) {
  /** @param {import("../ladder.js").Hint} rung */
  const light = (rung) => {
    table.mark(glowingSets(rung.rows, hints.from, String(table)));
    rack.mark(markedOnRack(rung.rack, String(rack)));
    fill(byId("steps"), rung.plan && stagesOnTable(rung.plan, table).element);
  };
  const open = () => fill(byId("answer"), hintLadder(hints.ladder, light), caveats);
  return fill(byId("answer"), pictureButton("hint", say("Hint"), open, "big"), caveats);
}

/**
 * @param {Question} question
 * @param {import("../../lib/words.js").RuleFacts} rules
 */
export function options(question, rules) {
  const flip = () => {
    question.opening = !question.opening;
    question.changed();
  };
  const box = make("input", { type: "checkbox", checked: question.opening, onchange: flip });
  return [
    aimControls(String(question.rack).includes("J"), () => question.changed()),
    !rules.gin && make("label.switch", {}, box, say("I have not opened yet")),
  ];
}
