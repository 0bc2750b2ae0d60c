// The tiles of a quick question. They belong to this tab, which keeps them through a reload.
import { fill, make, reporting } from "../../lib/dom.js";
import { kept } from "../../lib/kept.js";
import { sendPhoto } from "../../lib/photos.js";
import { counted, doubted, notation, rackIn, rowsOf, tableIn, unsureIn } from "../../lib/pieces.js";
import { command, follow, now } from "../../lib/round.js";
import { facts, say } from "../../lib/words.js";
import { Board } from "../board.js";
import { mountCamera } from "../camera.js";
import { pictureButton } from "../icons.js";
import { offerInks } from "../other-inks.js";
import { acceptDrops, photoButton } from "../photo-button.js";

/** @typedef {import("../../lib/pieces.js").Rows} Rows */
/** @typedef {{table: Rows, rack: Rows, opening: boolean}} Kept */

/** @type {Kept} */
const BLANK = { table: [], rack: [], opening: false };

export class Question {
  opening = false;
  /** In gin, the discard on offer. It is for one rack, so the next turn is asked for its own. */
  offer = "";
  #kept;

  /**
   * @param {HTMLElement} problem
   * @param {{name: string, sample: boolean, onChange: () => void}} options
   */
  constructor(problem, { name, sample, onChange }) {
    this.problem = problem;
    this.onChange = onChange;
    /** @type {Record<string, string>} */
    this.query = sample ? { sample: facts.rules.name } : {};
    this.#kept = sample ? null : kept(`${name}:${facts.rules.name}`, BLANK, sessionStorage);
    const { query } = this;
    this.table = new Board({ query, onChange: (rows) => this.#tableCorrected(rows) });
    this.rack = new Board({ query, isRack: true, onChange: () => this.#rackChanged() });
    this.#take(this.#kept?.get() ?? BLANK);
    if (!sample) follow((round, before) => this.#followCamera(round, before));
  }

  /** @param {Kept} question */
  #take({ table, rack, opening }) {
    this.table.show(structuredClone(table));
    this.rack.show(structuredClone(rack));
    this.opening = opening;
  }

  /** Start again, with nothing left of the last question. */
  clear() {
    this.#take(BLANK);
    this.#rackChanged();
  }

  changed() {
    this.#kept?.set({ table: this.table.rows, rack: this.rack.rows, opening: this.opening });
    this.onChange();
  }

  #rackChanged() {
    this.offer = "";
    this.changed();
  }

  /** @param {Rows} rows */
  #tableCorrected(rows) {
    // A camera that is watching must hear of it, or its next frame would put the tile back.
    if (this.#kept && now()?.watched)
      reporting(this.problem, command)("table", { table: notation(rows), unsure: unsureIn(rows) });
    this.changed();
  }

  /**
   * @param {import("../../lib/round.js").Screen} round
   * @param {import("../../lib/round.js").Screen | null} before
   */
  #followCamera(round, before) {
    /** @param {typeof before} at */
    const filmed = (at) => at?.watched && JSON.stringify([at.seen_table, at.unsure]);
    if (!filmed(round) || filmed(round) === filmed(before)) return;
    this.table.show(rowsOf(round.seen_table, round.unsure));
    this.changed();
  }

  /**
   * @param {Board} board
   * @param {Blob} file
   */
  async read(board, file) {
    board.felt.ariaBusy = "true";
    try {
      const photo = await sendPhoto("/page/quick/photo", file, this.query);
      if (board === this.rack) {
        this.rack.show(rackIn(photo.scan), photo);
        return this.#rackChanged();
      }
      const rows = tableIn(photo.scan);
      doubted(counted(rows), photo.scan.unsure);
      this.table.show(rows, photo);
      offerInks(this.table, photo.scan.colours, this.problem);
      const racked = rackIn(photo.scan, (piece) => piece.place === "rack" && !piece.rack);
      if (!racked.length) return this.changed();
      this.rack.show(racked, photo);
      return this.#rackChanged();
    } finally {
      board.felt.ariaBusy = "false";
    }
  }

  /** @param {Board} board */
  usePhoto = (board) =>
    reporting(this.problem, (/** @type {Blob} */ file) => this.read(board, file));

  /**
   * Draw a board in its card, with the ways to fill it.
   * @param {HTMLElement} card
   * @param {string} title
   * @param {Board} board
   */
  mount(card, title, board) {
    const camera = make("span.buttons");
    if (facts.laptop && this.#kept && board === this.table) mountCamera(camera, this.problem);
    const tools = [
      photoButton(say("Photo"), this.usePhoto(board)),
      camera,
      pictureButton("add", say("Add tiles"), () => board.add(), "bare"),
      pictureButton("type", say("Type"), () => board.type(), "bare"),
    ];
    const heading = [make("h2", {}, title), make("div.buttons.sources", {}, tools)];
    const { questions, felt, tips } = board;
    fill(card, make("div.heading", {}, heading), questions, felt, tips, board.folded());
    acceptDrops(card, this.usePhoto(board));
  }
}
