// Buttons with a picture, so that a child who cannot read can find them.
import { button, draw, make } from "../lib/dom.js";

const PATHS = {
  done: "M4 13l5 5L20 6",
  draw: "M4 4h9v13H4zM18 11v9M14.5 16.5L18 20l3.5-3.5",
  photo: "M3 8h4l2-3h6l2 3h4v11H3zM12 9.5a3.5 3.5 0 100 7 3.5 3.5 0 000-7z",
  gallery: "M3 5h18v14H3zM3 17l6-6 4 4 3-2 5 4M15.5 9h1",
  camera: "M3 7h12v10H3zM15 11l6-3v8l-6-3",
  hint: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0112 0c0 3-3 4-3 6z",
  undo: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 010 11h-3",
  again: "M20 5v5h-5M20 10a8 8 0 10-.5 6",
  sound: "M4 9v6h4l5 4V5L8 9zM16.5 9a4 4 0 010 6M19 6a8 8 0 010 12",
  mute: "M4 9v6h4l5 4V5L8 9zM17 9.5l5 5M22 9.5l-5 5",
  fix: "M4 8h14l-4-4M20 16H6l4 4",
  show: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 9.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5z",
  hide: "M2 10c5 7 15 7 20 0M5 13l-2 4M12 15.5V20M19 13l2 4",
  type: "M2 6h20v12H2zM6 10h1M11.5 10h1M17 10h1M7 14h10",
  edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  more: "M4.5 12h1M11.5 12h1M18.5 12h1",
  add: "M12 5v14M5 12h14",
  start: "M8 5l11 7-11 7z",
  pause: "M9 5v14M15 5v14",
  scores: "M7 4h10v6a5 5 0 01-10 0zM7 6H3c0 4 2 5 4 5M17 6h4c0 4-2 5-4 5M12 15v5M8 20h8",
};

/** @typedef {keyof typeof PATHS} Icon */

/** @param {Icon} name */
export const icon = (name) =>
  draw(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": "true", "data-picture": name },
    draw("path", { d: PATHS[name] }),
  );

/**
 * With the class "bare", only the picture is seen.
 * @param {Icon} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {import("../lib/dom.js").Attributes} attributes
 */
export function pictureButton(name, label, onclick, classes = "", attributes = {}) {
  const content = [icon(name), make("span.label", {}, label)];
  return button(content, onclick, `pictured ${classes}`, { title: label, ...attributes });
}
