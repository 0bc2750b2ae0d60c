// Draw a tally that the server has worked out, and pass on what the players add to it.
import { button, fill, make, problemLine, refill, reporting, tell } from "../../lib/dom.js";
import { sendPhoto } from "../../lib/photos.js";
import { say } from "../../lib/words.js";
import { photoButton } from "../photo-button.js";
import { tileRow } from "../tiles.js";
import { choices } from "./choices.js";
import { Leftover } from "./leftover.js";
import { pickMelds } from "./melds.js";

/** @typedef {import("./leftover.js").Rack} Rack */
/** @typedef {import("../../lib/pieces.js").Piece} Piece */
/** @typedef {{melded?: number | null, one_go?: boolean, laid?: number | null}} Plays */
/**
 * @typedef {object} Tally
 * @property {string[]} players
 * @property {boolean} gin
 * @property {number | null} out
 * @property {number[]} winners
 * @property {string | null} winner the sentence that announces them
 * @property {string} ending
 * @property {((Rack & import("./leftover.js").Judged) | null)[]} racks null where none counts
 * @property {number | null} melded
 * @property {boolean} one_go
 * @property {number | null} laid
 * @property {boolean} counts_melds
 * @property {boolean} counts_laid
 * @property {string | null} waiting
 * @property {string | null} problem
 * @property {object | null} entry
 * @property {number[] | null} scores
 * @property {string[]} working
 * @property {string[]} notes
 * @property {string} [rules_used] in a tally that is not a round's own
 */
/**
 * @typedef {object} Keeper where the tally is held
 * @property {(seat: number, rack: Rack, was?: string | null) => Promise<unknown>} rack
 * @property {(plays: Plays) => Promise<unknown>} plays
 * @property {string} [table]
 * @property {number} [first] the seat to ask for first
 * @property {Record<string, string | number>} [query] names a stored game
 */

/** @param {number} points */
const signed = (points) => (points > 0 ? `+${points}` : String(points).replace("-", "−"));

export class Sheet {
  #problem = problemLine();
  #refusal = problemLine();
  #plays = make("div.stack.plays");
  #owners = make("div.stack");
  #working = make("details.working", {}, make("summary", {}, say("How it adds up")), make("div"));
  #notes = make("small");
  #tally;

