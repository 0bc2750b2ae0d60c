// A table or a rack: where its tiles come from, its picture, and its editable rows.
import { ask, button, facts, fill, make, newestOnly, reporting, say, tell } from "./core.js";
import { editTile, gatherTiles, question, typeTiles } from "./editing.js";
import { acceptDrops, apart, crop, drawn, drawReadings, photoButton, sendPhoto } from "./pictures.js";
import { notatedRows, Position, scannedRows, withoutPicture } from "./position.js";
import { notation, tile, tileName } from "./tiles.js";

const sameDoubts = (row, other) => row.every((piece, i) => !piece.unsure === !other[i].unsure);

/** Fires "change" when its tiles change, and "scan" with each photo's whole reading. */
export class Board extends EventTarget {
  position = new Position();
  given = false; // an empty table that was given differs from none
  concealed = false;
  other = null; // the board that a tile can be moved to
  #canvas = null;
  #size = null;
  #video = null;
  #marks = new Map();
  #ringed = [];
  #masked = [];
  #pointing = null;
  #editing = false;
  #advice = [];
  #photos = 0;
  #askRows = newestOnly();

  constructor(element, title, { isRack = false, buttons = [], heading = "h2" } = {}) {
    super();
    Object.assign(this, { element, isRack });
    this.problem = make("p.problem", { role: "alert", hidden: true });
    this.tips = make("div.stack", { role: "status" });
    this.overlay = make("svg", { "aria-hidden": "true" });
    this.picture = make("div.picture");
    this.tiles = make("div.stack");
    this.usePhoto = reporting(this.problem, (file) => this.#read(file));
    this.photo = photoButton(say("Photo"), this.usePhoto, "primary");
    const type = button(say("Type"), async () => {
      const rows = await this.#undisturbed(() => typeTiles(this.concealed ? "" : String(this.position)));
      if (rows) this.#video ? this.#correctTo(rows) : this.show(rows);
    });
    const header = make(
      "div.heading",
      {},
      make(heading, {}, title),
      make("div.buttons.sources", {}, this.photo, buttons, type),
    );
    fill(element, header, this.problem, this.picture, this.tips, this.tiles);
    acceptDrops(element, this.usePhoto);
    this.render();
  }

  /** While someone is correcting it, new frames must wait. */
  get busy() {
    return this.#editing || Boolean(this.#pointing);
  }

  async #undisturbed(action) {
    this.#editing = true;
    try {
      return await action();
    } finally {
      this.#editing = false;
    }
  }

  async #read(file) {
    const mine = ++this.#photos;
    this.element.setAttribute("aria-busy", "true");
    try {
      const [scan, canvas] = await sendPhoto("scan", file);
      if (mine === this.#photos) this.usePhotoScan(scan, canvas);
    } finally {
      this.element.removeAttribute("aria-busy");
    }
  }

  /** Take a picture that was made for this board. */
  usePhotoScan(scan, canvas) {
    this.dispatchEvent(new CustomEvent("scan", { detail: { scan, canvas } }));
    this.useScan(scan, canvas);
  }

