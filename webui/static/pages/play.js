// The player's screen.
import { Adviser } from "../components/adviser.js";
import { aim, aimControls } from "../components/aims.js";
import { announce } from "../components/announcer.js";
import { playDetails, playSummary } from "../components/answer.js";
import { mountCamera } from "../components/camera.js";
import { Clock } from "../components/clock.js";
import { pictureButton } from "../components/icons.js";
import { hintLadder } from "../components/ladder.js";
import { glowingSets, markedOnRack, noticeMarks } from "../components/marks.js";
import { nextAction } from "../components/next-action.js";
import { OwnRack } from "../components/own-rack.js";
import { acceptDrops, photoButton } from "../components/photo-button.js";
import { repairDialog } from "../components/repairs.js";
import { animalOf, seatButtons } from "../components/seats.js";
import { SharedTable } from "../components/shared-table.js";
import { stagesOnTable } from "../components/stages/on-table.js";
import { tally } from "../components/tally.js";
import { outQuestion, verdict } from "../components/verdict.js";
import { confirmed, dialog } from "../lib/dialogs.js";
import { button, byId, fill, make, refill, reporting, tell } from "../lib/dom.js";
import { rackIn } from "../lib/pieces.js";
import { command, follow, isAsking, nameOf, now, once, post, reloadOnce } from "../lib/round.js";
import { facts, say } from "../lib/words.js";

/** @typedef {import("../lib/round.js").Screen} Screen */
/** @typedef {import("../lib/round.js").Mine} Mine */

const problem = byId("problem");
const rack = new OwnRack(byId("rack"), problem, render);
const table = new SharedTable(problem, { onRack: rackInPhoto });
const adviser = new Adviser(problem, render);
const clock = new Clock(problem);
/** @type {{question: string, rung: import("../components/ladder.js").Hint | null} | null} */
let hinted = null;
/** @type {ReturnType<typeof stagesOnTable> | null} */
let staged = null;

/** @param {import("../lib/photos.js").Photo} photo */
async function rackInPhoto(photo) {
  const rows = rackIn(photo.scan);
  if (rows.length) await rack.take(rows, photo);
}

const sit = reporting(problem, async (/** @type {number} */ seat) => {
  const { on_phones, mine } = now();
  const question = say("{name} has a phone already.", { name: nameOf(now(), seat) });
  const isFree = !on_phones.includes(seat) || seat === mine?.seat;
  if (isFree || (await confirmed(question, say("Take the seat anyway"))))
    await post("/page/seat", { seat });
});

async function changeSeat() {
  /** @type {number | undefined} */
  const seat = await dialog(say("Who are you?"), (close) => seatButtons(now(), close));
  if (seat !== undefined) await sit(seat);
}

/**
 * Until a drawn tile has been named, any answer would be about another rack.
 * @param {Screen} round
 */
function isSettled({ mine, rules }) {
  const mustDraw = mine?.must_draw && !rules.gin;
  return Boolean(mine?.rack) && !mustDraw && (mine?.to_add ?? 0) <= 0 && (mine?.to_give ?? 0) <= 0;
}

const playOnShow = () => (rack.concealed || !isSettled(now()) ? null : adviser.play);

/** @param {Screen} round */
const isMyTurn = (round) => round.mine?.seat === round.current;

/** @param {Screen} round */
function turnLine(round) {
  const { mine, current } = round;
  if (round.over) return null;
  const whose =
    mine?.seat === current
      ? say("Your turn")
      : say("{name}'s turn", { name: nameOf(round, current) });
  return [animalOf(round, current), whose];
}

/**
 * @param {Screen} round
 * @param {Mine} mine
 */
function answer(round, mine) {
  const { advice, play, hints, question } = adviser;
  if (!isSettled(round)) return null;
  if (adviser.thinking) return make("p.verdict.plain", { "aria-busy": "true" }, say("Thinking…"));
  if (hints && hinted) {
    /** @param {import("../components/ladder.js").Hint} rung */
    const light = (rung) => {
      hinted = { question, rung };
      drawSteps();
      drawMarks(now());
    };
    return hintLadder(hints.ladder, light, { withTiles: rack.concealed });
  }
  if (hints) {
    const open = () => {
      hinted = { question, rung: null };
      render();
    };
    return pictureButton("hint", say("Hint"), open, "big");
  }
  if (rack.concealed) {
    const label = say("Show {name}'s play", { name: nameOf(round, mine.seat) });
    return pictureButton("show", label, () => rack.conceal(false), "big");
  }
  const waiting = mine.seat !== round.current;
  return (
    advice &&
    play && [waiting && make("small", {}, say("As the table lies now:")), playSummary(advice, play)]
  );
}

/**
 * @param {Screen} round
 * @param {Mine} mine
 */
function caveat(round, mine) {
  const [held, expected] = [mine.rack?.length ?? 0, mine.expected ?? null];
  if (!mine.rack) return null;
  if (clock.isUp && isMyTurn(round)) return say("Time is up.");
  if (expected !== null && held !== expected)
    return say("You should have {expected} tiles, and I see {held}.", { expected, held });
  const isUnsure = round.unsure.length > 0 || Boolean(mine.unsure?.length);
  return isUnsure && say("Check the tiles marked with a question mark.");
}

