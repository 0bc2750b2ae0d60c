// Steps on a redrawn table, forwards and back.
import { button, fill, make, say } from "./core.js";
import { notation, tile } from "./tiles.js";

/** The same for two tables with the same rows, whatever their order and whichever tiles lie alone. */
function shape(rows) {
  const sorted = rows
    .filter((row) => row.length > 1)
    .map((row) =>
      row
        .map((piece) => piece.tile)
        .sort()
        .join(" "),
    );
  return sorted.sort().join("|");
}

export class Steps {
  element = make("div.stack");
  ticked = 0;
  #at = null; // the step on show, or null for the finished table

  /** `table` and `rack` are the boards on whose pictures the tiles to move are marked. */
  constructor(steps, table, rack = null) {
    Object.assign(this, { steps, table, rack, start: table.position.sets });
    this.#render();
  }

  get finished() {
    return this.ticked === this.steps.length;
  }

  /** Tick off the steps that a camera shows done. */
  see(rows) {
    const count = (some) => some.flat().length;
    const done = this.steps.findLastIndex(
      (step) => shape(step.rows) === shape(rows) && count(rows) >= count(step.rows),
    );
    if (done >= 0 || shape(rows) === shape(this.start)) this.ticked = done + 1;
    this.#at = this.finished ? null : this.ticked;
    this.#render();
  }

  #show(at) {
    this.#at = at;
    this.#render();
    this.element.querySelector(".moved")?.scrollIntoView({ block: "nearest" });
  }

  #mark() {
    const steps = this.#at === null ? this.steps : [this.steps[this.#at]];
    const [now, start] = [this.table.position.sets, this.start];
    const lying = ([row, index]) => {
      const was = notation([start[row]]);
      const same =
        notation(now.slice(row, row + 1)) === was ? now[row] : now.find((other) => notation([other]) === was);
      return same?.[index] || now.flat().find((piece) => piece.tile === start[row][index].tile);
    };
    this.table.mark(steps.flatMap((step) => step.origins).map(lying));
    const held = this.rack?.position.rows.flat() || [];
    const take = (code) => held.splice(held.findIndex((piece) => piece.tile === code) >>> 0, 1);
    this.rack?.mark(steps.flatMap((step) => (step.from === "rack" ? step.tiles.flatMap(take) : [])));
  }

  #render() {
    const [at, last] = [this.#at, this.steps.length - 1];
    const classes = (piece) =>
      `${piece.from_rack ? "from-rack" : ""}.${at !== null && piece.moved ? "moved" : ""}`;
    const rows = this.steps[at ?? last].rows.map((row) =>
      make(
        "span.row",
        { role: "group" },
        row.map((piece) => tile(piece.tile, classes(piece))),
      ),
    );
    const buttons = make(
      "div.buttons",
      {},
      button(`← ${say("Back")}`, () => this.#show(at ? at - 1 : null), "", { disabled: at === null }),
      button(
        at === null ? say("Step by step") : `${say("Next")} →`,
        () => this.#show(at === last ? null : (at ?? -1) + 1),
        "primary",
      ),
    );
    const caption = at !== null && make("p", {}, `${at + 1}. ${this.steps[at].text}`);
    fill(
      this.element,
      make(
        "div.stack",
        {},
        rows.length > 0 && make("div.felt.result", {}, rows),
        last > 0 && make("div.stack.step-bar", {}, caption, buttons),
      ),
      make(
        "ol.steps",
        {},
        this.steps.map((step, i) =>
          make(
            "li",
            {},
            button(step.text, () => this.#show(i === at ? null : i), i < this.ticked ? "ticked" : "", {
              "aria-current": i === at && "step",
            }),
          ),
        ),
      ),
    );
    this.#mark();
  }
}
