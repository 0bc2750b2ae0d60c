// A phone that is propped up as the table's camera.
import { byId, tell } from "./lib/dom.js";
import { Filming, whyNoCamera } from "./lib/filming.js";
import { say } from "./lib/words.js";

// Everyone at the table can see this screen, and the picture may have racks in it.
const TIME_TO_AIM = 45_000;

const [status, toggle, view] = [byId("status"), byId("switch"), byId("view")];
let blurring = 0;

function showPicture() {
  view.classList.remove("blurred");
  clearTimeout(blurring);
  blurring = setTimeout(() => view.classList.add("blurred"), TIME_TO_AIM);
}

/** @param {import("./lib/filming.js").Report} report */
function show({ state, problem, advice = [] }) {
  const usual = {
    off: say("The camera is off."),
    opening: say("Allow the camera when the browser asks."),
    watching: say("The camera is watching."),
    trouble: "",
  };
  const mood = problem ? "illegal" : state === "watching" && !advice.length ? "legal" : "unsure";
  status.className = `verdict ${mood}`;
  tell(status, problem ?? advice[0]?.message ?? usual[state]);
  tell(toggle, state === "off" ? say("Start the camera") : say("Stop the camera"));
  toggle.classList.toggle("primary", state === "off");
  view.hidden = state === "off";
}

const camera = new Filming(show, { turns: true });

const start = () =>
  camera
    .start({ facingMode: "environment" })
    .then(showPicture, (error) => camera.stop(whyNoCamera(error)));

view.prepend(camera.video);
byId("look").addEventListener("click", showPicture);
byId("sleepy").hidden = "wakeLock" in navigator;
toggle.addEventListener("click", () => (camera.on ? camera.stop() : start()));
start();
