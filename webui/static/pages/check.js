import { Board } from "../board.js";
import {
  ask,
  button,
  byId,
  confirmed,
  facts,
  fill,
  kept,
  make,
  newestOnly,
  reporting,
  say,
  tell,
} from "../core.js";
import { question } from "../editing.js";
import { ladder, readAloudButton } from "../hints.js";
import { Clock, goneOut, Players } from "../players.js";
import { keepBoard, onNews, othersWebcamSettled, share, shareTable } from "../sharing.js";
import { Steps } from "../steps.js";
import { without } from "../tiles.js";
import { Webcam } from "../webcam.js";

const webcam = new Webcam();
const scanRack = webcam.rackButton(() => rack);
const hideRack = button(say("Hide"), () => showRack(false), "", { hidden: true });
const after = new Board(byId("after"), say("The table now"), { buttons: [webcam.button] });
const before = new Board(byId("before"), say("Before this turn"), {
  buttons: [button(say("Empty"), () => before.show([]))],
});
const rack = new Board(byId("rack"), say("Rack"), {
  isRack: true,
  buttons: [scanRack, hideRack],
  heading: "h3",
});
const boards = { table: before, after, rack };
webcam.attach(after);

const lastSeen = () => (before.given ? before : after).position;
const players = new Players(
  byId("players"),
  byId("whose-turn"),
  JSON.parse(byId("referee").dataset.game),
  () => lastSeen().codes.length > 0,
);
const clock = new Clock(byId("clock"), facts.rules.timer, () => expire());
const askHints = newestOnly();
let wayBack = null; // steps on show, which the camera ticks off
let asking = null; // how the verdict that waits on an unsure tile was asked for
let judging = false;
let turn = 0; // a verdict is dropped if the turn changes while it is being reached
let idleTurns = 0;
let assumedStart = false; // "before" is only what the camera first saw

const present = (...parts) => {
  wayBack = null;
  fill(byId("verdict"), parts).scrollIntoView({ block: "nearest" });
};
const banner = (kind, text) => make(`p.verdict.${kind}`, {}, text);
const notes = (lines) => lines.filter(Boolean).map((line) => make("p.note", {}, line));

function beginTurn() {
  [turn, asking] = [turn + 1, null];
  rack.clear();
  clock.restart();
}

function nextTurn() {
  players.pass();
  beginTurn();
}

const timeIsUp = () => banner("unsure", say("Time is up."));

function expire() {
  // Without a camera, the table on the page is from before the turn.
  if (webcam.video) judge({ late: true });
  else present(timeIsUp(), notes([say("Show the table as it is now, and press Done.")]));
}

/** Resolves to whether a webcam, on any device, is watching the table. */
async function waitForStillTable() {
  const plea = setTimeout(() => present(banner("unsure", say("Hands off the table, please…"))), 150);
  const settled = await (webcam.video ? webcam.settled() : othersWebcamSettled()).finally(() =>
    clearTimeout(plea),
  );
  present();
  if (settled === false)
    throw new Error(say("The table is not holding still; clear it of hands, then press Done."));
  return settled;
}

const judge = reporting(byId("problem"), async ({ late = false } = {}) => {
  if (judging) return;
  const judged = turn;
  judging = true;
  try {
    await waitForStillTable();
    if (judged !== turn) return;
    if (!after.given) throw new Error(say("Show the table first, with a photo or the webcam."));
    const isTurn = before.given;
    const move = isTurn
      ? { table: String(before.position), after: String(after.position), opening: !players.hasOpened() }
      : { table: String(after.position) };
    if (isTurn && rack.position.codes.length) move.rack = String(rack.position);
    const doubts = isTurn
      ? Object.entries(boards).flatMap(([part, board]) => board.doubts(part))
      : after.doubts("table");
    const answer = await ask("POST", "check", { ...move, doubts });
    if (judged !== turn) return;
    const idle = late && answer.faults.length === 1 && answer.faults[0].code === "nothing-played";
    idleTurns = idle ? idleTurns + 1 : 0;
    asking = answer.verdict === "unsure" ? { late } : null;
    if (asking) showQuestions(answer, isTurn);
    else if (answer.verdict === "legal") accept(answer, move);
    else if (idle) passIdleTurn(answer);
    else showFaults(answer, late);
  } finally {
    judging = false;
  }
});

