// What to draw on a board for a verdict or a hint.
import { rowsOf } from "../lib/pieces.js";

/** @typedef {import("./board.js").Marks} Marks */

/**
 * @param {import("../lib/round.js").Notice | null} notice
 * @param {string} shown the table on the board
 * @returns {Marks}
 */
export function noticeMarks(notice, shown) {
  if (notice?.table !== shown) return {};
  /** @type {Required<Marks>} */
  const marks = { tiles: {}, ghosts: {}, rows: {} };
  if (notice.kind === "legal" || notice.kind === "whose")
    for (const spot of notice.new) marks.tiles[spot.join(" ")] = "from-rack";
  for (const fault of notice.faults) {
    for (const { row } of fault.tiles) if (row !== null) marks.rows[row] = "faulty";
    for (const { kind, row, index, tile } of fault.marks) {
      const spot = `${row} ${index}`;
      if (kind === "ghost") marks.ghosts[spot] = [...(marks.ghosts[spot] ?? []), tile];
      else marks.tiles[spot] = kind === "odd" ? "odd" : "spaced";
    }
  }
  return marks;
}

/**
 * Make sets glow. A hint numbers the rows of its own table, which may lie otherwise on the board.
 * @param {number[]} rows
 * @param {string} table
 * @param {string} shown
 * @returns {Marks}
 */
export function glowingSets(rows, table, shown) {
  const wanted = rows.map((row) => table.split(" | ")[row]);
  const found = shown
    .split(" | ")
    .flatMap((row, i) => (wanted.includes(row) ? [[i, "glowing"]] : []));
  return { rows: Object.fromEntries(found) };
}

/**
 * @param {string[]} codes
 * @param {string} rack
 * @returns {Marks}
 */
export function markedOnRack(codes, rack, mark = "glowing") {
  /** @type {(string | null)[]} */
  const held = rowsOf(rack)
    .flat()
    .map((piece) => piece.tile);
  /** @type {Record<string, string>} */
  const tiles = {};
  for (const code of codes) {
    const index = held.indexOf(code);
    if (index >= 0) [tiles[`0 ${index}`], held[index]] = [mark, null];
  }
  return { tiles };
}
