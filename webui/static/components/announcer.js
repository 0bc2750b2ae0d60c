// Says what has just happened, and whose turn it is.
import { fill, make } from "../lib/dom.js";
import { follow, nameOf, now } from "../lib/round.js";
import { chime, hush, muted, speak } from "../lib/speech.js";
import { say } from "../lib/words.js";
import { pictureButton } from "./icons.js";

/** @typedef {import("../lib/round.js").Screen} Screen */

/**
 * Among grown-ups a good play gets only a chime, and a draw nothing.
 * @param {Screen} round
 */
function verdictWords({ notice, rules }) {
  if (!notice || (["legal", "drew"].includes(notice.kind) && !rules.children)) return [];
  return [notice.headline, ...notice.faults.map((fault) => fault.message), ...notice.lines];
}

/**
 * @param {import("./clock.js").Clock} clock
 * @param {(seat: number | null) => boolean} concerns whether this device speaks about that seat
 */
export function announce(clock, concerns) {
  follow((round, before) => {
    if (!before) return;
    const words = [];
    const { notice } = round;
    // An older turn's verdict comes back after an undo, or when a remark is withdrawn.
    const isNews =
      notice?.id !== before.notice?.id && (!notice?.closed || round.turns > before.turns);
    if (notice && isNews && concerns(notice.seat)) {
      if (notice.kind === "legal") chime(round.rules.children ? "cheer" : "legal");
      words.push(...verdictWords(round));
    }
    const name = nameOf(round, round.current);
    const newTurn =
      round.current !== before.current ||
      round.turns > before.turns ||
      round.round_id !== before.round_id;
    if (round.maybe_out !== null && before.maybe_out === null && concerns(round.maybe_out))
      words.push(say("Is {name} out?", { name: nameOf(round, round.maybe_out) }));
    else if (newTurn && !round.over && concerns(round.current))
      words.push(say("{name}, your turn.", { name }));
    if (round.tally?.winner && round.tally.winner !== before.tally?.winner && concerns(round.out)) {
      chime("winner");
      words.push(round.tally.winner);
    }
    speak(words.join(" "));
  });
  clock.addEventListener("hurry", () => {
    if (!concerns(now().current)) return;
    chime("hurry");
    speak(say("Ten seconds left."));
  });
  clock.addEventListener(
    "change",
    () => clock.isUp && concerns(now().current) && speak(say("Time is up.")),
  );
}

export function muteButton() {
  const element = make("span");
  const draw = () => {
    const toggle = () => {
      muted.set(!muted.get());
      hush();
      draw();
    };
    const label = muted.get() ? say("Turn the sound on") : say("Mute");
    fill(element, pictureButton(muted.get() ? "mute" : "sound", label, toggle, "bare"));
  };
  draw();
  return element;
}
