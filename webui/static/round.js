// The form that scores one round.
import { Board } from "./board.js";
import {
  ask,
  button,
  confirmed,
  facts,
  fill,
  kept,
  make,
  newestOnly,
  newKey,
  reporting,
  say,
} from "./core.js";
import { photoButton, sendPhoto } from "./pictures.js";
import { notatedRows, withoutPicture } from "./position.js";
import { notation, tileRow } from "./tiles.js";

const NOBODY = -1;

function requireValid(...inputs) {
  if (!inputs.every((input) => input.checkValidity()))
    throw new Error(say("Points are whole numbers; correct them."));
}

function choices(legend, options, current, choose) {
  const element = make("div.buttons");
  const show = (chosen) =>
    fill(
      element,
      options.map(([value, label]) =>
        button(
          label,
          () => {
            show(value);
            choose(value);
          },
          "",
          { "aria-pressed": String(value === chosen) },
        ),
      ),
    );
  return make("fieldset", {}, make("legend", {}, legend), show(current));
}

/** One player's leftover rack, which counts only once its number of tiles is confirmed. */
class Leftover {
  confirmed = false;

  constructor(name, rows, confirmed, changed) {
    const holder = make("div.stack");
    this.board = new Board(holder, name, { isRack: true, heading: "h3" });
    this.button = button("", () => this.#set(true, changed));
    this.element = make("div.stack.part.leftover", {}, holder, this.button);
    if (rows) this.board.show(rows, { source: "page" });
    this.board.addEventListener("change", () => this.#set(false, changed));
    this.#set(confirmed, () => {});
  }

  #set(confirmed, changed) {
    const count = this.board.position.codes.length;
    this.confirmed = confirmed;
    this.button.hidden = !count && !facts.rules.gin;
    this.button.className = confirmed || !count ? "" : "primary";
    this.button.disabled = confirmed;
    this.button.textContent = confirmed
      ? `✓ ${say("Tiles: {count}", { count })}`
      : say("Confirm the count: {count}", { count });
    changed();
  }
}

/** Adds up the sets that the winner taps, from a photo or from the table last seen. */
function meldPicker(input) {
  const [holder, sets] = [make("div.stack"), make("div.felt")];
  const board = new Board(holder, say("Table"), { heading: "h3" });
  const offer = reporting(board.problem, async () => {
    const { rows } = await ask("POST", "rows", { table: String(board.position) });
    const toggle = (event) => {
      const set = event.currentTarget;
      set.setAttribute("aria-pressed", String(set.getAttribute("aria-pressed") !== "true"));
      input.value = [...sets.querySelectorAll("[aria-pressed=true]")].reduce(
        (sum, one) => sum + Number(one.value),
        0,
      );
      input.dispatchEvent(new Event("input"));
    };
    const valid = rows.filter((row) => row.is_set);
    sets.hidden = !valid.length;
    fill(
      sets,
      valid.map((row) =>
        button([tileRow(row.tiles), row.points], toggle, "set", {
          value: row.points,
          "aria-pressed": "false",
        }),
      ),
    );
  });
  sets.hidden = true;
  board.addEventListener("change", offer);
  const picker = make(
    "details",
    {},
    make("summary", {}, say("Tap the winner's sets instead")),
    make("div.stack", {}, sets, holder),
  );
  picker.addEventListener("toggle", async () => {
    const shared = facts.phones && (await ask("GET", "shared").catch(() => null))?.table;
    if (!board.given)
      board.showTyped(
        shared?.table || notation(kept("last-legal").get() || kept("table").get() || []),
        "page",
      );
  });
  return picker;
}

/** A new round is kept as it is filled in, since phones often reload after using the camera. */
export const draftOf = (game) => kept(`round-${game.id}`);

function draftFrom(entry) {
  const racks = (entry.racks ?? []).map((text) => ({
    rows: notatedRows(text),
    confirmed: Boolean(text) || facts.rules.gin,
  }));
  return {
    ...entry,
    racks,
    ender: entry.void ? NOBODY : (entry.out ?? entry.ended ?? entry.racks.indexOf("")),
  };
}

export class RoundForm {
  #key;
  #groups = null; // from a photo of every rack
  #tally = newestOnly();
  #owners = make("div.stack");
  #result = make("div.stack", { id: "tally", "aria-live": "polite" });
  #problem = make("p.problem", { role: "alert", hidden: true });

