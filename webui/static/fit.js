// Keep the table's screen as large as its room allows, so that it is read across a table.
import { all } from "./lib/dom.js";

const [SMALLEST, STEP] = [0.25, 0.05];

/** @param {HTMLElement} element */
const overflows = (element) =>
  element.scrollHeight > element.clientHeight ||
  all(".felt > .row", element).some(
    (row) => row.clientHeight > 1.5 * (row.firstElementChild?.clientHeight ?? Infinity),
  );

export function fit() {
  for (const element of all("[data-fit]")) {
    // Where the page scrolls, its parts simply grow.
    const isBounded = getComputedStyle(element).overflowY !== "visible";
    for (let scale = 1; scale >= SMALLEST; scale -= STEP) {
      element.style.setProperty("--fit", String(scale));
      if (!isBounded || !overflows(element)) break;
    }
  }
}

addEventListener("resize", fit);
