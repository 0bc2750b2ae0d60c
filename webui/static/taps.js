// Turn what a player does into requests. The templates say what each element asks for.
import { all, around } from "./lib/dom.js";
import { speak } from "./lib/speech.js";
import { asUpload } from "./photos.js";
import { isStartled, send } from "./screen.js";
import { chooseWebcam, webcamPhoto } from "./webcam.js";

const [DOUBLE_TAP, SAME_SPOT] = [400, 30]; // milliseconds, and pixels

/** @typedef {HTMLInputElement} Field */

/** The fields that were changed and not yet taken, which a redraw must leave alone. */
const edited = new Set();
let lastTouch = { at: -Infinity, x: 0, y: 0 };
let [isTouching, isTabbing] = [false, false];

/** @type {(within: ParentNode) => Field[]} */
const fieldsIn = (within) => /** @type {Field[]} */ (all("form [name]", within));
/** @param {Field} field */
const nameOf = (field) => `${field.form?.id} ${field.name}`;
/** @param {Field} field */
const isATick = (field) => field.type === "checkbox" || field.type === "radio";

/**
 * The changed fields of a form. Ticks of one name give their values, with spaces between.
 * @param {HTMLFormElement | null} form
 */
function changesIn(form) {
  const fields = form ? fieldsIn(form).filter((field) => edited.has(nameOf(field))) : [];
  /** @param {string} name */
  const value = (name) =>
    fields
      .filter((field) => field.name === name && (field.checked || !isATick(field)))
      .map((field) => field.value)
      .join(" ");
  return Object.fromEntries(fields.map(({ name }) => [name, value(name)]));
}

/**
 * @param {HTMLElement} element with `data-tap` or `data-set`
 * @param {import("./screen.js").Request} more
 */
function act(element, more = {}) {
  const form = element.closest("form");
  const [tap, set] = [element.dataset.tap, element.dataset.set].map((it) => it && JSON.parse(it));
  /** @param {Record<string, string>} taken */
  const onTaken = (taken) => {
    const now = changesIn(form);
    for (const name in taken) if (taken[name] === now[name]) edited.delete(`${form?.id} ${name}`);
  };
  const repeats = element === form || Boolean(element.closest("[data-repeats]"));
  // A dialog must close even when the server does not answer.
  if (set?.dialog === null) document.querySelector("dialog")?.close();
  send({ tap, set, fields: tap && (() => changesIn(form)), onTaken, repeats, ...more });
}

/** After a redraw, a field shows what the server has, unless it has been changed since. */
export function watchFields() {
  const fields = fieldsIn(document);
  for (const name of edited) if (!fields.some((it) => nameOf(it) === name)) edited.delete(name);
  for (const field of fields) {
    if (field.toggleAttribute("data-edited", edited.has(nameOf(field)))) continue;
    if (isATick(field)) field.checked = field.defaultChecked;
    else {
      const value = field.defaultValue ?? field.querySelector("[selected]")?.getAttribute("value");
      if (field.value !== value) field.value = value;
    }
  }
  // Not delegated, since news may take the input off the page while its chooser is open.
  for (const input of /** @type {Field[]} */ (all("input[type=file]")))
    input.onchange = () => {
      if (input.files?.[0]) upload(input, input.files[0]);
      input.value = "";
    };
}

/**
 * @param {HTMLElement} element
 * @param {Blob | Promise<Blob>} file
 */
function upload(element, file) {
  const isText = element.getAttribute("accept")?.startsWith(".txt");
  act(element, { upload: async () => (isText ? { file: await file } : asUpload(await file)) });
}

/**
 * Whether this is the second of a double tap, which falls on whatever the first one brought.
 * @param {MouseEvent} event
 */
function isSecondTap({ detail, timeStamp: at, clientX: x, clientY: y }) {
  const last = lastTouch;
  if (isTouching && detail) lastTouch = { at, x, y };
  const isClose = at - last.at < DOUBLE_TAP && Math.hypot(x - last.x, y - last.y) < SAME_SPOT;
  return detail > 1 || (isTouching && detail > 0 && isClose);
}

document.addEventListener("pointerdown", ({ pointerType }) => {
  [isTouching, isTabbing] = [pointerType === "touch", false];
});

document.addEventListener("click", (event) => {
  const element = around(event, "button, a[href], svg [data-tap]");
  const isBackdrop = event.target instanceof HTMLDialogElement;
  if (!element && !isBackdrop) return;
  if (isSecondTap(event) && !element?.closest("[data-repeats]")) return event.preventDefault();
  if (!element) return send({ set: { dialog: null } });
  const { tap, set, read, webcam, shutter } = element.dataset;
  if (element.matches("a[href^='/']:not([download], [lang])") && !event.metaKey && !event.ctrlKey) {
    event.preventDefault();
    send({ address: element.getAttribute("href") ?? "/", set: { asking_for: "" } });
  } else if (read) speak(read);
  else if (webcam !== undefined) chooseWebcam({ again: webcam === "another" });
  else if (shutter !== undefined) upload(element, webcamPhoto());
  else if (tap || set) act(element);
});

document.addEventListener("input", ({ target }) => {
  const field = /** @type {Field} */ (target);
  if (!field.name) return;
  edited.add(nameOf(field));
  field.toggleAttribute("data-edited", true);
});

document.addEventListener("change", (event) => {
  const form = around(event, "[name]")?.closest("form[data-live]");
  if (form instanceof HTMLElement) act(form);
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  act(/** @type {HTMLElement} */ (event.target));
});

document.addEventListener(
  "cancel",
  (event) => event.target instanceof HTMLDialogElement && send({ set: { dialog: null } }),
  { capture: true },
);

document.addEventListener("keydown", (event) => {
  isTabbing ||= event.key === "Tab";
  const field = around(event, "form[data-live] input:not([type])");
  if (event.key === "Enter" && field) {
    const fields = all("input:not([type])", field.closest("form") ?? document);
    event.preventDefault();
    field.blur();
    fields[fields.indexOf(field) + 1]?.focus();
  }
  // The space bar means Done. A button that was clicked, and not tabbed to, must not take it.
  const [done] = all("[data-space]");
  const own = `input:not([type=file]), select, textarea, dialog${isTabbing ? ", button, input, summary" : ""}`;
  if (event.key !== " " || !done || around(event, own)) return;
  event.preventDefault();
  around(event, "button, input")?.blur();
  if (!event.repeat && !isStartled()) act(done);
});

document.addEventListener("dragover", (event) => event.preventDefault());

// A dropped picture goes to the nearest place that takes one.
document.addEventListener("drop", (event) => {
  event.preventDefault();
  let place = around(event, "*");
  while (place && !place.querySelector("input[type=file]")) place = place.parentElement;
  const [[input], file] = [
    all("input[type=file]", place ?? document),
    event.dataTransfer?.files[0],
  ];
  if (input && file) upload(input, file);
});