function passIdleTurn(answer) {
  present(timeIsUp(), notes([answer.if_late]));
  nextTurn();
  if (idleTurns >= players.state.count) clock.run(false); // everyone has left the table
}

function showQuestions(answer, isTurn) {
  clock.hold();
  present(
    banner("unsure", say("I need to ask about a tile first.")),
    answer.questions.slice(0, 1).map((doubt) => {
      const board = isTurn ? boards[doubt.in] : after;
      return question(board, board.position.sets[doubt.row][doubt.index]);
    }),
  );
}

function accept(answer, move) {
  const isTurn = "after" in move;
  const praise = isTurn ? say("Well played, {name}!", { name: players.name() }) : say("Every row is a set.");
  const assumed =
    !isTurn &&
    !facts.rules.gin &&
    say(
      "Turns are checked from this table on, and everyone counts as opened. If this was the first play, press Empty and then Done.",
    );
  const more = button(
    say("Could more have gone down?"),
    reporting(byId("problem"), async () => {
      more.replaceWith(...notes((await ask("POST", "check", { ...move, more: true })).notes.slice(-1)));
    }),
  );
  const laid = without(after.position.codes, before.position.codes);
  const isOut = move.rack && !without(rack.position.codes, laid).length;
  present(
    banner("legal", `✓ ${praise}`),
    notes([...answer.notes, assumed]),
    isOut && goneOut(),
    make("div.buttons", {}, readAloudButton(praise), move.rack && !isOut && more),
  );
  if (isTurn) players.setOpened(players.state.current, true);
  before.copy(after);
  assumedStart = false;
  if (isTurn) nextTurn();
}

function showFaults(answer, late) {
  clock.hold();
  const messages = answer.faults.map((fault) => fault.message);
  const fix = button(say("Show the smallest fix"), () => showSteps(answer.fix, []));
  const penalty = make(
    "span.row.tiny",
    { id: "penalty" },
    Array.from({ length: answer.penalty }, () => make("span.tile.face-down")),
  );
  present(
    late && timeIsUp(),
    banner("illegal", say("Not quite.")),
    messages.map((message) => make("p.spoken.fault", {}, message)),
    notes(answer.notes),
    answer.penalty > 0 && penalty,
    make("div.buttons", {}, readAloudButton(messages.join(" ")), answer.fix.length > 0 && fix),
  );
  const rows = after.position.sets;
  const spots = answer.faults.flatMap((fault) => fault.tiles).filter((spot) => spot.row !== null);
  after.mark(
    spots.map((spot) => rows[spot.row][spot.index]),
    "faulty",
    [...new Set(spots.map((spot) => rows[spot.row]))],
  );
}

function showSteps(steps, lines) {
  const shown = steps.length > 0 && new Steps(steps, after);
  present(shown?.element, notes(lines), !shown && !lines.length && notes([say("The table is as it was.")]));
  wayBack = shown || null;
}

const putBack = reporting(byId("problem"), async () => {
  if (!after.given) throw new Error(say("Show the table first, with a photo or the webcam."));
  // In a mess, tiles that lie apart belong to the table too.
  if (!before.given) for (const piece of after.position.rows.flat()) piece.place = "table";
  const answer = await ask("POST", "restore", {
    table: String(after.position),
    to: before.given ? String(before.position) : null,
  });
  showSteps(answer.steps, answer.notes);
});

async function tableChanged({ detail }) {
  if (wayBack && detail.source === "camera") wayBack.see(after.position.sets);
  else if (!judging && !asking && String(after.position) !== String(before.position))
    fill(byId("verdict"), (wayBack = null));
  const allSets = await after.allSets().catch(() => null);
  if (allSets === null) return;
  tell(byId("quiet-status"), after.given && (allSets ? say("All sets") : say("Not finished yet")));
  // The camera's first sound table is where the referee starts from, unless it is then cleared.
  const cleared = assumedStart && !after.position.codes.length;
  if (detail.source !== "camera" || !allSets || (before.given && !cleared)) return;
  before.copy(after);
  if (cleared) players.change({ opened: [] });
  assumedStart = !cleared && after.position.codes.length > 0;
}

function showRack(shown) {
  rack.conceal(!shown);
  hideRack.hidden = !shown || !rack.position.codes.length;
}