  /**
   * @param {Tally} tally
   * @param {Keeper} keeper
   */
  constructor(tally, keeper) {
    this.#tally = tally;
    this.keeper = keeper;
    this.query = keeper.query ?? {};
    this.lines = tally.players.map((name, seat) => {
      const leftover = new Leftover(name, {
        give: (rack, was) => keeper.rack(seat, rack, was),
        mayBeEmpty: tally.gin,
        query: this.query,
      });
      const points = make("strong.points");
      const heading = make("div.heading", {}, make("h3", {}, name), points);
      return { leftover, points, element: make("li.stack", {}, heading, leftover.element) };
    });
    const first = tally.racks[keeper.first ?? -1] ? keeper.first : tally.out;
    const seats = [...this.lines.keys()].sort((a, b) => Number(b === first) - Number(a === first));
    this.together = photoButton(say("All racks in one photo"), this.#shareOut, "quiet");
    this.list = make(
      "ul.seats-left",
      {},
      seats.map((seat) => this.lines[seat]?.element),
    );
    this.element = make(
      "div.stack.sheet",
      {},
      this.list,
      this.together,
      this.#owners,
      this.#problem,
      this.#refusal,
      this.#notes,
      this.#working,
    );
    this.show(tally);
  }

  /** @param {Tally} tally */
  show(tally) {
    this.#tally = tally;
    for (const [seat, { leftover, points, element }] of this.lines.entries()) {
      const [rack, scored] = [tally.racks[seat], tally.scores?.[seat]];
      leftover.element.hidden = !rack;
      if (rack) leftover.show(rack);
      tell(points, scored !== undefined && signed(scored));
      points.classList.toggle("gain", (scored ?? 0) > 0);
      if (seat === tally.out && this.#plays.parentElement !== element)
        element.insertBefore(this.#plays, leftover.element);
    }
    this.#showPlays(tally);
    this.together.hidden = tally.racks.filter((rack) => rack && !rack.is_in).length < 2;
    if (tally.scores) fill(this.#owners);
    tell(this.#refusal, tally.problem);
    tell(this.#notes, tally.notes.join(" "));
    this.#working.hidden = !tally.working.length;
    refill(/** @type {Element} */ (this.#working.lastElementChild), tally.working, () =>
      tally.working.map((line) => make("p", {}, line)),
    );
  }

  #declare = reporting(this.#problem, (/** @type {Plays} */ plays) => this.keeper.plays(plays));

  #melded = /** @type {HTMLInputElement} */ (
    make("input", {
      type: "number",
      inputmode: "numeric",
      min: 0,
      onchange: reporting(this.#problem, () => {
        if (!this.#melded.checkValidity())
          throw new Error(say("Points are whole numbers; correct them."));
        return this.keeper.plays({
          melded: this.#melded.value ? this.#melded.valueAsNumber : null,
        });
      }),
    })
  );

  #oneGo = /** @type {HTMLInputElement} */ (
    make("input", {
      type: "checkbox",
      onchange: () => this.#declare({ one_go: this.#oneGo.checked }),
    })
  );

  /** @param {Tally} tally */
  #showPlays({ counts_melds, counts_laid, melded, one_go, laid }) {
    if (document.activeElement !== this.#melded) this.#melded.value = String(melded ?? "");
    this.#oneGo.checked = one_go;
    const tapSets = async () => {
      const points = await pickMelds(this.keeper.table ?? "", this.query);
      if (points !== undefined) this.#declare({ melded: points });
    };
    refill(this.#plays, [counts_melds, counts_laid, laid], () => [
      counts_melds &&
        make(
          "div.buttons",
          {},
          make("label.melded", {}, say("Melded points"), this.#melded),
          button(say("Tap the sets"), tapSets, "quiet"),
          make("label.switch", {}, this.#oneGo, say("All in one go")),
        ),
      counts_laid &&
        choices(
          say("How many tiles did they lay?"),
          [8, 9, 10, 11].map((count) => [count, count]),
          laid,
          (count) => this.#declare({ laid: count }),
        ),
    ]);
  }

  #shareOut = reporting(this.#problem, async (/** @type {File} */ file) => {
    /** @type {import("../../lib/photos.js").Photo} */
    const photo = await sendPhoto("/api/scan", file, { ...this.query, every_rack: 1 });
    const { tiles, sets } = photo.scan;
    /** @type {Map<string, Piece[]>} */
    const groups = new Map();
    for (const [number, set] of sets.entries()) {
      const row = set.flatMap((i) => tiles[i] ?? []);
      const key = String(row[0]?.rack ?? `row ${number}`);
      groups.set(key, [...(groups.get(key) ?? []), ...row]);
    }
    /** @type {Map<Piece[], number>} */
    const owners = new Map();
    /** @param {number | undefined} seat */
    const hand = (seat) => {
      const theirs = [...owners].flatMap(([group, owner]) => (owner === seat ? group : []));
      return this.lines[seat ?? -1]?.leftover.usePhoto(photo, (piece) => theirs.includes(piece));
    };
    /** @type {[number, string][]} */
    const answers = [...this.#tally.players.entries()].filter(([seat]) => this.#tally.racks[seat]);
    /** @param {Piece[]} group */
    const ask = (group) =>
      make(
        "div.stack.unclaimed",
        {},
        tileRow(group.map((piece) => piece.tile)),
        choices(
          say("Whose are these?"),
          [...answers, [-1, say("Nobody")]],
          owners.get(group),
          (seat) => {
            const former = owners.get(group);
            owners.set(group, seat);
            fill(this.#owners, [...groups.values()].map(ask));
            for (const each of new Set([former, seat])) hand(each);
          },
        ),
      );
    fill(this.#owners, [...groups.values()].map(ask));
  });
}
