// The table's screen.
import { announce, muteButton } from "../components/announcer.js";
import { mountCamera } from "../components/camera.js";
import { Clock } from "../components/clock.js";
import { fitTiles } from "../components/fit.js";
import { handsFree } from "../components/hands-free.js";
import { pictureButton } from "../components/icons.js";
import { noticeMarks } from "../components/marks.js";
import { acceptDrops, photoButton } from "../components/photo-button.js";
import { offerRepair, repairDialog } from "../components/repairs.js";
import { scoresInPlace } from "../components/scoreboard.js";
import { animalOf, seatCards } from "../components/seats.js";
import { SharedTable } from "../components/shared-table.js";
import { TableHints } from "../components/table-hints.js";
import { tableMenu } from "../components/table-menu.js";
import { tally } from "../components/tally.js";
import { tapPrompt } from "../components/tap-prompt.js";
import { outQuestion, passLabel, reallyDrew, verdict } from "../components/verdict.js";
import { stayAwake } from "../lib/awake.js";
import { byId, fill, make, refill, reporting } from "../lib/dom.js";
import { ask } from "../lib/requests.js";
import { command, follow, isAsking, nameOf, now, once, reloadOnce } from "../lib/round.js";
import { say } from "../lib/words.js";

const DREW = "drew";
const LONG_HEADING = 16; // characters
const problem = byId("problem");
const table = new SharedTable(problem);
const { board } = table;
const clock = new Clock(problem);
const hints = new TableHints(board, problem, {
  onChange: () => render(),
  ask: (rack) => ask("POST", "/page/hints", { rack, discard: now().discard }),
  hasRack: () => now().can_hint,
});

/**
 * Close the turn that was on the screen at the tap, once any photo of it has been read.
 * @param {string} name of the command
 */
const closing = (name) =>
  once(
    reporting(problem, async () => {
      const { revision, turns } = now();
      byId("actions").ariaBusy = "true";
      try {
        const shown = await table.sending;
        // A correction may move the revision on without ending the turn.
        if (shown && (name !== DREW || (await reallyDrew())))
          await command(name, { revision: now().turns === turns ? now().revision : revision });
      } finally {
        byId("actions").ariaBusy = "false";
      }
    }),
  );

const closeTurn = closing("done");
const done = pictureButton("done", say("Done"), closeTurn, "big");
const drew = pictureButton("draw", say("I drew"), closing(DREW), "big");
const photo = photoButton(say("Photo"), table.usePhoto);
const hint = pictureButton("hint", say("Hint"), () => hints.toggle());
const takeBack = once(reporting(problem, () => command("undo", { tiles_stay: true })));
const undo = pictureButton("undo", say("Undo"), takeBack, "quiet");
const correct = pictureButton("edit", say("Correct"), reporting(problem, repairDialog), "quiet");
const tapSeat = reporting(problem, async (/** @type {number} */ seat) => {
  const { revision, current, over } = now();
  if (over) return;
  await (seat === current
    ? repairDialog()
    : offerRepair({ do: "their-turn", revision, seat }, repairDialog));
});

fill(byId("clock"), clock.element);
fill(byId("actions"), done, drew);
byId("tools").prepend(photo);
byId("tools").append(
  hint,
  make("span.gap"),
  muteButton(),
  pictureButton("more", say("More"), () => tableMenu(board, problem), "bare"),
);
byId("table").append(board.picture, board.felt);
byId("hands-free").after(board.questions, hints.element);
byId("verdict").after(board.tips);
byId("past").append(make("div.mending", {}, undo, correct));
acceptDrops(byId("table"), table.usePhoto);
mountCamera(byId("camera"), problem);
handsFree(byId("hands-free"), byId("live-picture"), problem);
fitTiles(board.felt);
seatCards(byId("seats"), tapSeat);
tally(byId("tally"));
scoresInPlace();
announce(clock, () => true);
byId("tools").after(tapPrompt(stayAwake()));

function render() {
  const round = now();
  const { notice, over } = round;
  const name = nameOf(round, round.current);
  const whose = over ? say("The round is over") : say("{name}'s turn", { name });
  refill(byId("whose-turn"), [whose, round.animals], () => [
    !over && animalOf(round, round.current),
    whose,
  ]);
  byId("whose-turn").classList.toggle("long", whose.length > LONG_HEADING);
  const late = clock.isUp && !round.watched && notice?.closed !== false;
  refill(
    byId("verdict"),
    [notice, late, round.revision, round.maybe_out, over, hints.isOpen, round.animals],
    () => {
      if (hints.isOpen || over) return null;
      if (round.maybe_out !== null) return outQuestion(round, problem);
      if (!late) return verdict(round, problem, board);
      return [
        make("p.verdict.unsure", {}, say("Time is up.")),
        make("p", {}, say("If you laid tiles, show the table and press Done.")),
      ];
    },
  );
  refill(byId("history"), round.history, () => round.history.map((line) => make("li", {}, line)));
  board.mark(hints.marks ?? noticeMarks(notice, String(board)));
  byId("pool").textContent = round.exact ? say("Pool: {count}", { count: round.pool }) : "";
  byId("invitation").hidden = Boolean(notice || round.can_undo || round.watched || hints.isOpen);
  byId("actions").hidden = over || isAsking(round);
  hint.hidden = correct.hidden = over;
  undo.hidden = !round.can_undo;
  const label = drew.querySelector(".label");
  if (label && label.textContent !== passLabel(round, clock.isUp))
    label.textContent = drew.title = passLabel(round, clock.isUp);
  const hasTable = round.seen || round.watched;
  done.classList.toggle("primary", hasTable && notice?.kind !== "untouched");
  drew.classList.toggle("primary", notice?.kind === "untouched");
  photo.firstElementChild?.classList.toggle(
    "primary",
    !hasTable && !over && notice?.kind !== "untouched",
  );
}

table.onDraw = render;
clock.addEventListener("change", render);
follow((round, before) => {
  // A hint is for one turn, and gives way to a verdict.
  if (round.revision !== before?.revision || round.notice?.id !== before.notice?.id) hints.close();
  else render();
});
reloadOnce((round) => !round.follows_turns);

// The space bar means Done. A button that was clicked, not tabbed to, must not take it.
let tabbing = false;
document.addEventListener("pointerdown", () => {
  tabbing = false;
});
document.addEventListener("keydown", (event) => {
  tabbing ||= event.key === "Tab";
  const own = `input, select, textarea, dialog${tabbing ? ", button, summary" : ""}`;
  if (event.key !== " " || !(event.target instanceof HTMLElement) || event.target.closest(own))
    return;
  event.preventDefault();
  event.target.blur();
  if (!event.repeat && !byId("actions").hidden) closeTurn();
});
