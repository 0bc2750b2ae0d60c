// Speak and chime, unless this device is muted.
import { kept } from "./kept.js";
import { voiceFor } from "./voices.js";

export const muted = kept("muted", false);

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

/**
 * @param {string} text
 * @param {{asked?: boolean}} options `asked` speaks even when muted
 */
export function speak(text, { asked = false } = {}) {
  if (!text || !window.speechSynthesis || (muted.get() && !asked)) return;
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

const TUNES = {
  legal: [659, 880],
  cheer: [523, 659, 784, 1047],
  winner: [523, 659, 784, 1047, 784, 1047],
  hurry: [440, 440],
};

/** @param {keyof typeof TUNES} tune */
export function chime(tune) {
  if (blocked || muted.get()) return; // or the notes would pile up, and all ring at the next tap
  for (const [beat, frequency] of TUNES[tune].entries()) {
    const start = sound.currentTime + beat * 0.12;
    const [note, volume] = [new OscillatorNode(sound, { frequency }), new GainNode(sound)];
    volume.gain.setValueAtTime(0.12, start).exponentialRampToValueAtTime(0.001, start + 0.4);
    note.connect(volume).connect(sound.destination);
    note.start(start);
    note.stop(start + 0.4);
  }
}
