// The one set-up: which game, and who plays.
import { dialog } from "../lib/dialogs.js";
import { button, byId, fill, make, reporting } from "../lib/dom.js";
import { kept } from "../lib/kept.js";
import { ask, newKey } from "../lib/requests.js";
import { follow, post } from "../lib/round.js";
import { facts, say } from "../lib/words.js";

/** @typedef {{name: string, animal?: string}} Player */

const form = /** @type {HTMLFormElement} */ (byId("start"));
/** @type {{players: string[], animals: string[], chosen: Record<string, string>}} */
const known = JSON.parse(form.dataset.known ?? "");
/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
const box = () => /** @type {HTMLInputElement} */ (form.querySelector("[name=rules]:checked"));
const forChildren = () => box().dataset.children === "true";

/** Kept in this tab, so that a visit to the phones' page loses nothing. */
const draft = kept(
  "set-up",
  /** @type {{rules: string, players: Player[], met: string[]} | null} */ (null),
  sessionStorage,
);
/** @type {Player[]} */
const players = draft.get()?.players ?? known.players.map((name) => ({ name }));
const met = new Set(draft.get()?.met);
const save = () => draft.set({ rules: box().value, players, met: [...met] });
const key = newKey();

/** @param {Player} player */
function animalOf(player) {
  const isFree = (/** @type {string | undefined} */ animal) =>
    animal && !players.some((other) => other.animal === animal);
  player.animal ??= [known.chosen[player.name], ...known.animals].find(isFree);
  return player.animal;
}

/** @param {Player} player */
async function pickAnimal(player) {
  /** @type {string | undefined} */
  const animal = await dialog(say("Pick an animal"), (close) =>
    make(
      "div.buttons",
      {},
      known.animals.map((each) => button(each, () => close(each), "animal-choice")),
    ),
  );
  if (!animal) return;
  for (const other of players) if (other.animal === animal) other.animal = player.animal;
  player.animal = animal;
  draw();
}

/**
 * @param {Player} player
 * @param {number} seat
 */
function row(player, seat) {
  const label = say("Player {number}", { number: seat + 1 });
  /** @param {Event & {target: HTMLInputElement}} event */
  const oninput = (event) => {
    player.name = event.target.value;
    save();
  };
  const earlier = () => draw(players.splice(seat - 1, 0, ...players.splice(seat, 1)));
  const remove = () => draw(players.splice(seat, 1));
  return make(
    "li",
    {},
    forChildren() &&
      button(animalOf(player), () => pickAnimal(player), "animal-choice", {
        title: say("Pick an animal"),
      }),
    make("input", {
      value: player.name,
      placeholder: label,
      "aria-label": label,
      maxlength: 40,
      autocomplete: "off",
      oninput,
    }),
    button("↑", earlier, "quiet", { "aria-label": say("Play earlier"), disabled: seat === 0 }),
    button("✕", remove, "quiet", { "aria-label": say("Remove") }),
  );
}

/** @param {unknown} [_] */
function draw(_) {
  while (players.length < Number(box().dataset.fewest)) players.push({ name: "" });
  fill(byId("players"), players.map(row));
  byId("add").hidden = players.length >= Number(box().dataset.most);
  byId("how").textContent = box().dataset.how ?? "";
  byId("target-label").textContent = forChildren()
    ? say("Rounds to win the game")
    : say("Points to win the game");
  save();
}

function boxChosen() {
  field("timer").value = box().dataset.timer ?? "0";
  byId("variations").hidden = box().value !== "classic";
  draw();
}

const start = reporting(byId("problem"), async () => {
  const [data, rules] = [new FormData(form), box().value];
  const named = players.filter((player) => player.name.trim());
  const playing = named.length >= Number(box().dataset.fewest) ? named : players;
  await ask("POST", "/api/games", {
    key,
    mode: data.get("mode"),
    rules,
    players: playing.map(
      (player, seat) => player.name.trim() || say("Player {number}", { number: seat + 1 }),
    ),
    animals: forChildren() ? playing.map(animalOf) : null,
    variations: rules === "classic" ? data.getAll("variation") : [],
    settings: { timer: Number(data.get("timer")) },
    target: Number(data.get("target")),
  });
  draft.set(null);
  location.assign(data.get("mode") === "scores" ? "/scores" : facts.laptop ? "/check" : "/play");
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  start();
});
byId("boxes").addEventListener("change", boxChosen);
byId("add").addEventListener("click", () => {
  draw(players.push({ name: "" }));
  byId("players").querySelector("li:last-child")?.querySelector("input")?.focus();
});
document.getElementById("leave")?.addEventListener(
  "click",
  reporting(byId("problem"), () => post("/page/put-away").then(() => location.assign("/"))),
);
field("rules").value = draft.get()?.rules ?? box().value;
boxChosen();

// Each phone that joins brings its name, once: whoever is then removed stays out.
follow(({ joined }) => {
  const newcomers = joined.filter((name) => !met.has(name));
  for (const name of newcomers) {
    met.add(name);
    if (players.some((player) => player.name.trim().toLowerCase() === name.toLowerCase())) continue;
    const blank = players.find((player) => !player.name.trim());
    if (blank) blank.name = name;
    else players.push({ name });
  }
  if (newcomers.length) draw();
});
