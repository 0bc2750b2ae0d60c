// The live camera. One frame is read at a time, so a slow machine drops frames and never lags.
import { ask, button, dialog, make, newKey, pause, reporting, say, tell } from "./core.js";
import { asJpeg, drawReadings, drawn } from "./pictures.js";
import { without } from "./tiles.js";

const GUIDED = "rummyscan:guided";
const FRAME_SIDE = 1280;
const SHORTEST_FRAME_MS = 110;
const AWAY_MS = 30_000; // the longest that the table stays frozen after a rack is scanned
const ADVICE_FRAMES = 3; // advice must last this long, so that it does not flicker

/** Phones on plain HTTP get no live camera; they use photos. */
export const hasWebcam = Boolean(navigator.mediaDevices);

export async function openCamera() {
  if (!localStorage.getItem(GUIDED)) {
    const ready = await dialog(say("Where to put the camera"), (close) => [
      make("img.guide", { src: "/static/camera-place.svg", alt: "" }),
      make(
        "p",
        {},
        say("Put it above the table, looking down, with every tile in view. Keep lamps off to the side."),
      ),
      button(say("Start the camera"), () => close(true), "primary big"),
    ]);
    if (!ready) return null;
    localStorage.setItem(GUIDED, "yes");
  }
  try {
    const stream = await navigator.mediaDevices.getUserMedia({
      video: { width: { ideal: 1280 }, height: { ideal: 720 } },
    });
    const video = Object.assign(make("video", { playsinline: true, "aria-hidden": "true" }), {
      srcObject: stream,
      muted: true,
    });
    await video.play();
    return video;
  } catch (error) {
    throw new Error(
      error.name === "NotAllowedError"
        ? say("The camera was refused; allow it in the address bar, or use Photo instead.")
        : say(
            "No camera could be opened; plug one in and close other programs that use it, or use Photo instead.",
          ),
    );
  }
}

export const closeCamera = (video) => video?.srcObject.getTracks().forEach((track) => track.stop());
export const grab = (video) => drawn(video, video.videoWidth, video.videoHeight, FRAME_SIDE);

/** Read frames for as long as `wanted()`, handing each answer and its frame to `use`, which returns true to start the votes afresh. */
async function readFrames(video, wanted, use, trouble) {
  let name = newKey();
  while (wanted()) {
    const turn = pause(SHORTEST_FRAME_MS);
    if (!video.srcObject.active)
      throw new Error(say("The camera stopped; plug it back in and press Webcam. Nothing is lost."));
    try {
      const canvas = grab(video);
      const answer = await ask("POST", `frames/${name}`, await asJpeg(canvas));
      if (wanted() && use(answer, canvas)) name = newKey();
    } catch (error) {
      trouble(error.message);
      await pause(1000);
    }
    await turn;
  }
}

/** Feeds a table's board. Fires "frame" after each reading, with `state` up to date. */
export class Webcam extends EventTarget {
  video = null;
  state = "changing";
  #session = 0;
  #lasting = new Map();
  button = button(say("Webcam"), () => this.toggle(), "", { "aria-pressed": "false", hidden: !hasWebcam });

