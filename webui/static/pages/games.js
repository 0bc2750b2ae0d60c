import { ask, byId, confirmed, newKey, reporting, say } from "../core.js";

const form = byId("new-game");
let key = newKey();

function suggestForGame() {
  const { rounds, timer, variations } = form.rules.selectedOptions[0].dataset;
  byId("target-label").textContent = rounds === "true" ? say("Rounds to win") : say("Points to win");
  form.elements.target.value = rounds === "true" ? 3 : 200;
  form.timer.value = timer;
  // The timer's own field already shows whether it is off.
  for (const box of form.variation)
    box.checked = box.value !== "no-timer" && variations.split(" ").includes(box.value);
}

const start = reporting(byId("problem"), async () => {
  const fields = new FormData(form);
  const game = await ask("POST", "games", {
    key,
    players: fields.getAll("player").filter((name) => name.trim()),
    rules: fields.get("rules"),
    variations: fields.getAll("variation"),
    settings: { timer: Number(fields.get("timer")) },
    target: Number(fields.get("target")),
  });
  location.assign(game.url);
});

suggestForGame();
form.rules.addEventListener("change", suggestForGame);
form.addEventListener("submit", (event) => start(event.preventDefault()));
addEventListener("pageshow", () => (key = newKey()));

for (const link of document.querySelectorAll("[data-resume]")) {
  link.addEventListener(
    "click",
    reporting(byId("list-problem"), async (event) => {
      event.preventDefault();
      await ask("POST", `games/${link.dataset.resume}/resume`);
      location.assign(link.href);
    }),
  );
}

for (const remove of document.querySelectorAll("[data-delete]")) {
  remove.addEventListener(
    "click",
    reporting(byId("list-problem"), async () => {
      if (!(await confirmed(say("Delete this game and all its rounds?"), say("Delete")))) return;
      await ask("DELETE", `games/${remove.dataset.delete}`);
      location.reload();
    }),
  );
}
