// The round, as the server last sent it. A page draws this and posts what was tapped.
import { byId, tell } from "./dom.js";
import { ask, pause, Refusal } from "./requests.js";
import { facts, say } from "./words.js";

/** @typedef {{tile: string, row: number | null, index: number | null}} Spot */
/** @typedef {Spot & {kind: "odd" | "ghost" | "space"}} Mark */
/** @typedef {{code: string, message: string, tiles: Spot[], marks: Mark[]}} Fault */
/**
 * @typedef {object} Notice the last verdict
 * @property {string} id
 * @property {"legal" | "illegal" | "remark" | "unsure" | "untouched" | "drew" | "late" | "missing" | "whose" | "penalty"} kind
 * @property {number} seat
 * @property {number} turn the number of the turn that it is about
 * @property {string} headline
 * @property {Fault[]} faults
 * @property {string[]} lines
 * @property {number} penalty
 * @property {boolean} closed whether it ended a turn
 * @property {string} table
 * @property {[number, number][]} new where the tiles from the rack lie
 */
/**
 * @typedef {object} Mine this device's seat, and its rack if it gave one
 * @property {number} seat
 * @property {string[] | null} rack
 * @property {import("./pieces.js").Unsure[]} [unsure]
 * @property {number | null} [expected]
 * @property {number} [to_add]
 * @property {number} [to_give]
 * @property {boolean} [must_draw]
 * @property {string} [advised_on] the table that advice is about
 */
/**
 * @typedef {object} Common
 * @property {string} version
 * @property {number} revision
 * @property {number | null} round_id
 * @property {"scores" | "taps" | "hands-free"} mode
 * @property {boolean} follows_turns false where the screens give quick answers
 * @property {import("./words.js").RuleFacts} rules
 * @property {{id: number, totals: number[], winners: string[], target: number} | null} game
 * @property {string[]} players
 * @property {string[] | null} animals
 * @property {(number | null)[]} on_phones the seats that phones have taken
 * @property {string[]} joined
 * @property {number} current
 * @property {boolean[]} opened
 * @property {number[]} tiles
 * @property {number} pool
 * @property {number} turns
 * @property {boolean} exact whether every count is right
 * @property {string[]} counts as they are shown: "5", "5?" or "?"
 * @property {boolean} over
 * @property {number | null} out
 * @property {number | null} maybe_out
 * @property {boolean} can_undo
 * @property {boolean} can_hint
 * @property {boolean} watched by a live camera
 * @property {string} table the last legal one
 * @property {string} seen_table
 * @property {boolean} unjudged whether new tiles lie there that have had no verdict
 * @property {boolean} seen whether the table has been shown in this turn
 * @property {import("./pieces.js").Unsure[]} unsure
 * @property {string | null} discard
 * @property {{left: number, running: boolean} | null} clock
 * @property {Notice | null} notice
 * @property {string[]} history
 * @property {Mine | null} mine
 * @property {string | null} warning
 */
/** @typedef {Common & Record<string, any>} Screen with the parts that other modules add */

// The server answers within 8 seconds even with no news.
const SILENCE = 12_000;
// A tap this soon after the turn changed was meant for the last player.
const STARTLE = 700;

/** @type {Screen | null} */
let screen = null;
/** @type {((screen: Screen, before: Screen | null) => void)[]} */
const followers = [];
let startled = 0; // the timer that ends it
let listening = new AbortController();
let commands = Promise.resolve();

/** Only once `follow` has been called back. */
export const now = () => /** @type {Screen} */ (screen);

/**
 * Call back with the round, now and whenever it changes.
 * @param {(screen: Screen, before: Screen | null) => void} follower
 */
export function follow(follower) {
  if (followers.push(follower) === 1) listen();
  if (screen) follower(screen, null);
}

/**
 * Take the screen that came with the answer to a request.
 * @param {Screen} next
 */
