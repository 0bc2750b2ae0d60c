// What the table's screen shows of a live camera, and the few taps that it may ask for.
import { button, fill, make, refill, reporting } from "../lib/dom.js";
import { command, follow, nameOf, now, post } from "../lib/round.js";
import { speak } from "../lib/speech.js";
import { say } from "../lib/words.js";
import { LivePicture } from "./live-picture.js";
import { animalOf, seatButtons } from "./seats.js";

/** @typedef {import("../lib/round.js").Screen} Screen */
/**
 * @typedef {object} Camera
 * @property {boolean} live
 * @property {string[]} advice
 * @property {boolean} hands_free
 * @property {boolean} quiet whether remarks wait until the turn ends
 * @property {import("./places.js").Places | null} places
 * @property {boolean} marked whether the players drew the play area
 * @property {(number | null)[]} hours each seat's side, on a clock face laid over the picture
 * @property {number | null} calling the seat that is asked to put a hand in
 * @property {boolean} asks_who
 * @property {string | null} remark one that the verdict cannot show
 */

/** @type {(round: Screen | null) => Camera | null} */
const cameraOf = (round) => round?.camera ?? null;

/**
 * The one thing that the camera has to say now.
 * @param {Screen | null} round
 */
function words(round) {
  const camera = cameraOf(round);
  if (!round || !camera || round.over) return "";
  if (!camera.live) return say("The camera is gone. Until it is back, use Photo and Done.");
  if (camera.calling !== null)
    return say("{name}, hold your hand over the table.", { name: nameOf(round, camera.calling) });
  return camera.asks_who ? say("Who played?") : (camera.remark ?? "");
}

/**
 * @param {HTMLElement} news
 * @param {HTMLElement} beside the table, for the picture
 * @param {HTMLElement} problem
 */
export function handsFree(news, beside, problem) {
  /** @type {(path: string, fields?: object) => unknown} */
  const send = reporting(problem, (path, fields) => post(`/page/hands-free${path}`, fields));
  const switchTo = reporting(problem, (/** @type {boolean} */ on) => command("hands-free", { on }));
  const picture = new LivePicture(
    (hour) => {
      const seat = cameraOf(now())?.calling ?? null;
      if (seat !== null) send("/side", { seat, hour });
    },
    (corners) => send("/area", { corners }),
  );
  const settings = make("div.stack");
  let goneIsKnown = true; // so that it is not news to a page that is opened later

  /** @param {Screen} round */
  const draw = (round) => {
    const camera = cameraOf(round);
    const text = camera?.live || !goneIsKnown ? words(round) : "";
    const dismiss = () => {
      goneIsKnown = true;
      draw(now());
    };
    refill(news, [text, round.players, round.animals], () => {
      if (!camera || !text) return null;
      const asked = camera.calling !== null || camera.asks_who;
      return [
        make(
          asked ? "p.verdict.unsure" : "p.warning.spoken",
          { role: "status" },
          animalOf(round, camera.calling),
          text,
        ),
        !camera.live && make("div.buttons", {}, button(say("Close"), dismiss)),
        camera.calling !== null && make("p", {}, say("Or tap your side of the picture.")),
        camera.live && camera.asks_who && seatButtons(round, (seat) => send("/played", { seat })),
      ];
    });
    refill(
      settings,
      [camera?.hands_free, camera?.quiet, camera?.marked, camera?.advice, round.rules.gin],
      () => [
        camera?.advice.map((tip) => make("p.warning.small", {}, tip)),
        camera && !round.rules.gin && switches(camera, send, switchTo),
      ],
    );
    beside.classList.toggle("seating", (camera?.calling ?? null) !== null);
    const shown = round.watched && !round.over; // racks are laid out then, and the tally needs room
    if (shown !== beside.hasChildNodes()) fill(beside, shown && [picture.element, settings]);
    picture.show(round, shown);
  };

  follow((round, before) => {
    goneIsKnown &&= !round.watched;
    draw(round);
    if (words(round) !== words(before) && (before || round.watched)) speak(words(round));
  });
}

/**
 * @param {Camera} camera
 * @param {(path: string, fields?: object) => unknown} send
 * @param {(on: boolean) => unknown} switchTo
 */
const switches = ({ hands_free: on, quiet, marked }, send, switchTo) =>
  make(
    "div.buttons.small",
    {},
    toggle(say("Hands-free"), on, () => switchTo(!on)),
    on && toggle(say("Remarks"), !quiet, () => send("/remarks", { quiet: !quiet })),
    on && button(say("Set the seats"), () => send("/sides"), "quiet"),
    marked && button(say("Reset the area"), () => send("/area", { corners: null }), "quiet"),
  );

/** @type {(label: string, checked: boolean, onchange: () => unknown) => HTMLElement} */
const toggle = (label, checked, onchange) =>
  make("label.switch", {}, make("input", { type: "checkbox", checked, onchange }), label);