  /** `round` is a stored one to edit. `close` gets the game after saving, or nothing. */
  constructor(element, game, round, close) {
    const entry = round ? draftFrom(round.entry) : (draftOf(game).get() ?? { racks: [] });
    const { gin } = facts.rules;
    const finish = (saved) => {
      if (!round) draftOf(game).set(null);
      close(saved);
    };
    Object.assign(this, { game, round, close: finish, laid: entry.laid, ender: entry.ender });
    this.#key = entry.key ?? newKey();
    game.after = entry.after ?? game.after;
    this.racks = game.players.map(
      (name, i) =>
        new Leftover(name, entry.racks[i]?.rows, Boolean(entry.racks[i]?.confirmed), () => this.#update()),
    );
    this.oneGo = make("input", {
      type: "checkbox",
      checked: Boolean(entry.one_go),
      oninput: () => this.#update(),
    });
    this.melded = make("input", {
      type: "number",
      inputmode: "numeric",
      value: entry.melded,
      oninput: () => this.#update(),
    });
    this.extras = gin
      ? choices(
          say("How many tiles did they lay?"),
          [8, 9, 10, 11].map((count) => [count, count]),
          this.laid,
          (count) => this.#update((this.laid = count)),
        )
      : make(
          "div.stack",
          {},
          game.scoring === "melded" && [
            make("label.switch", {}, this.oneGo, say("All in one go")),
            make("label.field", {}, say("The winner's melded points"), this.melded),
            meldPicker(this.melded),
          ],
        );
    this.onePhoto = make(
      "div.stack",
      {},
      make(
        "div.buttons",
        {},
        photoButton(
          say("All racks in one photo"),
          reporting(this.#problem, (file) => this.#shareOut(file)),
        ),
      ),
      this.#owners,
    );
    this.save = button(
      say("Save the round"),
      reporting(this.#problem, () => this.#save()),
      "primary big",
    );
    const enders = [...game.players.entries(), [NOBODY, gin ? say("The pool ran out") : say("Nobody")]];
    fill(
      element,
      choices(gin ? say("Who went down?") : say("Who went out?"), enders, this.ender, (seat) => {
        this.ender = seat;
        this.#offerGroups();
        this.#update();
      }),
      this.extras,
      this.onePhoto,
      this.racks.map((rack) => rack.element),
      this.#problem,
      this.#result,
      make(
        "div.buttons",
        {},
        this.save,
        button(say("Cancel"), async () => {
          const entered = !round && this.racks.some((rack) => rack.board.position.codes.length);
          if (!entered || (await confirmed(say("Throw away the racks entered?"), say("Throw away"))))
            finish();
        }),
        round && undoButton(game, round, this.#problem, close),
      ),
    );
    this.#update();
  }

  /** The seats whose racks have to be counted. */
  get #counted() {
    const { gin, children } = facts.rules;
    if (this.ender === undefined || (gin && this.ender === NOBODY) || (children && this.ender !== NOBODY))
      return [];
    return [...this.racks.keys()].filter((seat) => gin || seat !== this.ender);
  }

  get #entry() {
    const { gin, children } = facts.rules;
    if (gin && this.ender === NOBODY) return { void: true };
    if (children && this.ender !== NOBODY) return { out: this.ender };
    const racks = this.racks.map((rack, seat) =>
      this.#counted.includes(seat) ? String(rack.board.position) : "",
    );
    if (gin) return { racks, ended: this.ender, laid: this.laid };
    if (this.ender === NOBODY) return { racks };
    return {
      racks,
      one_go: this.oneGo.checked,
      melded: this.melded.value === "" ? null : Number(this.melded.value),
    };
  }

  #update = reporting(this.#problem, async () => {
    const counted = this.#counted;
    if (!this.round) {
      const racks = this.racks.map(({ board, confirmed }) => ({
        rows: withoutPicture(board.position.rows),
        confirmed,
      }));
      const { ender, laid, melded, oneGo, game } = this;
      draftOf(game).set({
        key: this.#key,
        after: game.after,
        racks,
        ender,
        laid,
        melded: melded.value,
        one_go: oneGo.checked,
      });
    }
    this.racks.forEach((rack, seat) => (rack.element.hidden = !counted.includes(seat)));
    this.onePhoto.hidden = counted.length < 2;
    this.extras.hidden = this.ender === undefined || this.ender === NOBODY;
    this.save.disabled = true;
    this.#tally.cancel();
    fill(this.#result);
    const waiting = this.ender === undefined || (facts.rules.gin && this.ender !== NOBODY && !this.laid);
    if (waiting || counted.some((seat) => !this.racks[seat].confirmed)) return;
    if (!this.extras.hidden) requireValid(this.melded);
    const score = await this.#tally("POST", `games/${this.game.id}/tally`, this.#entry);
    if (!score) return;
    fill(
      this.#result,
      make(
        "div.note",
        {},
        score.working.map((line) => make("p", {}, line)),
        score.notes.map((line) => make("p", {}, make("em", {}, line))),
      ),
    );
    this.save.disabled = false;
  });

  async #shareOut(file) {
    const [scan, canvas] = await sendPhoto("scan", file, { every_rack: 1 });
    const groups = new Map();
    scan.sets.forEach((set, i) => {
      const key = scan.tiles[set[0]].rack ?? `row ${i}`;
      groups.set(key, [...(groups.get(key) || []), ...set]);
    });
    this.#groups = { scan, canvas, groups, owners: new Map() };
    this.#offerGroups();
  }

