// The table that every screen shares: drawn from the round, and changed by photos and corrections.
import { dialog } from "../lib/dialogs.js";
import { button, make, reporting } from "../lib/dom.js";
import { sendPhoto } from "../lib/photos.js";
import { counted, doubted, notation, rowsOf, tableIn, unsureIn } from "../lib/pieces.js";
import { command, follow, now, receive } from "../lib/round.js";
import { say } from "../lib/words.js";
import { Board } from "./board.js";
import { offerInks } from "./other-inks.js";
import { withoutRacks } from "./picture.js";
import { offerRepair } from "./repairs.js";

/** @typedef {import("../lib/round.js").Screen} Screen */
/** @typedef {import("../lib/photos.js").Photo} Photo */
/** @typedef {import("../lib/pieces.js").Rows} Rows */

/**
 * A wrong move stays in view, with its faults, until the table is shown again.
 * @param {Screen} round
 */
const showsMistake = ({ notice, seen }) => notice?.kind === "illegal" && notice.closed && !seen;

/** @param {Rows} rows */
const asSent = (rows) => ({ table: notation(rows), unsure: unsureIn(rows) });

export class SharedTable {
  board = new Board({ onChange: (rows, typed) => this.#correct(rows, typed) });
  /** Resolves once this device's photo or correction is dealt with: to false if it was not used. */
  sending = Promise.resolve(true);
  onDraw = () => {};
  #waiting = 0;

  /**
   * @param {HTMLElement} problem
   * @param {object} options
   * @param {(photo: Photo) => unknown} [options.onRack] for a photo that turns out to be of one
   */
  constructor(problem, { onRack } = {}) {
    this.problem = problem;
    this.onRack = onRack;
    follow(() => this.#draw());
  }

  #draw() {
    if (this.#waiting) return;
    const round = now();
    const mistake = showsMistake(round) ? round.notice?.table : null;
    const rows = mistake ? rowsOf(mistake) : rowsOf(round.seen_table, round.unsure);
    /** @param {Rows} some */
    const doubts = (some) => String(unsureIn(some).map(({ row, index }) => [row, index]));
    // This device's photo stays for as long as the table is the one in it.
    const same =
      notation(rows) === String(this.board) &&
      (mistake || doubts(rows) === doubts(this.board.sets));
    if (!same) this.board.show(rows);
  }

  /** @param {() => Promise<boolean>} send */
  #sent(send) {
    this.#waiting++;
    this.board.felt.ariaBusy = "true";
    this.sending = this.sending.then(async () => {
      let used = false;
      await reporting(this.problem, async () => (used = await send()))();
      this.board.felt.ariaBusy = String(--this.#waiting > 0);
      if (!this.#waiting) this.sending = Promise.resolve(true);
      this.#draw();
      this.onDraw();
      return used;
    });
    return this.sending;
  }

  /**
   * @param {Rows} rows
   * @param {boolean} typed
   */
  #correct(rows, typed) {
    return this.#sent(async () => {
      await command("table", { ...asSent(rows), how: typed ? "typed" : "mended" });
      return true;
    });
  }

  /** @param {Blob} file */
  usePhoto = (file) =>
    this.#sent(async () => {
      const query = { revision: now().revision };
      const photo = await sendPhoto("/page/table/photo", file, query);
      const rows = tableIn(photo.scan);
      doubted(counted(rows), photo.scan.unsure);
      receive(photo.scan.screen);
      const use = photo.scan.query ? await this.#query(photo.scan.query, rows) : "shared";
      if (use === "rack") await this.onRack?.(photo);
      if (use === "rack" || !use) return false;
      this.board.show(rows, withoutRacks(photo));
      offerInks(this.board, photo.scan.colours, this.problem);
      const table = asSent(counted(rows));
      if (use === "table") await command("table", { ...table, how: "photo" });
      if (use === "afresh")
        await offerRepair({ do: "take-up", revision: now().revision, ...table });
      return true;
    });

  /**
   * @param {string} query
   * @param {Rows} rows
   * @returns {Promise<"rack" | "table" | "afresh" | undefined>}
   */
  #query(query, rows) {
    return dialog(query, (close) =>
      make(
        "div.buttons",
        {},
        this.onRack && button(say("It is my rack"), () => close("rack"), "primary"),
        rows.length > 0 && button(say("It is the table"), () => close("table")),
        rows.length > 0 && button(say("Go on from this table"), () => close("afresh")),
      ),
    );
  }
}
