import { Board } from "../board.js";
import { button, byId, context, facts, fill, kept, make, newestOnly, reporting, say, tell } from "../core.js";
import { ladder } from "../hints.js";
import { goneOut } from "../players.js";
import { keepBoard, onNews, shareTable } from "../sharing.js";
import { Steps } from "../steps.js";
import { pickTile, tile, tileRow, without } from "../tiles.js";
import { Webcam } from "../webcam.js";

const sample = new URLSearchParams(location.search).get("sample");
const webcam = new Webcam();
const scanRack = webcam.rackButton(() => rack);
const table = new Board(byId("table"), say("Table"), { buttons: [webcam.button] });
const rack = new Board(byId("rack"), say("Rack"), { isRack: true, buttons: [scanRack] });
[table.other, rack.other] = [rack, table];
webcam.attach(table);

const suggest = newestOnly();
const extra = { button: byId("extra-tile"), label: byId("extra-tile")?.textContent, tile: null };
let advice = null;
let chosen = null; // the play on show
let steps = null;
let myTurn = true;
let wentOut = false;
let watchedElsewhere = false; // by the webcam of another device
let openedWith = null; // the rack before an opening, in case that is undone
let rackIsInView = false; // the rack comes from the table's own picture, not from one of its own
let rackInPicture = [];
let solvedFor = []; // the table's tiles when the advice was given

const solve = reporting(byId("problem"), async () => {
  const first = !advice;
  advice = null;
  suggest.cancel();
  tell(byId("status"), "");
  show();
  if (!rack.position.codes.length) return;
  if (extra.tile && !facts.rules.gin && !rack.position.codes.includes(extra.tile)) setExtra(null);
  solvedFor = table.position.codes;
  advice =
    (await suggest("POST", "suggest", {
      table: String(table.position),
      rack: String(rack.position),
      opening: byId("opening")?.checked,
      keep_jokers: byId("keep-jokers")?.checked,
      ...(extra.tile && { [extra.button.dataset.field]: extra.tile }),
    })) ?? advice;
  chosen = advice?.choices.at(-1);
  show();
  if (first && advice && table.given && !webcam.video) byId("play").scrollIntoView({ block: "nearest" });
});

function show() {
  const hasRack = rack.position.codes.length > 0;
  const hinting = byId("hints-only").checked;
  // A hint needs no look at the rack, but it is for this turn only.
  const inView = advice && (!rack.concealed || (hinting && myTurn));
  byId("waiting").hidden = hasRack || wentOut;
  byId("hide").hidden = !hasRack;
  byId("hide").textContent = rack.concealed ? say("Show") : say("Hide");
  byId("end-turn").hidden = !inView;
  byId("end-turn").textContent = say("End my turn");
  steps = null;
  for (const board of [table, rack]) board.mark([]);
  table.mask(rack.concealed ? rackInPicture : []);
  if (!inView) return fill(byId("answer"), wentOut && goneOut());
  const unsure = [table, rack].some((board) => board.doubts("").length);
  const caveats = [
    unsure && make("p.warning", {}, say("Check the tiles marked with a question mark.")),
    !table.given && !facts.rules.gin && make("p.note", {}, say("No table was given, so it counts as empty.")),
  ];
  if (hinting) return fill(byId("answer"), caveats, ladder(advice.hints));
  steps = chosen && new Steps(chosen.steps, table, rack);
  if (isMadeByHand()) byId("end-turn").textContent = say("I played this");
  const choose = (play) => () => show((chosen = play));
  fill(
    byId("answer"),
    caveats,
    make(
      "p.verdict",
      { id: "headline", class: `verdict ${chosen ? "legal" : "unsure"}` },
      (chosen || advice).headline,
    ),
    advice.notes.map((note) => make("p.note", {}, note)),
    advice.choices.length > 1 &&
      make(
        "div.buttons.small",
        {},
        advice.choices.map((play) =>
          button(play.headline, choose(play), "", { "aria-pressed": String(play === chosen) }),
        ),
      ),
    chosen && make("div.question", { id: "placed" }, say("From your rack:"), tileRow(chosen.placed)),
    steps?.element,
  );
}

function conceal(concealed) {
  // Tiles laid while the rack is hidden are someone else's, unless a hint is being followed.
  myTurn = !concealed || (myTurn && byId("hints-only").checked);
  rack.conceal(concealed);
  show();
}

function setOpening(opening) {
  if (byId("opening")) byId("opening").checked = opening;
  if (!sample) kept("opening").set(opening);
}

/** A camera shows what was laid. Without one, the play on show is taken to have been made. */
const isMadeByHand = () =>
  steps
    ? !webcam.video && !watchedElsewhere
    : facts.rules.gin && advice.discard && !byId("hints-only").checked;

