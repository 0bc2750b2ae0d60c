import { ask, button, byId, fill, make, reporting, say } from "../core.js";
import { acceptDrops, asJpeg, photoButton, sendPhoto } from "../pictures.js";
import { tile } from "../tiles.js";
import { closeCamera, grab, hasWebcam, openCamera } from "../webcam.js";

const guarded = (action) => reporting(byId("problem"), action);
const view = make("div.stack");

async function keep(profile) {
  await ask("PUT", "profile", { profile });
  location.reload();
}

const learn = guarded(async (file, fromWebcam = false) => {
  byId("result").hidden = true;
  const [{ profile, report, size }, canvas] = await sendPhoto("calibrate", file);
  const inks = Object.entries(profile.inks).map(([letter, ink]) => {
    const sample = tile(`${letter}7`, "", null, ink.name);
    sample.style.setProperty("--ink", ink.colour);
    sample.style.setProperty("--edge", "0");
    const name = make("input", {
      value: ink.name,
      maxlength: 30,
      required: true,
      size: 8,
      oninput: () => (ink.name = name.value),
    });
    return make("div.question", {}, sample, make("label.field", {}, say("Its name"), name));
  });
  const problem = make("p.problem", { role: "alert", hidden: true });
  const form = fill(
    byId("result"),
    make("h2", {}, `3. ${say("Check, and save")}`),
    make(
      "div.note",
      {},
      report.map((line) => make("p", {}, line)),
    ),
    make("div.buttons", {}, inks),
    fromWebcam && regions(profile, canvas, size),
    problem,
    make("button.primary.big", {}, say("Save")),
  );
  form.onsubmit = reporting(problem, (event) => {
    event.preventDefault();
    return keep(profile);
  });
  form.hidden = false;
  form.scrollIntoView();
});

/** Mark regions by dragging on the picture, or with the sliders. */
function regions(profile, canvas, size) {
  const svg = make("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" });
  const picture = make("div.picture.marking", {}, canvas, svg);
  const usual = { table: [0, 0, 1, 0.7], rack: [0.1, 0.7, 0.9, 1] };
  const sides = [say("Left"), say("Top"), say("Right"), say("Bottom")];
  const sliders = sides.map(() =>
    make("input", {
      type: "range",
      min: 0,
      max: 1,
      step: 0.01,
      oninput: () => set(sliders.map((one) => one.valueAsNumber)),
    }),
  );
  const controls = make(
    "div.names",
    { hidden: true },
    sides.map((side, i) => make("label.field", {}, side, sliders[i])),
  );
  let [marking, start] = [null, null];

  function set([x1, y1, x2, y2]) {
    const region = [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)];
    Object.assign(profile, { frame: size, [`${marking}_region`]: region });
    region.forEach((value, i) => (sliders[i].value = value));
    fill(
      svg,
      Object.keys(usual)
        .filter((place) => profile[`${place}_region`])
        .map((place) => {
          const [x, y, right, bottom] = profile[`${place}_region`];
          return make(`rect.region.${place}`, { x, y, width: right - x, height: bottom - y });
        }),
    );
  }

  const at = (event) => {
    const box = picture.getBoundingClientRect();
    return [(event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height].map((value) =>
      Math.min(1, Math.max(0, value)),
    );
  };
  picture.addEventListener("pointerdown", (event) => {
    start = marking && at(event);
    picture.setPointerCapture(event.pointerId);
  });
  picture.addEventListener("pointermove", (event) => start && set([...start, ...at(event)]));
  picture.addEventListener("pointerup", () => (start = null));
  const buttons = [
    ["table", say("Mark the table")],
    ["rack", say("Mark the rack")],
  ].map(([place, label]) =>
    button(
      label,
      (event) => {
        buttons.forEach((one) => one.setAttribute("aria-pressed", String(one === event.currentTarget)));
        [marking, controls.hidden] = [place, false];
        set(profile[`${place}_region`] || usual[place]);
      },
      "",
      { "aria-pressed": "false" },
    ),
  );
  return [
    make(
      "p",
      {},
      say("If the webcam stays put, you can drag on the picture to mark the table and your rack."),
    ),
    make("div.buttons", {}, buttons),
    picture,
    controls,
  ];
}

const useWebcam = guarded(async () => {
  closeCamera(view.querySelector("video"));
  const video = await openCamera();
  if (!video) return;
  const take = button(
    say("Take the picture"),
    async () => learn(await asJpeg(grab(video)), true),
    "primary big",
  );
  fill(view, make("div.picture", {}, video), take);
});

fill(
  byId("source"),
  make(
    "div.buttons",
    {},
    photoButton(say("Photo"), learn, "primary"),
    hasWebcam && button(say("Webcam"), useWebcam),
  ),
  view,
);
acceptDrops(byId("source").parentElement, learn);
byId("forget")?.addEventListener(
  "click",
  guarded(() => keep(null)),
);