function drawSteps() {
  const { advice, question } = adviser;
  const play = playOnShow();
  const plan = play?.plan ?? hinted?.rung?.plan;
  /** @param {import("../components/answer.js").Play} chosen */
  const choose = (chosen) => {
    adviser.play = chosen;
    render();
  };
  refill(byId("steps"), [question, plan], () => {
    staged = plan ? stagesOnTable(plan, table.board) : null;
    if (!staged) return null;
    return advice && play ? playDetails(advice, play, choose, staged.element) : staged.element;
  });
  staged?.see();
}

/** @param {Screen} round */
function drawMarks(round) {
  const rung = hinted?.rung;
  const [shown, held] = [String(table.board), String(rack.board)];
  table.board.mark(
    rung && adviser.hints
      ? glowingSets(rung.rows, adviser.hints.from, shown)
      : noticeMarks(round.notice, shown),
  );
  rack.board.mark(
    rung ? markedOnRack(rung.rack, held) : markedOnRack(playOnShow()?.placed ?? [], held, "moved"),
  );
}

/**
 * @param {Screen} round
 * @param {Mine} mine
 */
function options(round, mine) {
  if (round.over) return null;
  const mayUndo = round.can_undo && round.notice?.closed && round.notice.seat === mine.seat;
  const undo = once(reporting(problem, () => command("undo")));
  return [
    aimControls(Boolean(mine.rack?.includes("J")), render),
    mayUndo && pictureButton("undo", say("Undo"), undo, "quiet"),
    pictureButton("edit", say("Correct"), reporting(problem, repairDialog), "quiet"),
  ];
}

function render() {
  const round = now();
  const { mine, over, notice } = round;
  adviser.refresh();
  if (hinted?.question !== adviser.question) hinted = null;
  const { advice, question, thinking, offered } = adviser;
  const play = playOnShow();
  const shown = [
    question,
    thinking,
    play?.table,
    rack.concealed,
    mine?.seat === round.current,
    isSettled(round),
  ];
  byId("turn").hidden = over;
  byId("answer").hidden = byId("action").hidden = isAsking(round);
  byId("rack").hidden = !mine?.rack || over;
  byId("now").hidden = over;
  refill(
    byId("whose-turn"),
    [round.current, round.players, round.animals, round.game?.id, mine?.seat, over],
    () => turnLine(round),
  );
  refill(
    byId("me"),
    [round.players, mine?.seat],
    () =>
      mine && button(nameOf(round, mine.seat), changeSeat, "quiet", { title: say("Who are you?") }),
  );
  // Somebody else's good play needs no more than a line, and the answer stays in view.
  const mineToHear =
    notice && (notice.seat === mine?.seat ? notice.kind !== "drew" : !notice.closed);
  const full =
    mineToHear && (notice.kind !== "legal" || round.rules.children) && (!hinted || isAsking(round));
  refill(
    byId("verdict"),
    [notice, full, round.revision, round.maybe_out],
    () => outQuestion(round, problem) ?? (full && verdict(round, problem, table.board)),
  );
  tell(
    byId("last-turn"),
    !full && notice && [notice.headline, ...notice.faults.map((fault) => fault.message)].join(" "),
  );
  tell(byId("caveat"), mine && caveat(round, mine));
  refill(
    byId("answer"),
    [shown, Boolean(hinted), Boolean(mine), mine ? null : round.players, round.game?.id],
    () =>
      mine ? answer(round, mine) : [make("h2", {}, say("Who are you?")), seatButtons(round, sit)],
  );
  refill(
    byId("action"),
    [shown, mine, round.revision, round.seen_table, round.watched, offered, clock.isUp],
    () => {
      return (
        mine &&
        nextAction({
          round,
          mine,
          rack,
          table,
          advice,
          play,
          offered,
          offer: adviser.offer,
          late: clock.isUp,
          problem,
        })
      );
    },
  );
  drawSteps();
  refill(
    byId("options"),
    [aim(), question, round.revision, mine, round.seen_table],
    () => mine && options(round, mine),
  );
  drawMarks(round);
}

const { board } = table;
const camera = make("span.buttons");
if (facts.laptop) mountCamera(camera, problem);
fill(byId("clock"), clock.element);
fill(
  byId("table-tools"),
  photoButton(say("Photo"), table.usePhoto),
  camera,
  pictureButton("add", say("Add tiles"), () => board.add(), "bare"),
  pictureButton("type", say("Type"), () => board.type(), "bare"),
);
byId("table").append(board.questions, board.felt, board.tips, board.folded());
acceptDrops(byId("table"), table.usePhoto);
// The table's screen does the talking, except to a child who cannot read this one.
announce(clock, (seat) => now().rules.children && seat === now().mine?.seat);
tally(byId("tally"));
table.onDraw = render;
clock.addEventListener("change", render);
reloadOnce((round) => !round.follows_turns);
follow((round, before) => {
  render();
  // The answer and the winner are at the top, and the player may have scrolled to the steps.
  if (
    before &&
    (round.over !== before.over ||
      (round.current !== before.current && [round, before].some(isMyTurn)))
  )
    scrollTo(0, 0);
});