  #rowsOf(scan, wanted) {
    const rows = scannedRows(
      scan,
      wanted || ((seen) => (this.isRack ? seen.in_rack_photo : seen.place !== "rack")),
    );
    if (!this.isRack || !rows.length) return rows;
    return [rows.flat().map((piece) => ({ ...piece, place: "rack" }))];
  }

  useScan(scan, canvas, wanted = null, source = "user") {
    const rows = this.#rowsOf(scan, wanted);
    const warning = !wanted && this.#warningAbout(scan, rows);
    this.show(rows, {
      canvas,
      size: scan.size,
      advice: warning ? [...scan.advice, { message: warning }] : scan.advice,
      colours: scan.colours,
      source,
    });
  }

  #warningAbout(scan, rows) {
    if (!this.isRack) return !rows.length && say("This photo shows only a rack, so the table is empty.");
    const count = scan.tiles.length - rows.flat().length;
    if (count) return say("Tiles beyond the rack, left out: {count}", { count });
    const laidOut = scan.sets.filter((set) => set.length > 2 && scan.tiles[set[0]].place === "table");
    return laidOut.length > 3 && say("This looks like the table, not a rack.");
  }

  /** Take a steady frame of a video. Corrections stay. */
  useFrame(scan, canvas, changed, wanted = null) {
    const rows = this.#rowsOf(scan, wanted);
    const drifted = this.position.rows
      .flat()
      .some((old) => old.corners && !rows.flat().some((seen) => apart(old, seen) < 0.25));
    if (!changed && !drifted && this.given) return;
    const [before, first] = [String(this.position), !this.given];
    this.#usePicture(canvas, scan.size);
    this.position.reread(rows);
    if (first || before !== String(this.position)) this.#changed("camera");
    else this.#clearMarks().render();
  }

  show(rows, { canvas = null, size = null, advice = [], colours = null, source = "user" } = {}) {
    if (this.isRack && rows.length) rows = [rows.flat()];
    // A hidden rack may be the last player's, so the next one must not undo their way to it.
    const undoable = source === "turn" || (source === "user" && !this.concealed);
    this.position.replace(rows, { undoable });
    this.#usePicture(canvas, size);
    this.advise(advice, colours);
    this.#changed(source, true);
  }

  #usePicture(canvas, size) {
    // A copy, since one photo can show both a table and a rack.
    [this.#canvas, this.#size, this.given] = [
      canvas && drawn(canvas, canvas.width, canvas.height),
      size,
      true,
    ];
  }

  showTyped(text, source) {
    this.show(notatedRows(text), { source });
  }

  /** For other devices, which must doubt the same tiles. */
  toShare() {
    return { table: this.given ? String(this.position) : null, doubts: this.doubts("table") };
  }

  useShared({ table, doubts }) {
    const mine = this.toShare();
    if (table === mine.table && doubts.length === mine.doubts.length) return;
    if (table === null) return this.clear("shared");
    const rows = notatedRows(table);
    for (const { row, index, others } of doubts)
      Object.assign(rows[row]?.[index] ?? {}, { unsure: true, others });
    if (this.#video) this.#correctTo(rows);
    else this.show(rows, { source: "shared" });
  }

  /** Become a copy of another board, with its doubts but not its picture. */
  copy(board, source = "page") {
    this.show(withoutPicture(board.position.sets), { source });
  }

  clear(source = "page") {
    this.position.replace([], { undoable: false });
    [this.#canvas, this.given] = [null, false];
    this.advise([]);
    this.#changed(source, true);
  }

  setVideo(video) {
    this.#video = video;
    if (video) this.position.replace([], { undoable: false });
    if (video) this.given = false;
    this.render();
  }

  advise(advice, colours = null) {
    const messages = advice.map((tip) => tip.message);
    if (String(messages) === String(this.#advice)) return;
    this.#advice = messages;
    const adopt = reporting(this.problem, async () => {
      await ask("PUT", "rules", { rules: facts.rules.name, keep: true, settings: { colours } });
      location.reload();
    });
    fill(
      this.tips,
      messages.map((message) => make("p.warning", {}, message)),
      colours &&
        make(
          "div.buttons",
          {},
          make("a.button", { href: "/game" }, say("Choose the game")),
          button(say("Use these colours"), adopt),
        ),
    );
  }

  edit(change) {
    this.position.edit(change);
    this.given = true;
    this.#changed("user");
  }

  /** Correct a video's reading. Rows that it had right keep their places in the picture. */
  #correctTo(rows) {
    this.edit((now) => {
      const read = now.splice(0);
      const asRead = (row) =>
        read.findIndex((old) => notation([old]) === notation([row]) && sameDoubts(old, row));
      now.push(...rows.map((row) => read.splice(asRead(row) >>> 0, 1)[0] ?? row));
    });
  }

  add(codes) {
    const pieces = codes.map((code) => ({ tile: code }));
    this.edit((rows) => (this.isRack && rows.length ? rows[0].push(...pieces) : rows.push(pieces)));
  }

  #clearMarks() {
    [this.#marks, this.#ringed, this.#pointing] = [new Map(), [], null];
    return this;
  }

  /** `whole` tells a new position from an edit. */
  #changed(source, whole = false) {
    tell(this.problem, "");
    this.#clearMarks().render();
    this.dispatchEvent(new CustomEvent("change", { detail: { source, whole } }));
  }

  /** Resolves to whether every row is a set, or to null if the tiles changed meanwhile. */
  async allSets() {
    const answer = await this.#askRows("POST", "rows", { table: String(this.position) });
    return answer && answer.rows.every((row) => row.is_set);
  }

  /** Unsure tiles, as the referee wants them. */
  doubts(part) {
    return this.position.sets.flatMap((row, i) =>
      row.flatMap((piece, index) =>
        piece.unsure ? [{ in: part, tile: piece.tile, row: i, index, others: piece.others }] : [],
      ),
    );
  }

  mark(pieces, kind = "marked", ringed = []) {
    this.#marks = new Map(pieces.map((piece) => [piece, kind]));
    this.#ringed = ringed;
    this.render();
  }

  /** Black out tiles of another board that show in this one's picture. */
  mask(pieces) {
    this.#masked = pieces.filter((piece) => piece.corners);
    this.render();
  }

  conceal(concealed) {
    this.concealed = concealed;
    this.render();
  }

  /** Ask for a tap on another tile. */
  point(prompt, use, mayBeAlone = false) {
    this.#pointing = { prompt, use, mayBeAlone };
    this.render();
  }

  tap(piece) {
    const pointing = this.#pointing;
    if (!pointing) return this.#undisturbed(() => editTile(this, piece));
    this.#pointing = null;
    if (piece !== undefined) pointing.use(piece);
    this.render();
  }

  crop(piece) {
    return piece.corners && this.#canvas && crop(piece, this.#canvas, this.#size);
  }

  render() {
    const source = this.#video || (!this.concealed && this.#canvas);
    this.picture.hidden = !source;
    if (source && this.picture.firstChild !== source) fill(this.picture, source, this.overlay);
    const pieces = this.concealed ? [] : this.position.rows.flat();
    drawReadings(this.overlay, this.#size || [1, 1], pieces, this.#marks, this.#ringed, (piece) =>
      this.tap(piece),
    );
    this.overlay.append(
      ...this.#masked.map((piece) => make("polygon.mask", { points: piece.corners.join(" ") })),
    );
    this.photo[0].classList.toggle("primary", !this.given && !this.#video);
    const unsure = pieces.filter((piece) => piece.unsure);
    const loose = this.position.rows.length - this.position.sets.length;
    fill(
      this.tiles,
      unsure.slice(0, 4).map((piece) => question(this, piece)),
      this.#pointing &&
        make(
          "div.warning.buttons",
          { role: "status" },
          this.#pointing.prompt,
          this.#pointing.mayBeAlone && button(say("A row of its own"), () => this.tap(null)),
          button(say("Cancel"), () => this.tap(undefined), "quiet"),
        ),
      make(
        `div.felt.${this.isRack ? "wooden" : ""}`,
        {},
        this.concealed ? this.#backs() : [this.#rows(), this.#tools()],
      ),
      loose > 0 &&
        !this.concealed &&
        make("small", {}, say("Tiles in a dashed ring lie apart, and are not counted.")),
    );
  }

  #backs() {
    const backs = this.position.codes.map(() => make("span.tile.face-down"));
    return [
      make("span.row.tiny", {}, backs),
      button(say("Show"), () => this.dispatchEvent(new Event("reveal")), "quiet"),
    ];
  }

  #rows() {
    const counted = this.position.sets;
    return this.position.rows.map((row) =>
      make(
        `span.row.${counted.includes(row) ? "" : "loose"}.${this.#ringed.includes(row) ? "faulty" : ""}`,
        { role: "group" },
        row.map((piece) =>
          tile(
            piece.tile,
            piece.unsure ? "unsure" : this.#marks.get(piece) === "marked" ? "moved" : "",
            () => this.tap(piece),
            tileName(piece.tile) + (piece.unsure ? "?" : ""),
          ),
        ),
      ),
    );
  }

  #tools() {
    const add = async () => {
      const codes = await this.#undisturbed(gatherTiles);
      if (codes?.length) this.add(codes);
    };
    const undo = () => {
      this.position.undo();
      if (!this.#video && !this.position.rows.flat().some((piece) => piece.corners)) this.#canvas = null;
      this.#changed("user");
    };
    return make(
      "span.buttons",
      {},
      !this.position.rows.length &&
        make("span", {}, this.given ? say("No tiles.") : say("Drop a photo here.")),
      button(`+ ${say("Add tiles")}`, add, "quiet"),
      this.position.canUndo && button(say("Undo"), undo, "quiet"),
    );
  }
}
