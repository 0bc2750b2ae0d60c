// The button that asks for a first tap, where a browser gives no sound or wake lock without one.
import { button } from "../lib/dom.js";
import { pause } from "../lib/requests.js";
import { isBlocked, muted, onBlockedChange, speakMissed } from "../lib/speech.js";
import { say } from "../lib/words.js";

const STARTING = 700; // milliseconds that a browser may take to start sound that it does allow

/** @param {Promise<boolean>} lockRefused whether the screen's wake lock was refused */
export function tapPrompt(lockRefused) {
  const element = button("", speakMissed, "tap-prompt", { hidden: true });
  let [tapped, sleepy] = [false, false];
  const draw = () => {
    const silent = isBlocked() && !muted.get();
    element.textContent = silent ? say("Tap for sound") : say("Tap to keep the screen on");
    element.hidden = !silent && (tapped || !sleepy);
  };
  addEventListener("click", () => {
    tapped = true;
    draw();
  });
  Promise.all([lockRefused, pause(STARTING)]).then(([refused]) => {
    sleepy = refused;
    onBlockedChange(draw);
    draw();
  });
  return element;
}