  attach(board) {
    this.board = board;
    this.toggle = reporting(board.problem, () => (this.video ? this.stop() : this.#start()));
    board.addEventListener("scan", () => this.stop());
  }

  async #start() {
    this.video = await openCamera();
    if (!this.video) return;
    this.button.setAttribute("aria-pressed", "true");
    this.board.setVideo(this.video);
    await this.#follow();
  }

  stop() {
    this.#session++;
    closeCamera(this.video);
    this.video = null;
    this.button.setAttribute("aria-pressed", "false");
    this.board.setVideo(null);
    this.board.advise([]);
    this.dispatchEvent(new Event("stop"));
  }

  /** While `isAway(scan)`, the camera is not back on the table yet, which stays as it was. */
  async #follow(isAway = null) {
    const session = ++this.#session;
    let shown = 0;
    const use = (answer, canvas) => {
      tell(this.board.problem, "");
      if (answer.scan && isAway?.(answer.scan)) return true;
      if (answer.scan) isAway = null;
      this.state = answer.state;
      this.#lasting = new Map(answer.advice.map((tip) => [tip.code, (this.#lasting.get(tip.code) || 0) + 1]));
      if (answer.state === "steady") {
        this.board.advise(
          answer.advice.filter((tip) => this.#lasting.get(tip.code) >= ADVICE_FRAMES),
          answer.scan.colours,
        );
      }
      const changed = answer.version !== shown;
      if (answer.scan && !this.board.busy) {
        shown = answer.version;
        this.dispatchEvent(new CustomEvent("steady", { detail: { scan: answer.scan, canvas, changed } }));
        this.board.useFrame(answer.scan, canvas, changed);
      }
      this.dispatchEvent(new Event("frame"));
    };
    try {
      await readFrames(
        this.video,
        () => session === this.#session,
        use,
        (message) => tell(this.board.problem, message),
      );
    } catch (error) {
      this.stop();
      throw error;
    }
  }

  /** Resolves to whether the table came to rest, with no hand over it, in frames taken from now. */
  async settled(seconds = 10) {
    const frame = () =>
      new Promise((done) => this.addEventListener("frame", () => done(true), { once: true }));
    const late = pause(seconds * 1000);
    for (let steady = 0; steady < 2; steady = this.state === "steady" ? steady + 1 : 0) {
      if (!(await Promise.race([frame(), late]))) return false;
    }
    return true;
  }

  /** `rack` gives the board to fill, which is made after its button. */
  rackButton(rack) {
    const scan = () => reporting(rack().problem, () => this.#scanRack(rack()))();
    return button(say("Scan my rack"), scan, "", { hidden: !hasWebcam });
  }

  /** Read a rack held up to the camera. The table stays as it was meanwhile. */
  async #scanRack(rack) {
    const borrowed = this.video;
    const source = borrowed || (await openCamera());
    if (!source) return;
    this.#session++;
    borrowed?.pause();
    const video = Object.assign(make("video", { playsinline: true }), {
      srcObject: source.srcObject,
      muted: true,
    });
    await video.play();
    let open = true;
    const result = await dialog(say("Show your rack to the camera"), (close) => {
      let latest = null;
      const overlay = make("svg", { "aria-hidden": "true" });
      const problem = make("p.problem", { role: "alert", hidden: true });
      const use = button(say("Hold it still…"), () => close(latest), "primary big", { disabled: true });
      const show = ({ scan }, canvas) => {
        const pieces = scan?.tiles.filter((seen) => seen.in_rack_photo) || [];
        if (scan) latest = pieces.length ? [scan, canvas] : null;
        if (!scan) return;
        drawReadings(overlay, scan.size, pieces, new Map(), [], () => {});
        use.disabled = !latest;
        use.textContent = latest
          ? say("Use these tiles ({count})", { count: pieces.length })
          : say("Hold it still…");
      };
      const trouble = (message) => tell(problem, message);
      readFrames(video, () => open, show, trouble).catch((error) => trouble(error.message));
      return [make("div.picture", {}, video, overlay), problem, use];
    });
    open = false;
    if (result) rack.usePhotoScan(...result);
    if (!borrowed) return closeCamera(source);
    await borrowed.play();
    const [table, held, until] = [this.board.position.codes, rack.position.codes, Date.now() + AWAY_MS];
    const shows = (codes, scan) =>
      2 *
        without(
          codes,
          scan.tiles.map((seen) => seen.tile),
        ).length <
      codes.length;
    const isAway = (scan) => Date.now() < until && (table.length ? !shows(table, scan) : shows(held, scan));
    reporting(this.board.problem, () => this.#follow(isAway))();
  }
}
