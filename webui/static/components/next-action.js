// The one thing that a player should do next, and what else they might.
import { button, make, reporting } from "../lib/dom.js";
import { command, nameOf, once, post } from "../lib/round.js";
import { facts, say } from "../lib/words.js";
import { isFilming, rackPhoto } from "./camera.js";
import { pictureButton } from "./icons.js";
import { photoButton } from "./photo-button.js";
import { offerRepair } from "./repairs.js";
import { pickTile, tileName, tileRow } from "./tiles.js";
import { passLabel, reallyDrew } from "./verdict.js";

/**
 * @typedef {object} Situation
 * @property {import("../lib/round.js").Screen} round
 * @property {import("../lib/round.js").Mine} mine
 * @property {import("./own-rack.js").OwnRack} rack
 * @property {import("./shared-table.js").SharedTable} table
 * @property {import("./answer.js").Advice | null} advice
 * @property {import("./answer.js").Play | null} play the one on show
 * @property {string | null} offered the discard, in gin
 * @property {(code: string) => void} offer
 * @property {boolean} late
 * @property {HTMLElement} problem
 */

/** @param {import("../lib/dom.js").Children} buttons */
const actions = (...buttons) => make("div.buttons.main-actions", {}, buttons);

/** @param {Situation} now */
export function nextAction(now) {
  const { round, mine, rack } = now;
  if (!mine.rack) {
    const type = pictureButton("type", say("Type"), () => rack.type(), "bare");
    const scan =
      isFilming() &&
      pictureButton("camera", say("Scan my rack"), () => rack.usePhoto(rackPhoto()), "big");
    return [
      actions(photoButton(say("Photo of your rack"), rack.usePhoto, "primary big"), scan, type),
      mine.seat === round.current ? closingButtons(now, false) : othersTurn(now),
    ];
  }
  if ((mine.to_add ?? 0) > 0) return drawnTile(now);
  if ((mine.to_give ?? 0) > 0) return givenTile(now);
  if (mine.seat !== round.current) return othersTurn(now);
  if (mine.must_draw && round.seen_table === round.table)
    return round.rules.gin ? ginDraw(now) : [make("h2", {}, say("Draw first.")), drawnTile(now)];
  return closingButtons(now, true);
}

/**
 * @param {Situation} now
 * @param {string} name of the command
 * @param {object} fields
 */
const sends = ({ problem, round }, name, fields = {}) =>
  once(reporting(problem, () => command(name, { revision: round.revision, ...fields })));

/** @param {Situation} now */
function drawnTile({ rack, problem, round }) {
  const question = say("Which tile did you draw?");
  const pick = reporting(problem, async () => {
    const drew = await pickTile(question);
    if (drew) await rack.name({ drew });
  });
  return actions(
    pictureButton("draw", question, pick, "primary big"),
    !round.rules.gin && photoButton(say("Photo"), rack.usePhoto),
  );
}

/** @param {Situation} now */
function givenTile({ rack, problem, round, mine, advice }) {
  const question = round.rules.draws_first
    ? say("Which tile did you discard?")
    : say("Which tile went back?");
  const give = reporting(problem, (/** @type {string} */ gave) => rack.name({ gave }));
  const pick = async () => {
    const gave = await pickTile(question, mine.rack ?? []);
    if (gave) await give(gave);
  };
  const suggested = !rack.concealed && advice?.discard;
  if (!suggested) return actions(button(question, pick, "primary big"));
  const label = say("I gave back {tile}", { tile: tileName(suggested) });
  return [
    make("h2", {}, question),
    make("p", {}, say("You will miss this one least:")),
    tileRow([suggested]),
    actions(
      button(label, () => give(suggested), "primary big"),
      button(say("Another"), pick, "big"),
    ),
  ];
}

