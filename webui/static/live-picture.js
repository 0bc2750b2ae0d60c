// Fetch the live picture. A tap on it takes a seat, and a finger moves the play area's corners.
import { all, around } from "./lib/dom.js";
import { pause } from "./lib/requests.js";
import { send } from "./screen.js";

const BETWEEN_PICTURES = 300;
const KEY_STEP = 3; // per cent
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

let isFetching = false;
/** @type {HTMLElement | null} */
let dragged = null;

export async function showLivePicture() {
  if (isFetching) return;
  isFetching = true;
  for (; all(".live img").length; await pause(BETWEEN_PICTURES)) {
    const reply = document.hidden ? null : await fetch("/page/picture.jpg").catch(() => null);
    const picture = reply?.ok && (await reply.blob().catch(() => null));
    const image = document.querySelector(".live img");
    if (!picture || !(image instanceof HTMLImageElement)) continue;
    URL.revokeObjectURL(image.src);
    image.src = URL.createObjectURL(picture);
  }
  isFetching = false;
}

/**
 * Where an event happened, in per cent of the picture's sides.
 * @param {MouseEvent} event
 * @returns {[number, number]}
 */
function placeOf({ clientX, clientY }) {
  const { x = 0, y = 0, width = 1, height = 1 } = all(".live")[0]?.getBoundingClientRect() ?? {};
  return [(100 * (clientX - x)) / width, (100 * (clientY - y)) / height];
}

/** @param {HTMLElement} corner */
const placeOfCorner = (corner) =>
  ["cx", "cy"].map((name) => Number.parseFloat(corner.getAttribute(name) ?? ""));

/**
 * @param {HTMLElement} corner
 * @param {number[]} place
 */
function move(corner, place) {
  for (const [axis, name] of ["cx", "cy"].entries())
    corner.setAttribute(name, `${Math.min(100, Math.max(0, place[axis] ?? 0))}%`);
}

function markTheArea() {
  const corners = all(".corner").map((corner) => placeOfCorner(corner).map((part) => part / 100));
  send({ tap: { do: "area", corners } });
}

document.addEventListener("pointerdown", (event) => {
  dragged = around(event, ".corner");
  dragged?.setPointerCapture(event.pointerId);
});

document.addEventListener("pointermove", (event) => dragged && move(dragged, placeOf(event)));

document.addEventListener("pointerup", (event) => {
  if (!dragged) return;
  move(dragged, placeOf(event));
  dragged = null;
  markTheArea();
});

document.addEventListener("keydown", (event) => {
  const [corner, way] = [around(event, ".corner"), ARROWS[event.key]];
  if (!corner || !way) return;
  event.preventDefault();
  const [x = 0, y = 0] = placeOfCorner(corner);
  move(corner, [x + KEY_STEP * way[0], y + KEY_STEP * way[1]]);
  markTheArea();
});

document.addEventListener("click", (event) => {
  const seat = around(event, ".live")?.dataset.seating;
  if (seat === undefined || around(event, ".corner")) return;
  const [x, y] = placeOf(event);
  const hour = ((Math.atan2(x - 50, 50 - y) / (2 * Math.PI) + 1) % 1) * 12;
  send({ tap: { do: "side", seat: Number(seat), hour } });
});
