// Keep the screen as the server draws it: after each tap, and whenever the game changes.
import { all, byId } from "./lib/dom.js";
import { morph } from "./lib/morph.js";
import { newKey, pause, post, Refusal } from "./lib/requests.js";
import { say } from "./lib/words.js";
import { heldPhotos, keepPreview } from "./photos.js";
import { dropAnOldProblem, showConnection, showProblem } from "./problems.js";
import { keepTab, tab } from "./tab.js";

/**
 * @typedef {object} Request
 * @property {Record<string, any>} [tap] for the server to carry out
 * @property {Record<string, any>} [set] changes to the tab
 * @property {string} [address] of another screen
 * @property {() => Record<string, string>} [fields] those of the tap's form that were changed
 * @property {(fields: Record<string, string>) => void} [onTaken] once the server has those
 * @property {() => Promise<{file: Blob, about?: {id: string}}>} [upload]
 * @property {string} [problem] to show once the screen is drawn
 * @property {boolean} [repeats] whether it may be sent again before the first is answered
 */

const SILENCE = 12_000; // the server answers within 8 seconds, even with no news
const [FIRST_TRY, SECOND_TRY, WITH_A_PHOTO] = [5000, 15_000, 60_000];
const STALLED = 2000; // a tap that has waited this long gives way to the next
const STARTLE = 700; // a tap this soon after the turn changed was meant for the last player

/** @type {(() => void)[]} */
const followers = [];
/** @type {{text: string, key: string, since: number, hasUpload: boolean, stop: AbortController}[]} */
let waiting = [];
/** Resolves when every tap so far is answered: to false if the next ones no longer make sense. */
let queue = Promise.resolve(true);
let listening = new AbortController();
let startledUntil = 0;

const shown = () => byId("screen").dataset;
const here = () => location.pathname + location.search;

/** @param {(() => void)[]} more */
export const afterEachDrawing = (...more) => followers.push(...more);

/**
 * @param {object} fields
 * @param {number} patience
 * @param {AbortSignal} unwanted
 * @param {Blob} [file]
 */
function exchange(fields, patience, unwanted, file) {
  const line = JSON.stringify({ address: here(), tab, photos: heldPhotos(), ...fields });
  return post("/page/screen", new Blob([line, "\n", file ?? ""]), patience, unwanted);
}

/** @param {string} html */
const parsed = (html) => new DOMParser().parseFromString(html, "text/html");

/**
 * @param {{html: string, tab: object, address: string}} answer
 * @param {Document} page
 */
function draw(answer, page = parsed(answer.html)) {
  const [screen, next] = [
    byId("screen"),
    /** @type {HTMLElement} */ (page.getElementById("screen")),
  ];
  const [{ phase }, wasLoaded] = [shown(), !screen.hasAttribute("inert")];
  const dialog = screen.querySelector("dialog");
  if (dialog && !page.getElementById(dialog.id)) dialog.close(); // which hands the focus back
  const [focused, place] = [document.activeElement, all("main button").findIndex(hasFocus)];
  next.removeAttribute("inert");
  morph(screen, next);
  document.title = page.title;
  keepTab(answer.tab);
  if (answer.address !== here()) {
    history.pushState(null, "", answer.address);
    scrollTo(0, 0);
  }
  const opened = screen.querySelector("dialog");
  if (opened && !opened.open) opened.showModal();
  if (place >= 0 && !focused?.isConnected && !opened)
    all("main button")[place]?.focus({ preventScroll: true });
  if (wasLoaded && phase !== shown().phase) {
    startledUntil = performance.now() + STARTLE;
    setTimeout(guardButtons, STARTLE + 1);
    if (!all("input:focus").length) scrollTo(0, 0); // the answer and the winner are at the top
  }
  guardButtons();
  dropAnOldProblem();
  for (const follower of followers) follower();
}

/** @param {Element} element */
const hasFocus = (element) => element === document.activeElement;

export const isStartled = () => performance.now() < startledUntil;

function guardButtons() {
  for (const group of all("[data-ends-turn]"))
    group.setAttribute("aria-disabled", String(isStartled()));
}

/**
 * Send one tap. Taps go one at a time, and the same one is not sent twice at once.
 * @param {Request} request
 */