export function receive(next) {
  const before = screen;
  const [[run, count], [lastRun, lastCount]] = [
    next.version.split("-"),
    before?.version.split("-") ?? [],
  ];
  if (run === lastRun && Number(count) <= Number(lastCount)) return; // overtaken on the way
  const isNewTurn = before?.turns !== next.turns || before.round_id !== next.round_id;
  if (before && (isNewTurn || (isAsking(next) && !isAsking(before)))) startle(true);
  else if (before?.seen_table !== next.seen_table) startle(false);
  screen = next;
  facts.rules = next.rules;
  document.body.classList.toggle("children", next.rules.children);
  if (before && before.rules.title !== next.rules.title) tell(byId("rules-chip"), next.rules.title);
  tell(byId("warning"), next.warning);
  for (const follower of followers) follower(next, before);
}

/** The attributes of a group of buttons that must not take a tap which was meant for the last ones. */
export const guarded = () => ({
  role: "group",
  "data-ends-turn": true,
  "aria-disabled": String(Boolean(startled)),
});

/** @param {boolean} on */
function startle(on) {
  clearTimeout(startled);
  startled = on ? setTimeout(startle, STARTLE, false) : 0;
  for (const group of document.querySelectorAll("[data-ends-turn]"))
    group.ariaDisabled = String(on);
}

/** @param {string} problem */
function showConnection(problem) {
  tell(byId("connection"), problem);
  document.body.classList.toggle("offline", Boolean(problem));
}

async function listen() {
  for (const event of ["online", "offline"]) addEventListener(event, () => listening.abort());
  document.addEventListener("visibilitychange", () => listening.abort(WOKEN));
  for (let connected = false; ; ) {
    // Browsers allow six connections to a host, so a tab that nobody sees must not hold one.
    const waits = connected && !document.hidden;
    if (connected && !waits) await pause(1000);
    const attempt = new AbortController();
    listening = attempt;
    try {
      const query = waits && screen ? { since: screen.version } : undefined;
      const next = await ask("GET", "/page/round", undefined, {
        query,
        patience: SILENCE,
        attempt,
      });
      // A tap that failed meanwhile said that the server was not answering, which is now untrue.
      if (document.body.classList.contains("offline"))
        document.getElementById("problem")?.toggleAttribute("hidden", true);
      connected = true;
      showConnection("");
      queueMicrotask(() => receive(next));
      await pause(0);
    } catch (error) {
      if (attempt.signal.reason === WOKEN) continue;
      connected = false;
      showConnection(
        error instanceof Refusal && error.status ? error.message : say("Not connected"),
      );
      await pause(1000);
    }
  }
}

const WOKEN = Symbol("the tab was shown or hidden");

/**
 * Load the page again once it is no longer the one that the round calls for.
 * @param {(round: Screen, first: Screen) => boolean} isOutdated
 */
export function reloadOnce(isOutdated) {
  /** @type {Screen | undefined} */
  let first;
  follow((round) => {
    first ??= round;
    if (isOutdated(round, first)) location.reload();
  });
}

/**
 * Post a request about what is on the screen at this moment. Requests go one at a time.
 * @param {string} path
 * @param {object} fields
 * @returns {Promise<Screen>}
 */
export function post(path, fields = {}) {
  const body = { revision: now().revision, round_id: now().round_id, ...fields };
  const sent = commands.then(() => ask("POST", path, body));
  commands = sent.then(receive).catch(() => {});
  return commands.then(() => sent);
}

/**
 * Send one tap. The names and their fields are those of solver/play/commands.py.
 * @param {string} name
 * @param {object} fields
 */
export const command = (name, fields = {}) => post("/page/command", { do: name, ...fields });

/**
 * Whether the round waits for an answer, before which nothing else is worth a tap.
 * @param {Screen} round
 */
export const isAsking = ({ maybe_out, notice }) =>
  maybe_out !== null || notice?.kind === "whose" || notice?.kind === "penalty";

/**
 * Wrap what a button does to the turn, so that a double tap, or two people tapping, does it once.
 * @param {() => unknown} action
 */
export function once(action) {
  let busy = false;
  return async () => {
    if (busy || !screen || startled) return;
    busy = true;
    try {
      await action();
    } finally {
      busy = false;
    }
  };
}

/**
 * @param {Screen} round
 * @param {number} seat
 */
export const nameOf = (round, seat) => round.players[seat] ?? "";