  #offerGroups() {
    if (!this.#groups) return;
    const { scan, canvas, groups, owners } = this.#groups;
    const hand = (seat) => {
      const mine = [...groups].flatMap(([key, indexes]) => (owners.get(key) === seat ? indexes : []));
      this.racks[seat].board.useScan({ ...scan, sets: [mine], advice: [] }, canvas, () => true);
    };
    const seats = this.#counted.map((seat) => [seat, this.game.players[seat]]);
    fill(
      this.#owners,
      scan.advice.map((tip) => make("p.warning", {}, tip.message)),
      [...groups].map(([key, indexes]) =>
        make(
          "div.stack.part.unclaimed",
          {},
          tileRow(indexes.map((i) => scan.tiles[i].tile)),
          choices(say("Whose are these?"), [...seats, [NOBODY, say("Nobody")]], owners.get(key), (seat) => {
            const former = owners.get(key);
            owners.set(key, seat);
            [former, seat].filter((one) => one >= 0).forEach(hand);
          }),
        ),
      ),
    );
  }

  async #save() {
    this.save.disabled = true;
    try {
      this.close(await saveEntry(this.game, this.round, this.#key, this.#entry));
    } finally {
      this.save.disabled = false;
    }
  }
}

async function saveEntry(game, round, key, entry) {
  const path = `games/${game.id}/rounds`;
  if (round) return ask("PUT", `${path}/${round.id}`, entry);
  try {
    return await ask("POST", path, { ...entry, key, after: game.after });
  } catch (error) {
    // Having been told of the other round, a second press means it.
    if (error.status === 409) game.after = null;
    throw error;
  }
}

function undoButton(game, round, problem, close) {
  return button(
    say("Undo this round"),
    reporting(problem, async () => {
      if (await confirmed(say("Take this round off the scores?"), say("Undo this round"))) {
        close(await ask("DELETE", `games/${game.id}/rounds/${round.id}`));
      }
    }),
    "quiet",
  );
}

export function adjustmentForm(element, game, round, close) {
  const [key, problem] = [newKey(), make("p.problem", { role: "alert", hidden: true })];
  const inputs = game.players.map((_, seat) =>
    make("input", { type: "number", value: round?.scores[seat] ?? 0 }),
  );
  const save = reporting(problem, async () => {
    requireValid(...inputs);
    close(await saveEntry(game, round, key, { adjust: inputs.map((input) => Number(input.value)) }));
  });
  fill(
    element,
    make("h2", {}, say("Adjust points")),
    make(
      "div.names",
      {},
      game.players.map((name, seat) => make("label.field", {}, name, inputs[seat])),
    ),
    problem,
    make(
      "div.buttons",
      {},
      button(say("Save"), save, "primary"),
      button(say("Cancel"), () => close()),
      round && undoButton(game, round, problem, close),
    ),
  );
}
