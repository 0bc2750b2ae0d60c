// Rows of tiles that can be edited, with undo. Corrections outlive new readings of a video.
import { apart } from "./pictures.js";
import { notation, without } from "./tiles.js";

const copy = (rows) => rows.map((row) => row.map((piece) => ({ ...piece })));
const rowNames = (rows) => rows.map((row) => notation([row]));

export function scannedRows(scan, wanted) {
  const rows = scan.sets.map((set) => set.map((i) => ({ ...scan.tiles[i], read: scan.tiles[i].tile })));
  return rows.map((row) => row.filter(wanted)).filter((row) => row.length);
}

export const typedRows = (rows) => rows.map((row) => row.map((tile) => ({ tile })));

export const notatedRows = (text) =>
  typedRows(text.split("|").flatMap((row) => (row.trim() ? [row.trim().split(" ")] : [])));

export const withoutPicture = (rows) =>
  rows.map((row) => row.map(({ tile, unsure, others, place }) => ({ tile, unsure, others, place })));

export class Position {
  rows = [];
  #read = []; // as the camera last gave them
  #past = [];

  /** The rows that count: a lone tile far from the others is no part of the table. */
  get sets() {
    return this.rows.filter((row) => row.length > 1 || row[0].place !== "loose");
  }

  get codes() {
    return this.sets.flat().map((piece) => piece.tile);
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  toString() {
    return notation(this.sets);
  }

  /** Start afresh from a photo or from typing. */
  replace(rows, { undoable = true } = {}) {
    // Their picture is going, so earlier positions lose their places in it.
    this.#past = undoable && this.rows.length ? [...this.#past, this.rows].map(withoutPicture) : [];
    this.#read = copy(rows);
    this.rows = rows;
  }

  undo() {
    this.rows = this.#past.pop();
  }

  edit(change) {
    this.#past.push(copy(this.rows));
    change(this.rows);
    this.rows = this.rows.filter((row) => row.length);
  }

  /** The row's index and the place in it. */
  find(piece) {
    const row = this.rows.findIndex((pieces) => pieces.includes(piece));
    return [row, this.rows[row]?.indexOf(piece)];
  }

  /** Take a newer reading of the same scene, and apply the corrections to it again. */
  reread(rows) {
    const [was, edited] = [this.#read, this.rows];
    const newcomers = rows.flat().filter((piece) => !was.flat().some((old) => same(old, piece)));
    const again = (old, among) => {
      const there = among.find((piece) => same(old, piece));
      const vanished = !there && !rows.flat().some((piece) => same(old, piece));
      return (
        there || (vanished && among.find((piece) => piece.read === old.read && newcomers.includes(piece)))
      );
    };
    let next = copy(rows);
    for (const old of was.flat().filter((piece) => piece.corners)) {
      const now = edited.flat().find((piece) => piece.corners && same(old, piece));
      const found = (!now || now.checked) && again(old, rows.flat());
      const piece = found && next.flat()[rows.flat().indexOf(found)];
      if (piece)
        Object.assign(piece, now ? { tile: now.tile, unsure: false, checked: true } : { removed: true });
    }
    next = next.map((row) => row.filter((piece) => !piece.removed)).filter((row) => row.length);
    const wasTyped = was.flat().some((piece) => !piece.corners);
    this.rows = wasTyped ? next : keepRearrangement(was, edited, next);
    this.#read = rows;
    this.#past = [];
  }
}

const same = (a, b) => a.corners && b.corners && a.read === b.read && apart(a, b) < 0.6;

/** Rows that were added to, split or joined by hand stay so while the camera reads them alike. */
function keepRearrangement(was, edited, next) {
  const corrected = was
    .map((row) => row.map((old) => edited.flat().find((piece) => same(old, piece))).filter(Boolean))
    .filter((row) => row.length);
  const undone = without(rowNames(corrected), rowNames(edited));
  const seenSince = without(rowNames(next), rowNames(corrected));
  const made = without(rowNames(edited), [...rowNames(corrected), ...seenSince]);
  if (without(undone, rowNames(next)).length) return next;
  const pick = (rows, names) => {
    const left = [...rows];
    return [names.map((name) => left.splice(rowNames(left).indexOf(name), 1)[0]), left];
  };
  const [replaced, untouched] = pick(next, undone);
  const fresh = (piece) => replaced.flat().find((other) => same(piece, other)) || piece;
  return [...untouched, ...pick(edited, made)[0].map((row) => row.map(fresh))];
}
