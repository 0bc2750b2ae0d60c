// Say what went wrong, until it is no longer true.
import { all, byId, tell } from "./lib/dom.js";
import { speak } from "./lib/speech.js";
import { tab } from "./tab.js";

let moment = "";

const lines = () => all("#problem, dialog .problem[data-keep]");

/** @param {string} [message] none takes the last one away */
export function showProblem(message) {
  moment = byId("screen").dataset.moment ?? "";
  // It goes where the player is looking: in the dialog, if one is open.
  const line = lines().at(-1);
  for (const each of lines()) tell(each, each === line ? message : "");
  if (message && all(".children, [data-speaks-problems]").length && !tab.muted) speak(message);
}

/** A problem was about the game as it stood then. */
export function dropAnOldProblem() {
  if (moment !== byId("screen").dataset.moment) showProblem();
}

/** @param {string} [message] none once the server answers again */
export function showConnection(message) {
  if (!message && !byId("connection").hidden) showProblem();
  tell(byId("connection"), message);
  document.body.classList.toggle("offline", Boolean(message));
}
