// Tiles on the page, and the dialog that picks one.
import { button, dialog, facts, make, say } from "./core.js";

export const numeral = (code) => (code === "J" ? "☺︎" : code.slice(1));

export function tileName(code) {
  return code === "J"
    ? say("joker")
    : say("{ink} {number}", { ink: facts.inks[code[0]], number: code.slice(1) });
}

export function tile(code, classes = "", onclick = null, label = tileName(code)) {
  const attributes = onclick ? { type: "button", onclick } : { role: "img" };
  return make(
    `${onclick ? "button" : "span"}.tile.ink-${code[0]}.${classes}`,
    { ...attributes, "aria-label": label, "data-tile": code },
    numeral(code),
  );
}

export const tileRow = (codes) =>
  make(
    "span.row",
    {},
    codes.map((code) => tile(code)),
  );
export const notation = (rows) => rows.map((row) => row.map((piece) => piece.tile).join(" ")).join(" | ");

/** `codes` less one copy of each of `taken`. */
export function without(codes, taken) {
  const left = [...codes];
  for (const code of taken) if (left.includes(code)) left.splice(left.indexOf(code), 1);
  return left;
}

/** Every tile of the box, each a button. */
export function palette(choose) {
  const { colours, highest, jokers } = facts.rules;
  const numbers = Array.from({ length: highest }, (_, i) => i + 1);
  const rows = [...colours].map((ink) => numbers.map((number) => ink + number));
  if (jokers) rows.at(-1).push("J");
  return make(
    "div.palette",
    {},
    rows.map((row) =>
      make(
        "span.row",
        {},
        row.map((code) => tile(code, "", () => choose(code))),
      ),
    ),
  );
}

/** Resolves to a tile, to null for "none", or to undefined if cancelled. */
export function pickTile(title, codes = null) {
  return dialog(title, (close) => [
    codes
      ? make(
          "span.row",
          {},
          codes.map((code) => tile(code, "", () => close(code))),
        )
      : palette(close),
    button(say("None"), () => close(null)),
  ]);
}