export function send(request) {
  const text = JSON.stringify([request.tap, request.set, request.address]);
  const [first] = waiting;
  const twin = request.repeats || request.upload ? null : waiting.find((it) => it.text === text);
  if (first && !first.hasUpload && performance.now() - first.since > STALLED) {
    for (const each of waiting.splice(0)) each.stop.abort();
  } else if (twin) return;
  const [key, stop, seen] = [twin?.key ?? newKey(), new AbortController(), { ...shown() }];
  const entry = { text, key, since: performance.now(), hasUpload: Boolean(request.upload), stop };
  const before = waiting.length ? queue : Promise.resolve(true);
  waiting.push(entry);
  listening.abort();
  queue = before.then(async (makesSense) => {
    const goesOn = makesSense && (await deliver(request, key, seen, stop.signal));
    waiting = waiting.filter((each) => each !== entry);
    byId("screen").setAttribute("aria-busy", String(waiting.length > 0));
    return goesOn;
  });
  byId("screen").setAttribute("aria-busy", "true");
}

/**
 * @param {Request} asked
 * @param {string} key
 * @param {DOMStringMap} seen the screen at the moment of the tap
 * @param {AbortSignal} unwanted
 */
async function deliver(asked, key, seen, unwanted) {
  const { tap, set, address, fields, onTaken, upload, problem } = asked;
  if (unwanted.aborted) return false;
  if (set || address) keepTab({ ...tab, dialog: null, ...set });
  showProblem();
  // A correction may have moved the revision on, without ending the turn that was seen.
  const revision = Number((seen.phase === shown().phase ? shown() : seen).revision);
  const [from, hadDialog, typed] = [here(), Boolean(tab.dialog), fields?.() ?? {}];
  try {
    const { file, about } = (await upload?.()) ?? {};
    const sent = tap && { revision, round_id: Number(seen.round) || null, ...tap, ...about };
    const request = { address: address ?? from, tap: sent, key, fields: typed };
    // Safari does not retry on a connection that the server has closed. The key makes it safe.
    const answer = await exchange(request, file ? WITH_A_PHOTO : FIRST_TRY, unwanted, file).catch(
      (error) => {
        if (error.status || unwanted.aborted) throw error;
        return exchange(request, file ? WITH_A_PHOTO : SECOND_TRY, unwanted, file);
      },
    );
    if (answer.preview) keepPreview(about?.id ?? "", answer.preview);
    if (!answer.error) onTaken?.(typed);
    draw(answer);
    showProblem(answer.error ?? problem);
    return !answer.error && here() === from && (!tap || hadDialog || !tab.dialog);
  } catch (error) {
    if (!unwanted.aborted) showProblem(error instanceof Error ? error.message : String(error));
    return false;
  }
}

/**
 * Whether news would take a form away while somebody is typing in it.
 * @param {Document} page
 */
const wouldInterrupt = (page) =>
  all("form[data-live]").some(
    (form) => form.querySelector("input[data-edited]:focus") && !page.getElementById(form.id),
  );

/** Follow the game for as long as the page is open. */
export async function listen() {
  for (const event of ["online", "offline", "popstate", "visibilitychange"])
    addEventListener(event, () => listening.abort(), { capture: true });
  let [version, address] = ["", ""];
  for (;;) {
    while (waiting.length) await queue;
    listening = new AbortController();
    const { signal } = listening;
    try {
      // Browsers allow six connections to a host, so a tab that nobody sees must not hold one.
      const since = document.hidden || address !== here() ? null : version;
      const answer = await exchange({ since }, SILENCE, signal);
      if (signal.aborted) continue;
      const page = parsed(answer.html);
      [version, address] = [page.getElementById("screen")?.dataset.version ?? "", here()];
      showConnection();
      if (!wouldInterrupt(page)) draw(answer, page);
      if (document.hidden) await pause(1000);
    } catch (error) {
      if (signal.aborted) continue;
      version = "";
      const status = error instanceof Refusal ? error.status : 0;
      if (status === 422) keepTab({}); // it was kept by another release
      showConnection(status ? /** @type {Refusal} */ (error).message : say("Not connected"));
      await pause(1000);
    }
  }
}
