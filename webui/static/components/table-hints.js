// A hint on the shared screen. The rack is read, used and forgotten, and never drawn.
import { button, fill, make, reporting } from "../lib/dom.js";
import { sendPhoto } from "../lib/photos.js";
import { notation, rackIn } from "../lib/pieces.js";
import { say } from "../lib/words.js";
import { isFilming, rackPhoto } from "./camera.js";
import { typeTiles } from "./editing.js";
import { pictureButton } from "./icons.js";
import { hintLadder } from "./ladder.js";
import { glowingSets } from "./marks.js";
import { photoButton } from "./photo-button.js";

export class TableHints {
  element = make("div.stack", { id: "hints" });
  /** @type {import("./board.js").Marks | null} */
  marks = null;
  #closings = 0; // an answer that comes after one is for an earlier turn

  /**
   * @param {import("./board.js").Board} table
   * @param {HTMLElement} problem
   * @param {object} owner
   * @param {() => void} owner.onChange
   * @param {(rack?: string) => Promise<any>} owner.ask gives the hints
   * @param {() => boolean} [owner.hasRack] whether the server has the rack already
   */
  constructor(table, problem, { onChange, ask, hasRack = () => false }) {
    this.ask = ask;
    this.hasRack = hasRack;
    this.table = table;
    this.problem = problem;
    this.onChange = onChange;
  }

  get isOpen() {
    return this.element.childElementCount > 0;
  }

  close() {
    this.#closings++;
    this.marks = null;
    fill(this.element);
    this.onChange();
  }

  toggle() {
    if (this.isOpen) return this.close();
    if (this.hasRack()) return reporting(this.problem, () => this.#hint(this.#closings))();
    const usePhoto = reporting(
      this.problem,
      async (/** @type {Blob | Promise<Blob | undefined> | null} */ picture) => {
        const [asked, file] = [this.#closings, await picture];
        if (!file) return;
        const rack = rackIn((await sendPhoto("/api/scan", file)).scan);
        await this.#hint(
          asked,
          notation(rack),
          rack.flat().some((piece) => piece.unsure),
        );
      },
    );
    const type = reporting(this.problem, async () => {
      const [asked, rack] = [this.#closings, await typeTiles("")];
      if (rack) await this.#hint(asked, notation(rack));
    });
    fill(
      this.element,
      make("p.note", {}, say("Show me the rack. It will stay hidden.")),
      make(
        "div.buttons",
        {},
        photoButton(say("Photo of the rack"), usePhoto, "primary"),
        isFilming() && pictureButton("camera", say("Scan my rack"), () => usePhoto(rackPhoto())),
        button(say("Type"), type, "quiet"),
      ),
    );
    return this.onChange();
  }

  /**
   * @param {number} asked how many closings there had been
   * @param {string} [rack]
   */
  async #hint(asked, rack, unsure = false) {
    const answer = await this.ask(rack);
    if (asked !== this.#closings) return;
    /** @param {import("./ladder.js").Hint} hint */
    const light = (hint) => {
      this.marks = glowingSets(hint.rows, answer.from, String(this.table));
      this.onChange();
    };
    fill(
      this.element,
      unsure && make("p.warning", {}, say("Some tiles were unclear, so this may be wrong.")),
      hintLadder(answer.ladder, light, { withTiles: true }),
    );
    this.onChange();
  }
}
