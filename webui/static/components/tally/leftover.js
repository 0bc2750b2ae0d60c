// One player's line of a tally: their leftover rack, and the ways to give or correct it.
import { dialog } from "../../lib/dialogs.js";
import { button, make, problemLine, refill, reporting, tell } from "../../lib/dom.js";
import { sendPhoto } from "../../lib/photos.js";
import { rackIn, rowsOf } from "../../lib/pieces.js";
import { say } from "../../lib/words.js";
import { Board } from "../board.js";
import { gatherTiles, typeTiles } from "../editing.js";
import { pictureButton } from "../icons.js";
import { acceptDrops, photoButton } from "../photo-button.js";
import { pickTile } from "../tiles.js";

/** @typedef {import("../../lib/pieces.js").Piece} Piece */
/** @typedef {import("../../lib/photos.js").Photo} Photo */
/**
 * @typedef {object} Rack
 * @property {string | null} [tiles]
 * @property {number | null} [total]
 * @property {boolean} [agreed] a person has confirmed the number of tiles
 * @property {{tile: string, others: (string | null)[]}[]} [unsure]
 */
/**
 * @typedef {object} Judged what the server makes of a rack
 * @property {number | null} expected
 * @property {boolean} is_in
 * @property {string | null} query
 * @property {string | null} summary
 */

const UNREADABLE = "?";

/** @param {Rack} rack */
const gist = ({ tiles, unsure = [] }) =>
  JSON.stringify([tiles?.split(" ").sort(), unsure.map(({ tile }) => tile).sort()]);

/**
 * The things that could not be read, and that lie nearer to these tiles than to any others.
 * @param {import("../../lib/pieces.js").Scan} scan
 * @param {(piece: Piece) => unknown} wanted
 * @returns {Piece[]}
 */
function unreadableAmong(scan, wanted) {
  /** @param {{corners?: import("../../lib/pieces.js").Point[]}} piece */
  const at = (piece) => piece.corners?.[0] ?? [0, 0];
  return scan.unreadable
    .filter((thing) => {
      /** @param {Piece} piece */
      const away = (piece) => Math.hypot(at(piece)[0] - at(thing)[0], at(piece)[1] - at(thing)[1]);
      return wanted(scan.tiles.reduce((near, piece) => (away(piece) < away(near) ? piece : near)));
    })
    .map(({ corners }) => ({ tile: UNREADABLE, corners }));
}

/**
 * @param {number | null | undefined} total
 * @param {string} name
 * @returns {Promise<number | undefined>}
 */
function askTotal(total, name) {
  return dialog(say("What is {name}'s rack worth?", { name }), (close) => {
    const limits = { type: "number", inputmode: "numeric", min: 0, max: 5000, required: true };
    const input = /** @type {HTMLInputElement} */ (
      make("input", { ...limits, value: total, autofocus: true })
    );
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      close(input.valueAsNumber);
    };
    return make(
      "form.stack",
      { onsubmit },
      make("label.field", {}, say("Total"), input),
      make("button.primary", {}, say("Use this total")),
    );
  });
}

export class Leftover {
  #problem = problemLine();
  #summary = make("small");
  #asking = make("div.stack");
  #ways = make("div.buttons.ways");
  /** @type {Rack & Partial<Judged>} as the server has it */
  #rack = {};
  /** @type {Piece[]} */
  #unreadable = [];
  /** @type {string | null | undefined} */
  #lastTiles;
  #sending = 0;
  #changing = false;

