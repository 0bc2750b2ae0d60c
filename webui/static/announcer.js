// Say what the screen has for saying, and keep the table's screen heard and awake.
import { stayAwake } from "./lib/awake.js";
import { all, byId } from "./lib/dom.js";
import { pause } from "./lib/requests.js";
import { chime, hush, isBlocked, onBlockedChange, speak, speakMissed } from "./lib/speech.js";
import { say } from "./lib/words.js";
import { tab } from "./tab.js";

const STARTING = 700; // milliseconds that a browser may take to start sound that it does allow

let onTheLastScreen = new Set();
const neverAgain = new Set();
let [hasAsked, isDecided, isSleepy] = [false, false, false];

export function announce() {
  const calls = all("[data-say]").map(({ dataset, textContent }) => ({
    id: dataset.say,
    tune: dataset.tune,
    once: "once" in dataset,
    words: textContent,
  }));
  const news = calls.filter(({ id }) => !onTheLastScreen.has(id) && !neverAgain.has(id));
  onTheLastScreen = new Set(calls.map(({ id }) => id));
  for (const { id, once } of calls) if (once) neverAgain.add(id);
  if (tab.muted) return all("[data-read]:focus").length || hush();
  for (const { tune } of news) chime(tune);
  return speak(news.flatMap(({ words }) => words || []).join(" "));
}

/** Some browsers give no sound and no wake lock until the page has been tapped. */
export function offerTheFirstTap() {
  const [button, isTheTable] = [byId("tap-prompt"), byId("screen").matches(".table")];
  if (isTheTable && !hasAsked) {
    hasAsked = true;
    Promise.all([stayAwake(), pause(STARTING)]).then(([refused]) => {
      [isDecided, isSleepy] = [true, refused];
      offerTheFirstTap();
    });
  }
  const isSilent = isBlocked() && !tab.muted;
  if (isDecided)
    button.textContent = isSilent ? say("Tap for sound") : say("Tap to keep the screen on");
  button.hidden = !(isTheTable && isDecided && (isSilent || isSleepy));
}

byId("tap-prompt").addEventListener("click", speakMissed);
onBlockedChange(offerTheFirstTap);
addEventListener("click", () => {
  isSleepy = false;
  offerTheFirstTap();
});
