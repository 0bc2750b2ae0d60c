// The turn's clock. The deadline is the server's; this only counts down to it.
import { all } from "./lib/dom.js";
import { chime, speak } from "./lib/speech.js";
import { tab } from "./tab.js";

const HURRY = 10; // seconds

let [drawnAt, shown] = [0, 0];

export function showClock() {
  drawnAt = performance.now();
  tick();
}

function tick() {
  const [clock] = all(".clock");
  if (!clock) return;
  const { left: given, warning } = clock.dataset;
  const runs = "runs" in clock.dataset;
  const left = Math.ceil(
    Math.max(0, Number(given) - (runs ? performance.now() - drawnAt : 0) / 1000),
  );
  for (const digits of all(".digits", clock))
    digits.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  clock.classList.toggle("hurry", runs && left <= HURRY);
  if (runs && left === HURRY && shown > HURRY && warning && !tab.muted) {
    chime("hurry");
    speak(warning);
  }
  shown = left;
}

setInterval(tick, 200);
