// The laptop's own camera. It watches the table, is shown a rack for a hint, or frames a photo.
import { all } from "./lib/dom.js";
import { canFilm, Filming, release, whyNoCamera } from "./lib/filming.js";
import { showProblem } from "./problems.js";
import { send } from "./screen.js";
import { tab } from "./tab.js";

const REMEMBERED = "rummyscan:webcam";

let [running, trouble, isChoosing] = ["", "", false];

const camera = new Filming(({ problem = "" }) => {
  if (problem !== trouble) showProblem(problem);
  trouble = problem;
});

export const webcamPhoto = () => camera.photo();

/** Start or stop the camera, as the screen now calls for. */
export function runWebcam() {
  const [[viewfinder], hint] = [all("[data-viewfinder]"), all("[data-wants-rack]")[0]?.dataset];
  const rack = !tab.webcam && tab.has_webcam !== false && hint?.wantsRack;
  const wanted = canFilm && (viewfinder ? "viewfinder" : tab.webcam || rack || "");
  if (viewfinder && !viewfinder.firstChild) viewfinder.append(camera.video);
  if (!canFilm || wanted === running) return;
  running = wanted || "";
  if (!wanted) return camera.stop();
  if (tab.webcam) localStorage.setItem(REMEMBERED, tab.webcam);
  // Another camera may face the players, so one that is unplugged is never silently replaced.
  const usual = rack ? undefined : (localStorage.getItem(REMEMBERED) ?? undefined);
  camera.held = Boolean(viewfinder);
  camera.query = rack ? { hint: rack } : {};
  camera.start({ deviceId: tab.webcam ? { exact: tab.webcam } : usual }).catch((error) => {
    const set = rack ? { has_webcam: false, dialog: tab.dialog } : { webcam: null, asking_for: "" };
    send({ set, problem: rack ? undefined : whyNoCamera(error) });
  });
}

/** @param {{again: boolean}} options `again` asks even if a camera is remembered */
export async function chooseWebcam({ again }) {
  if (isChoosing) return;
  isChoosing = true;
  try {
    // A browser names its cameras only once it has been allowed to open one.
    const trial = camera.on ? null : await navigator.mediaDevices.getUserMedia({ video: true });
    const devices = await navigator.mediaDevices.enumerateDevices();
    if (trial) release(trial);
    const webcams = devices
      .filter(({ kind }) => kind === "videoinput")
      .map(({ deviceId, label }) => [deviceId, label.replace(/ \(\w{4}:\w{4}\)$/, "")]);
    const known = !again && webcams.find(([id]) => id === localStorage.getItem(REMEMBERED));
    const [webcam] = known || (webcams.length === 1 && webcams[0]) || [];
    send({ set: webcam ? { webcam } : { webcams, dialog: { name: "webcams" } } });
  } catch (error) {
    showProblem(whyNoCamera(error));
  }
  isChoosing = false;
}
