import { ask, byId, context, poll, reporting } from "../core.js";
import { adjustmentForm, draftOf, RoundForm } from "../round.js";

const { id, scoring } = byId("game").dataset;
context.game = id;
let shown = null;

function show(game) {
  // The server's template has escaped every name.
  if (game.html !== shown) byId("scoreboard").innerHTML = shown = game.html;
  return game;
}

const load = async () => show(await ask("GET", `games/${id}`));

const open = reporting(byId("problem"), async (roundId, adjusting = false) => {
  const game = { ...(await load()), id, scoring };
  game.after = game.played;
  const round = game.rounds.find((one) => one.id === roundId);
  const element = byId("round");
  const close = (saved) => {
    if (saved) show(saved);
    element.hidden = true;
    byId("add-round").focus();
  };
  if (adjusting || round?.entry.adjust) adjustmentForm(element, game, round, close);
  else new RoundForm(element, game, round, close);
  element.hidden = false;
  element.querySelector("button, input").focus({ preventScroll: true });
  element.scrollIntoView({ block: "nearest" });
});

byId("add-round").addEventListener("click", () => open());
byId("adjust").addEventListener("click", () => open(null, true));
byId("scoreboard").addEventListener("click", (event) => {
  const round = event.target.closest("[data-round]")?.dataset.round;
  if (round) open(Number(round));
});
if (draftOf({ id }).get()) open();
poll(load, 3000);