const hint = reporting(rack.problem, async () => {
  askHints.cancel();
  fill(byId("hints"));
  if (!rack.position.codes.length) return;
  const advice = await askHints("POST", "suggest", {
    table: String(lastSeen()),
    rack: String(rack.position),
    opening: !players.hasOpened(),
  });
  const unsure =
    rack.doubts("rack").length > 0 &&
    make("p.warning", {}, say("Some tiles were unclear, so this may be wrong."));
  if (advice) fill(byId("hints"), unsure, ladder(advice.hints));
});

after.addEventListener("change", tableChanged);
after.addEventListener("change", () => before.given || hint(players.render()));
before.addEventListener("change", () => hint(players.render()));
players.addEventListener("turn", beginTurn);
byId("players").addEventListener("click", () => hint());
rack.addEventListener("reveal", () => showRack(true));
rack.addEventListener("change", ({ detail }) => {
  const empty = !rack.position.codes.length;
  if (empty || detail.whole) showRack(empty);
  hint();
});
for (const board of Object.values(boards)) {
  board.addEventListener(
    "change",
    ({ detail }) => asking && ["user", "shared"].includes(detail.source) && judge(asking),
  );
}
webcam.addEventListener("steady", () => clock.run(true), { once: true });
webcam.addEventListener("stop", () => clock.hold());

// The second of a double tap would fall on the next player's turn.
const onTap = (id, action) => byId(id).addEventListener("click", (event) => event.detail < 2 && action());

onTap("done", judge);
byId("put-back").addEventListener("click", putBack);
onTap(
  "drew",
  reporting(byId("problem"), async () => {
    const drawing = turn;
    const isWatched = webcam.video || (await waitForStillTable());
    if (drawing !== turn) return;
    const [was, now] = [before, after].map((board) => String(board.position.codes.sort()));
    if (isWatched && before.given && was !== now)
      throw new Error(say("The table has changed; press Done, or put it back before you draw."));
    if (before.given && was !== now) after.copy(before, "user");
    present(notes([say("{name} drew a tile.", { name: players.name() })]));
    idleTurns = 0;
    nextTurn();
  }),
);
byId("new-round").addEventListener("click", async () => {
  if (
    lastSeen().codes.length &&
    !(await confirmed(say("Start again from an empty table?"), say("New round")))
  )
    return;
  present();
  before.show([]);
  if (!webcam.video) after.show([]);
  players.change({ opened: [] });
  beginTurn();
});
byId("timer").addEventListener(
  "change",
  reporting(byId("problem"), async (event) => {
    clock.seconds = Number(event.target.value);
    clock.restart();
    await ask("PUT", "rules", { rules: facts.rules.name, keep: true, settings: { timer: clock.seconds } });
  }),
);

// The space bar means Done. A button that was clicked, not tabbed to, must not take it.
let tabbing = false;
document.addEventListener("pointerdown", () => (tabbing = false));
document.addEventListener("keydown", (event) => {
  tabbing ||= event.key === "Tab";
  const own = `input, select, textarea, dialog${tabbing ? ", button, summary" : ""}`;
  if (event.key !== " " || event.target.closest(own)) return;
  event.preventDefault();
  event.target.blur();
  if (!event.repeat) judge();
});

if (players.isNew) for (const name of ["last-legal", "table-now"]) kept(name).set(null);
if (!kept("last-legal").get()) players.change({ opened: [] });
keepBoard(before, "last-legal");
keepBoard(after, "table-now");

// Once a round is scored, its table is no measure for the next one's turns.
onNews(({ game }) => {
  if (!players.follow(game)) return;
  present();
  before.clear("shared");
  if (!webcam.video) after.clear();
  beginTurn();
});
shareTable(after, webcam);
const shareReferee = share("referee", {
  read: () => ({ ...before.toShare(), ...players.state }),
  use: (shared) => {
    if (shared.players.current !== players.state.current) present();
    if (shared.table !== before.toShare().table) assumedStart = false;
    before.useShared(shared);
    players.useShared(shared.players);
  },
  isGiven: () => before.given,
  isBusy: () => before.busy,
});
players.addEventListener("change", shareReferee);
before.addEventListener("change", ({ detail }) => detail.source !== "shared" && shareReferee());