function endTurn() {
  const followed = isMadeByHand();
  const made = followed && steps;
  const laid = made ? chosen.placed : without(table.position.codes, solvedFor);
  const taken = (followed || steps) && advice.take_discard ? [extra.tile] : [];
  const discarded = followed && facts.rules.gin ? [advice.discard] : [];
  const left = without([...rack.position.codes, ...taken], [...laid, ...discarded]);
  const result = made && [chosen.table, ...chosen.skipped_rows];
  openedWith = laid.length && byId("opening")?.checked ? String(rack.position) : null;
  if (laid.length) setOpening(false);
  setExtra(null);
  myTurn = false;
  rack.conceal(true);
  rack.showTyped(left.join(" "), "turn");
  if (made) table.showTyped(result.join(" | "), "user");
}

function setExtra(code) {
  extra.tile = code;
  if (!sample) kept("extra-tile").set(code);
  if (extra.button) fill(extra.button, extra.label, code && make("span.tiny", {}, tile(code)));
}

async function tableChanged({ detail }) {
  const isSeen = detail.source === "camera" || (detail.source === "shared" && watchedElsewhere);
  if (!isSeen || !advice) return solve();
  // While the player's hands follow the steps, the play must stay as it is.
  const laid = without(table.position.codes, solvedFor);
  if (steps && !without(laid, chosen.placed).length) {
    steps.see(table.position.sets);
    if (steps.finished) endTurn();
    if (steps?.ticked || laid.length || rack.concealed) return;
  }
  if (!(await table.allSets().catch(() => false))) return tell(byId("status"), say("Not finished yet"));
  // Another play than the one on show: its tiles have left the rack all the same.
  if (!myTurn || rackIsInView || !laid.length || without(laid, rack.position.codes).length) return solve();
  setOpening(false);
  rack.showTyped(without(rack.position.codes, laid).join(" "), "turn");
}

const onRack = (seen) => seen.place === "rack";
const followsTable = (scan) => scan.tiles.some(onRack) && (rackIsInView ||= !rack.position.codes.length);

table.addEventListener("change", tableChanged);
table.addEventListener("scan", ({ detail: { scan, canvas } }) => {
  rackInPicture = scan.tiles.filter(onRack);
  if (followsTable(scan)) rack.useScan({ ...scan, advice: [] }, canvas, onRack, "table");
});
webcam.addEventListener("steady", ({ detail: { scan, canvas, changed } }) => {
  rackInPicture = scan.tiles.filter(onRack);
  if (changed && rack.concealed) table.mask(rackInPicture);
  const lifted = without(
    rack.position.codes,
    rackInPicture.map((seen) => seen.tile),
  );
  const laying = steps && lifted.length && !without(lifted, chosen.placed).length;
  if (followsTable(scan) && !rack.busy && !laying) rack.useFrame(scan, canvas, changed, onRack);
});
rack.addEventListener("change", ({ detail }) => {
  myTurn ||= detail.source === "user";
  wentOut = detail.source === "turn" && !rack.position.codes.length;
  if (wentOut) rack.conceal(false);
  if (detail.source === "user" && String(rack.position) === openedWith) setOpening(true);
  if (detail.source === "user" && !byId("hints-only").checked) rack.conceal(false);
  solve();
});
rack.addEventListener("scan", () => (rackIsInView = false));
rack.addEventListener("reveal", () => conceal(false));
byId("hide").addEventListener("click", () => conceal(!rack.concealed));
byId("end-turn").addEventListener("click", () => {
  endTurn();
  byId("hide").focus({ preventScroll: true });
});
byId("hints-only").addEventListener("change", show);
byId("keep-jokers")?.addEventListener("change", solve);
byId("opening")?.addEventListener("change", solve);
extra.button?.addEventListener("click", async () => {
  const code = await pickTile(extra.label, facts.rules.gin ? null : rack.position.codes);
  if (code !== undefined) solve(setExtra(code));
});

if (sample) {
  context.sample = sample;
  const box = facts.rules.gin ? "gin" : facts.rules.children ? "kids" : "classic";
  const load = async (board, name) =>
    board.usePhoto(await (await fetch(`/samples/${box}-${name}.jpg`)).blob());
  if (!facts.rules.gin) await load(table, "table");
  await load(rack, "rack");
} else {
  for (const name of ["opening", "keep-jokers", "hints-only"].filter(byId)) {
    byId(name).checked = kept(name).get();
    byId(name).addEventListener("change", () => kept(name).set(byId(name).checked));
  }
  setExtra(kept("extra-tile").get());
  keepBoard(table, "table");
  keepBoard(rack, "rack");
  if (rack.position.codes.length && !facts.seated) conceal(true);
  onNews(({ game, camera }) => {
    watchedElsewhere = facts.phones && Boolean(camera);
    const [was, now] = [kept("round").get(), game?.round ?? null];
    kept("round").set(now);
    if (!was || was === now) return;
    setOpening(true);
    rack.conceal(false);
    rack.clear();
  });
  shareTable(table, webcam);
}
