// One game's scores, with the round that is being played; or, with no game, a plain tally.
import { scoreboard } from "../components/scoreboard.js";
import { Corrections } from "../components/tally/corrections.js";
import { Draft, whoEnded } from "../components/tally/draft.js";
import { tally } from "../components/tally.js";
import { confirmed } from "../lib/dialogs.js";
import { button, byId, fill, make, refill, reporting } from "../lib/dom.js";
import { kept } from "../lib/kept.js";
import { ask } from "../lib/requests.js";
import { command, follow, now } from "../lib/round.js";
import { facts, say } from "../lib/words.js";

/** @typedef {import("../lib/round.js").Screen} Screen */

const id = Number(byId("scores").dataset.game) || null;
const problem = byId("problem");
const ownRules = facts.rules;
/** @param {Screen} round */
const isCurrent = (round) => (round.game?.id ?? null) === id;

follow((round, before) => {
  const leftBehind = location.pathname === "/scores" || (before && isCurrent(before) && round.game);
  if (!isCurrent(round) && leftBehind) location.assign("/scores");
  if (!isCurrent(round)) facts.rules = ownRules;
  byId("playing").hidden = !isCurrent(round);
  // While a round is being followed, people come here for the totals.
  byId("playing").style.order = id && round.turns && !round.tally ? "1" : "";
  byId("next").hidden = Boolean(round.tally);
});
tally(byId("tally"), { scores: false });
if (id) showGame(id);
else addUp();
offerOtherGames();

/** @param {number} id */
function showGame(id) {
  const refresh = scoreboard(byId("scoreboard"), id);
  const corrections = new Corrections(byId("correction"), id, refresh);
  const end = reporting(problem, async (/** @type {number | null} */ out) => {
    const { revision, turns } = now();
    const question = say("This round is still being played. Ending it shows every rack.");
    if (!turns || (await confirmed(question, say("End the round"))))
      await command("end", { revision, out });
  });
  const again = reporting(problem, () => command("next-round"));
  follow(reporting(byId("stale"), async () => corrections.follow(await refresh())));
  follow((round) => {
    const { players, rules, game } = round;
    byId("resume").hidden = isCurrent(round);
    refill(byId("next"), [players, rules.gin, game?.winners], () =>
      game?.winners.length
        ? button(say("Play again"), again, "primary big")
        : [make("h2", {}, say("Score a round")), whoEnded(players, rules.gin, undefined, end)],
    );
  });
  const adjust = reporting(problem, async () => corrections.adjust(await refresh()));
  const edit = reporting(problem, async (/** @type {HTMLElement} */ pencil) => {
    const [game, round] = [await refresh(), Number(pencil.dataset.round)];
    const own = game.rounds.find((line) => line.id === round)?.deal === now().round_id;
    // A round that has just ended is corrected in its own tally, on every screen.
    if (own && isCurrent(now()) && now().tally && !now().rules.children) byId("tally").focus();
    else corrections.edit(game, round, pencil.dataset.title ?? "");
  });
  byId("adjust").addEventListener("click", adjust);
  byId("scoreboard").addEventListener("click", ({ target }) => {
    const pencil = target instanceof Element && target.closest("[data-round]");
    if (pencil instanceof HTMLElement) edit(pencil);
  });
}

function addUp() {
  const { name, children, fewest, most } = facts.rules;
  /** @type {import("../components/tally/draft.js").Asked} */
  const blank = {
    out: children ? null : 0,
    racks: Array(fewest).fill(null),
    melded: null,
    one_go: false,
    laid: null,
  };
  const unfinished = kept(`tally-${name}`, blank, sessionStorage);
  const racks = () => draft.asked.racks ?? [];
  const add = button(say("Add a rack"), () => draft.set({ racks: [...racks(), null] }));
  const draft = new Draft(unfinished.get(), (asked) => {
    unfinished.set(asked);
    add.hidden = (asked.racks?.length ?? 0) >= most;
  });
  const clear = button(say("Start again"), () => draft.set(blank), "quiet");
  fill(
    byId("next"),
    make("h2", {}, say("Add up the racks")),
    draft.element,
    make("div.buttons", {}, add, clear),
  );
}

function offerOtherGames() {
  const act = reporting(
    problem,
    async (/** @type {DOMStringMap} */ { resume, remove, question }) => {
      if (resume) await ask("POST", `/api/games/${resume}/resume`);
      else if (await confirmed(question ?? "", say("Delete")))
        await ask("DELETE", `/api/games/${remove}`);
      else return;
      location.assign("/scores");
    },
  );
  for (const element of document.querySelectorAll("button"))
    if (element.matches("[data-resume], [data-remove]"))
      element.addEventListener("click", () => act(element.dataset));
}
