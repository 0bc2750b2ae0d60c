// Hints, one rung at a time, and reading aloud.
import { button, fill, make, say } from "./core.js";

export function readAloudButton(text) {
  const speak = () => {
    const utterance = new SpeechSynthesisUtterance(text);
    utterance.lang = document.documentElement.lang;
    // A voice on this machine keeps working offline, and sends nothing away.
    const voices = speechSynthesis.getVoices().filter((voice) => voice.lang.startsWith(utterance.lang));
    utterance.voice = voices.find((voice) => voice.localService) || null;
    utterance.rate = 0.9;
    speechSynthesis.cancel();
    speechSynthesis.speak(utterance);
  };
  return "speechSynthesis" in window && button(say("Read aloud"), speak);
}

export function ladder(hints) {
  const element = make("div.stack");
  const show = (count) =>
    fill(
      element,
      hints.slice(0, count).map((hint) => make("p.note.spoken.hint", {}, hint)),
      make(
        "div.buttons",
        {},
        count < hints.length && button(say("Tell me more"), () => show(count + 1), "primary"),
        readAloudButton(hints[count - 1]),
      ),
    );
  return show(1);
}
