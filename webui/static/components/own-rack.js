// This device's rack. It follows the round, and can be turned face down.
import { button, fill, make, reporting } from "../lib/dom.js";
import { sendPhoto } from "../lib/photos.js";
import { notation, rackIn, rowsOf, unsureIn } from "../lib/pieces.js";
import { command, follow, now } from "../lib/round.js";
import { facts, say } from "../lib/words.js";
import { Board } from "./board.js";
import { pictureButton } from "./icons.js";
import { acceptDrops, photoButton } from "./photo-button.js";
import { faceDown } from "./tiles.js";

/** @typedef {import("../lib/pieces.js").Rows} Rows */

export class OwnRack {
  board = new Board({ isRack: true, onChange: (rows) => this.#send(rows) });
  concealed = false;
  #waiting = 0;
  #backs = make("div.felt.wooden");
  #face = make(
    "div.stack",
    {},
    this.board.questions,
    this.board.felt,
    this.board.tips,
    this.board.folded(),
  );
  #eye = make("span");

  /**
   * @param {HTMLElement} element
   * @param {HTMLElement} problem
   * @param {() => void} onChange
   */
  constructor(element, problem, onChange) {
    this.problem = problem;
    this.onChange = onChange;
    const tools = [
      this.#eye,
      photoButton(say("Photo"), this.usePhoto),
      pictureButton("add", say("Add tiles"), () => this.board.add(), "bare"),
      pictureButton("type", say("Type"), () => this.type(), "bare"),
    ];
    fill(
      element,
      make("div.heading", {}, make("h2", {}, say("Rack")), make("div.buttons.sources", {}, tools)),
      this.#backs,
      this.#face,
    );
    acceptDrops(element, this.usePhoto);
    follow((round, before) => {
      // Others can see a laptop, so its rack is face up only while its player is using it.
      const owes = (/** @type {typeof before} */ at) =>
        Boolean(at?.mine?.to_add || at?.mine?.to_give);
      const finished = round.mine?.seat !== round.current && owes(before) && !owes(round);
      const leaves =
        !before || round.mine?.seat !== before.mine?.seat || round.turns > before.turns || finished;
      if (facts.laptop && leaves) this.concealed = true;
      if (!round.mine?.rack?.length) this.concealed = false;
      this.#draw();
    });
  }

  /** @param {boolean} concealed */
  conceal(concealed) {
    this.concealed = concealed;
    this.#draw();
    this.onChange();
  }

  type() {
    return this.board.type(this.concealed ? "" : undefined);
  }

  /** @param {Blob | Promise<Blob | undefined> | null} picture */
  usePhoto = (picture) =>
    this.#busy(async () => {
      const file = await picture;
      if (!file) return;
      const photo = await sendPhoto("/api/scan", file);
      await this.take(rackIn(photo.scan), photo);
    });

  /**
   * @param {Rows} rows
   * @param {import("../lib/photos.js").Photo} photo
   */
  take(rows, photo) {
    this.board.show(rows, photo);
    const beyond = photo.scan.tiles.length - rows.flat().length;
    const laidOut =
      !photo.scan.looks_like_rack && photo.scan.sets.filter((set) => set.length > 2).length > 3;
    const note = beyond
      ? say("Tiles beyond the rack, left out: {count}", { count: beyond })
      : laidOut && say("This looks like the table, not a rack.");
    if (note) this.board.tips.append(make("p.warning", {}, note));
    this.concealed = false;
    return this.#put(rows);
  }

  /**
   * Name a tile that was drawn, or one that went back.
   * @param {{drew?: string, gave?: string, took_discard?: boolean}} change
   */
  async name(change) {
    await command("tile", { held: now().mine?.rack?.length, ...change });
  }

  /** @param {Rows} rows */
  #send(rows) {
    this.concealed = false;
    return this.#busy(() => this.#put(rows));
  }

  /** @param {Rows} rows */
  async #put(rows) {
    await command("rack", { rack: notation(rows) || null, unsure: unsureIn(rows) });
  }

  /** @param {() => Promise<unknown>} work */
  async #busy(work) {
    this.#face.ariaBusy = String(++this.#waiting > 0);
    await reporting(this.problem, work)();
    this.#face.ariaBusy = String(--this.#waiting > 0);
    this.#draw();
    this.onChange();
  }

  #draw() {
    const { mine } = now();
    const codes = mine?.rack ?? [];
    if (!this.#waiting) this.#sortLike(rowsOf(codes.join(" "), mine?.unsure));
    this.#face.hidden = this.concealed;
    this.#backs.hidden = !this.concealed;
    const show = button(say("Show"), () => this.conceal(false), "quiet");
    fill(this.#backs, this.concealed && [faceDown(codes.length), show]);
    fill(
      this.#eye,
      codes.length > 0 &&
        !this.concealed &&
        pictureButton("hide", say("Hide"), () => this.conceal(true), "bare"),
    );
  }

  /**
   * Take the server's order, keeping each tile's place in this device's photo while they all match.
   * @param {Rows} rows
   */
  #sortLike(rows) {
    const { board } = this;
    const left = board.rows.flat();
    const sorted = rows.flat().flatMap(({ tile, unsure }) => {
      const index = left.findIndex((piece) => piece.tile === tile && !piece.unsure === !unsure);
      return index < 0 ? [] : left.splice(index, 1);
    });
    if (left.length || sorted.length < rows.flat().length) return board.show(rows);
    if (String(board) === notation(rows)) return;
    board.rows = [sorted];
    board.render();
  }
}