/** @param {Situation} now */
function ginDraw(now) {
  const { offered, offer, advice, rack, problem } = now;
  const pickOffer = async () => {
    const code = await pickTile(say("Discard on offer"));
    if (code) offer(code);
  };
  if (!offered)
    return [actions(button(say("Discard on offer"), pickOffer, "primary big")), drawnTile(now)];
  const take = reporting(problem, () => rack.name({ drew: offered, took_discard: true }));
  const taking = button(
    say("I took {tile}", { tile: tileName(offered) }),
    take,
    advice?.take_discard ? "primary big" : "",
  );
  const others = make(
    "div.buttons",
    {},
    !advice?.take_discard && taking,
    button(say("Another discard is on offer"), pickOffer, "quiet"),
  );
  if (!advice?.take_discard) return [drawnTile(now), others];
  const drawing = drawnTile(now);
  drawing.querySelector(".primary")?.classList.remove("primary", "big");
  return [actions(taking), drawing, others];
}

/** @param {Situation} now */
function othersTurn(now) {
  const { round, mine, problem } = now;
  const name = nameOf(round, round.current);
  const shares = facts.laptop && !round.on_phones.includes(round.current);
  const sit = reporting(problem, () => post("/page/seat", { seat: round.current }));
  const claim = reporting(problem, () =>
    offerRepair({ do: "their-turn", revision: round.revision, seat: mine.seat }),
  );
  const label = shares
    ? say("It is {name}'s turn", { name: nameOf(round, mine.seat) })
    : say("It is my turn");
  return make(
    "div.buttons",
    {},
    shares && button(say("I am {name}", { name }), sit, "primary big"),
    round.seen_table !== round.table &&
      pictureButton("done", say("{name} is done", { name }), sends(now, "done")),
    button(label, once(claim), "quiet"),
  );
}

/**
 * In gin, a turn that lays nothing ends with a discard.
 * @param {Situation} now
 * @param {string} classes for the likeliest way
 */
function discardButtons({ round, mine, play, advice, problem }, classes) {
  /** @param {string} [gave] */
  const discard = (gave) =>
    command("drew", { revision: round.revision, seat: mine.seat, discard: gave });
  const choose = async () => {
    const gave = mine.rack
      ? await pickTile(say("Which tile did you discard?"), mine.rack)
      : undefined;
    if (gave || !mine.rack) await discard(gave);
  };
  const best = play && advice?.discard;
  if (!best) return button(say("I discarded"), reporting(problem, choose), classes);
  const label = say("I discarded {tile}", { tile: tileName(best) });
  return [
    button(label, once(reporting(problem, () => discard(best))), classes),
    button(say("Another"), reporting(problem, choose), "big"),
  ];
}

/**
 * @param {Situation} now
 * @param {string} classes
 */
function passButtons(now, classes) {
  const { round, mine, late, problem } = now;
  if (round.rules.gin && round.out === null) return discardButtons(now, classes);
  const pass = async () =>
    (await reallyDrew()) && command("drew", { revision: round.revision, seat: mine.seat });
  return pictureButton("draw", passLabel(round, late), once(reporting(problem, pass)), classes);
}

/**
 * @param {Situation} now
 * @param {boolean} leading whether these are the first thing to do
 */
function closingButtons(now, leading) {
  const { round, play, table } = now;
  const [first, second] = leading ? ["primary big", "big"] : ["", ""];
  const done = pictureButton("done", say("Done"), sends(now, "done", { own: true }), first);
  if (round.seen_table !== round.table) return actions(done, passButtons(now, second));
  if (play && !play.placed.length) return actions(passButtons(now, first));
  if (round.watched) return actions(done, passButtons(now, second));
  if (!play)
    return actions(
      photoButton(say("Photo of the table"), table.usePhoto, second),
      passButtons(now, second),
    );
  const after = [play.table, ...play.skipped_rows].filter(Boolean).join(" | ");
  const out = !round.rules.gin && play.placed.length === now.mine.rack?.length;
  const played = sends(now, "lay", { table: after, out });
  return actions(
    pictureButton("done", out ? say("I went out") : say("I played this"), played, first),
    passButtons(now, second),
  );
}
