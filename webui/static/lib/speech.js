// Speak and chime.
import { voiceFor } from "./voices.js";

// Browsers stay silent until a tap has asked for sound, and iOS takes it away again for a call.
const sound = new AudioContext();
let blocked = sound.state !== "running";
let missed = "";

sound.addEventListener("statechange", () => {
  blocked = sound.state !== "running";
});
window.speechSynthesis?.getVoices(); // Chrome loads them only once asked

const resume = () => sound.resume().catch(() => {});
addEventListener("keydown", resume, { capture: true });
addEventListener(
  "click",
  () => {
    // Safari wants both kinds of sound asked for within the tap.
    resume();
    if (window.speechSynthesis && !speechSynthesis.speaking)
      speechSynthesis.speak(new SpeechSynthesisUtterance(""));
    blocked = false;
  },
  { capture: true },
);

/** Whether the browser will make no sound until the page is tapped. */
export const isBlocked = () => blocked;

/** @param {() => void} listener */
export const onBlockedChange = (listener) => sound.addEventListener("statechange", listener);

/** @param {string} text */
export function speak(text) {
  if (!text || !window.speechSynthesis) return;
  missed = blocked ? text : "";
  const language = document.documentElement.lang;
  const voice = voiceFor(language) ?? null;
  const utterance = new SpeechSynthesisUtterance(text);
  Object.assign(utterance, { voice, lang: voice?.lang.replace("_", "-") ?? language, rate: 0.95 });
  hush();
  speechSynthesis.speak(utterance);
}

/** Say again the last words, if they came while sound was blocked. */
export const speakMissed = () => speak(missed);

export const hush = () => window.speechSynthesis?.cancel();

/** @type {Record<string, number[]>} */
const TUNES = {
  legal: [659, 880],
  cheer: [523, 659, 784, 1047],
  winner: [523, 659, 784, 1047, 784, 1047],
  hurry: [440, 440],
};

/** @param {string} tune */
export function chime(tune = "") {
  if (blocked) return; // or the notes would pile up, and all ring at the next tap
  for (const [beat, frequency] of (TUNES[tune] ?? []).entries()) {
    const start = sound.currentTime + beat * 0.12;
    const [note, volume] = [new OscillatorNode(sound, { frequency }), new GainNode(sound)];
    volume.gain.setValueAtTime(0.12, start).exponentialRampToValueAtTime(0.001, start + 0.4);
    note.connect(volume).connect(sound.destination);
    note.start(start);
    note.stop(start + 0.4);
  }
}
