// Keep a camera open, and send its frames to be read. One is on its way at a time, so a slow
// network or laptop drops frames and never lags.
import { stayAwake } from "./awake.js";
import { newKey, pause, post, Refusal } from "./requests.js";
import { say } from "./words.js";

/** @typedef {{code: string, message: string}} Tip */
/**
 * @typedef {object} Report
 * @property {"off" | "opening" | "watching" | "trouble"} state
 * @property {string} [problem]
 * @property {Tip[]} [advice]
 */

const SHARPEST = { width: { ideal: 1920 }, height: { ideal: 1440 }, frameRate: { ideal: 15 } };
const FIRST_WIDTH = 1280;
const RETRY = 2000;
const LONGEST_SEND = 15_000;
const ADVICE_FRAMES = 3; // advice must last this long, so that it does not flicker

/** Browsers lend a camera only to localhost and to HTTPS. */
export const canFilm = Boolean(navigator.mediaDevices);

/** @param {MediaStream} stream */
export function release(stream) {
  for (const track of stream.getTracks()) track.stop();
}

/** @param {unknown} error what the browser said instead of opening a camera */
export function whyNoCamera(error) {
  return error instanceof Error && error.name === "NotAllowedError"
    ? say("The camera was refused; allow it in the address bar, and try again.")
    : say("The camera cannot be opened; plug it in, and close other programs that use it.");
}

export class Filming {
  video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  /** While this is true the camera stays on, and nothing is sent. */
  held = false;
  /** @type {Record<string, string>} what to say about each frame */
  query = {};
  #canvas = document.createElement("canvas"); // only ever one, since Safari limits their memory
  #report;
  #turns;
  /** @type {AbortController | null} */
  #run = null;

  /**
   * @param {(report: Report) => void} report
   * @param {{turns?: boolean}} options `turns` if the picture turns with the screen, as a phone's does
   */
  constructor(report, { turns = false } = {}) {
    this.#report = report;
    this.#turns = turns;
  }

  /** From the moment of `start`, even before the browser has opened the camera. */
  get on() {
    return this.#run !== null;
  }

  /**
   * Rejects if the camera does not open. After that it reconnects by itself until `stop`.
   * @param {MediaTrackConstraints} which
   */
  async start(which) {
    this.#run?.abort();
    this.#run = new AbortController();
    const stopped = this.#run.signal;
    this.#report({ state: "opening" });
    try {
      await this.#open(which, stopped);
    } catch (error) {
      if (stopped.aborted) return;
      this.stop();
      throw error;
    }
    stayAwake(stopped);
    this.#send(which, stopped);
  }

  /** @param {string} [problem] */
  stop(problem) {
    this.#run?.abort();
    this.#run = null;
    this.video.srcObject = null;
    this.#report({ state: "off", problem });
  }

  /**
   * What the camera sees now, no wider than this.
   * @returns {Promise<Blob>}
   */
  photo(width = Infinity) {
    const [canvas, { videoWidth, videoHeight }] = [this.#canvas, this.video];
    canvas.width = Math.min(width, videoWidth);
    canvas.height = Math.round((videoHeight * canvas.width) / videoWidth);
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.imageSmoothingQuality = "high";
    pen.drawImage(this.video, 0, 0, canvas.width, canvas.height);
    return new Promise((done, fail) =>
      canvas.toBlob((jpeg) => (jpeg ? done(jpeg) : fail(noPicture())), "image/jpeg", 0.85),
    );
  }

  /**
   * @param {MediaTrackConstraints} which
   * @param {AbortSignal} stopped
   */
  async #open(which, stopped) {
    const stream = await navigator.mediaDevices.getUserMedia({ video: { ...SHARPEST, ...which } });
    if (stopped.aborted) return release(stream);
    stopped.addEventListener("abort", () => release(stream));
    this.video.srcObject = stream;
    await this.video.play();
  }

  /**
   * A camera that has stopped leaves its last picture in the video, which must not pass for live.
   * @param {MediaTrackConstraints} which
   * @param {AbortSignal} stopped
   */
  async #revive(which, stopped) {
    const stream = /** @type {MediaStream} */ (this.video.srcObject);
    try {
      if (!stream.active) await this.#open(which, stopped);
      else if (this.video.paused) await this.video.play();
    } catch (error) {
      throw new Error(whyNoCamera(error));
    }
    if (stream.active && stream.getVideoTracks()[0]?.muted) throw noPicture();
  }

  /**
   * @param {MediaTrackConstraints} which
   * @param {AbortSignal} stopped
   */
  async #send(which, stopped) {
    const [camera, lasting] = [newKey(), adviceThatLasts()];
    for (let width = FIRST_WIDTH, wait = 0; !stopped.aborted; await pause(wait)) {
      try {
        await this.#revive(which, stopped);
        wait = RETRY / 10;
        if (this.held || stopped.aborted) continue;
        const query = new URLSearchParams({ camera, ...this.query });
        if (this.#turns) query.set("angle", String(screenAngle()));
        const frame = await this.photo(width);
        const answer = await post(`/page/frames?${query}`, frame, LONGEST_SEND);
        ({ width, wait } = answer);
        if (!stopped.aborted) this.#report({ state: "watching", advice: lasting(answer.advice) });
      } catch (error) {
        if (stopped.aborted) return;
        const problem = error instanceof Error ? error.message : String(error);
        if (error instanceof Refusal && error.status === 401) return this.stop(problem);
        this.#report({ state: "trouble", problem });
        wait = RETRY;
      }
    }
  }
}

/** How far the screen is turned anticlockwise from upright: 0, 90, 180 or 270 degrees. */
function screenAngle() {
  // eslint-disable-next-line compat/compat -- iOS 15 has only the second, which may be -90
  const degrees = screen.orientation?.angle ?? window.orientation ?? 0;
  return (Math.round(degrees / 90) * 90 + 360) % 360;
}

const noPicture = () =>
  new Error(say("The camera gives no picture; keep this page open, and the screen unlocked."));

function adviceThatLasts() {
  /** @type {Map<string, number>} */
  let frames = new Map();
  /** @param {Tip[]} advice */
  return (advice) => {
    frames = new Map(advice.map(({ code }) => [code, (frames.get(code) ?? 0) + 1]));
    return advice.filter(({ code }) => (frames.get(code) ?? 0) >= ADVICE_FRAMES);
  };
}