  /**
   * @param {string} name
   * @param {object} options
   * @param {(rack: Rack, was?: string | null) => Promise<unknown>} options.give
   * @param {boolean} options.mayBeEmpty
   * @param {Record<string, string | number>} options.query
   */
  constructor(name, { give, mayBeEmpty, query }) {
    this.name = name;
    this.give = give;
    this.mayBeEmpty = mayBeEmpty;
    this.query = query;
    this.board = new Board({ isRack: true, query, onChange: () => this.#corrected() });
    const { picture, tips, felt, questions } = this.board;
    this.element = make(
      "div.stack.leftover",
      {},
      felt,
      questions,
      this.#asking,
      this.#problem,
      make("div.heading", {}, this.#summary, this.#ways),
      tips,
      picture,
    );
    acceptDrops(this.element, this.#photograph);
  }

  /** @param {Rack & Judged} rack */
  show(rack) {
    if (rack.is_in && !this.#rack.is_in) this.#changing = false;
    this.#rack = rack;
    if (!this.#sending) this.#render();
  }

  /** The rack on this device's board. */
  get #held() {
    const pieces = this.board.rows.flat();
    const doubted = [...pieces.filter((piece) => piece.unsure), ...this.#unreadable];
    /** @type {Rack["unsure"]} */
    const unsure = doubted.map(({ tile, others = [] }) => ({ tile, others }));
    return { tiles: String(this.board), unsure };
  }

  #render() {
    const rack = this.#rack;
    const hasTiles = typeof rack.tiles === "string";
    if (gist(rack) !== gist(this.#held)) this.#takeFrom(rack);
    this.#lastTiles = rack.tiles;
    this.board.felt.hidden = !rack.tiles;
    this.board.picture.hidden = Boolean(rack.is_in) || !this.board.photo;
    this.board.tips.hidden = Boolean(rack.is_in);
    tell(this.#summary, rack.summary);
    refill(this.#asking, [rack.query, this.#unreadable], () => [
      this.#unreadable.slice(0, 1).map((thing) => this.#askAbout(thing)),
      rack.query && this.#askCount(rack.query),
    ]);
    const folded = rack.is_in && !this.#changing;
    refill(this.#ways, [folded, hasTiles, rack.is_in], () =>
      folded ? this.#changeButton() : this.#waysToGive(hasTiles || Boolean(rack.is_in)),
    );
  }

  /** @param {Rack} rack */
  #takeFrom({ tiles, unsure = [] }) {
    const rows = rowsOf(tiles ?? "");
    for (const { tile: code, others } of unsure) {
      const piece = rows[0]?.find((one) => one.tile === code && !one.unsure);
      Object.assign(piece ?? {}, { unsure: true, others });
    }
    this.#unreadable = unsure.filter(({ tile }) => tile === UNREADABLE);
    this.board.show(rows);
  }

  /** @param {Piece} thing */
  #askAbout(thing) {
    /** @param {string} [code] */
    const settle = (code) => {
      this.#unreadable.shift();
      this.board.edit((rows) => code && rows.push([{ tile: code }]));
    };
    const choose = async () => {
      const code = await pickTile(say("Which tile is this?"));
      if (code) settle(code);
    };
    return make(
      "div.warning.question",
      {},
      this.board.crop(thing),
      make("strong", {}, say("There is a tile that I cannot read.")),
      button(say("Choose it"), choose),
      button(say("Not a tile"), () => settle(), "quiet"),
    );
  }

  /** @param {string} query */
  #askCount(query) {
    const agree = () => this.#send({ ...this.#held, agreed: true }, this.#lastTiles);
    const { expected } = this.#rack;
    const unknown = expected === null;
    return make(
      "div.warning.question",
      { role: "status" },
      make("strong", {}, query),
      button(unknown ? say("Yes") : say("Count it as it is"), agree, unknown ? "primary" : ""),
      this.board.rows.flat().length < (expected ?? Infinity) &&
        button(say("Add a tile"), () => this.#addOne()),
    );
  }

  async #addOne() {
    const code = await pickTile(say("Add a tile"));
    if (code) this.board.edit((rows) => rows.push([{ tile: code }]));
  }

  #changeButton() {
    const unfold = () => {
      this.#changing = true;
      this.#render();
    };
    const label = say("Change {name}'s rack", { name: this.name });
    return button(say("Change"), unfold, "quiet", { "aria-label": label });
  }

  /** @param {boolean} again */
  #waysToGive(again) {
    /** @param {string[] | undefined} codes */
    const useTiles = (codes) =>
      codes && this.#send({ tiles: codes.join(" "), agreed: this.#rack.expected === null });
    const gather = async () => {
      const codes = await gatherTiles();
      if (codes?.length) useTiles(codes);
    };
    const type = async () => {
      const rows = await typeTiles(this.#rack.tiles ?? "", this.query);
      useTiles(rows?.flat().map((piece) => piece.tile));
    };
    const total = async () => {
      const value = await askTotal(this.#rack.total, this.name);
      if (value !== undefined) this.#send({ total: value });
    };
    return [
      photoButton(say("Photo"), this.#photograph, again ? "" : "primary"),
      button(say("Tiles"), gather),
      button(say("Total"), total),
      pictureButton("type", say("Type"), type, "bare"),
      this.mayBeEmpty && button(say("Nothing left"), () => this.#send({ tiles: "", agreed: true })),
    ];
  }

  #photograph = reporting(this.#problem, async (/** @type {File} */ file) => {
    this.element.ariaBusy = "true";
    try {
      const photo = await sendPhoto("/api/scan", file, this.query);
      await this.usePhoto(photo, (piece) => piece.in_rack_photo);
    } finally {
      this.element.ariaBusy = null;
    }
  });

  /**
   * @param {Photo} photo
   * @param {(piece: Piece) => unknown} wanted
   */
  usePhoto(photo, wanted) {
    this.board.show(rackIn(photo.scan, wanted), photo);
    this.#unreadable = unreadableAmong(photo.scan, wanted);
    return this.#send(this.#held);
  }

  /** A count that was agreed stays so, unless it now differs afresh from the round's. */
  #corrected() {
    const { agreed, expected } = this.#rack;
    const sameCount = this.board.rows.flat().length === this.#lastTiles?.split(" ").length;
    this.#send(
      { ...this.#held, agreed: agreed && (sameCount || expected === null) },
      this.#lastTiles,
    );
  }

  #send = reporting(
    this.#problem,
    async (/** @type {Rack} */ rack, /** @type {string | null | undefined} */ was = null) => {
      this.#sending += 1;
      this.#lastTiles = rack.tiles;
      try {
        await this.give(rack, was);
        this.#changing = false;
      } finally {
        this.#sending -= 1;
        if (!this.#sending) this.#render();
      }
    },
  );
}
