// A quick answer, with no game: the best play or a verdict. A sample is one too.
import * as check from "../components/quick/check.js";
import * as play from "../components/quick/play.js";
import { Question } from "../components/quick/question.js";
import { button, byId, fill, make, reporting, tell } from "../lib/dom.js";
import { ask } from "../lib/requests.js";
import { reloadOnce } from "../lib/round.js";
import { facts, say } from "../lib/words.js";

const problem = byId("problem");
const { question: name = "", sample } = byId("quick").dataset;
const isSample = sample !== undefined;
const kind = name === "play" ? play : check;
const question = new Question(problem, { name, sample: isSample, onChange: () => answer() });
const { table, rack, query } = question;
const thinking = () => make("p.verdict.plain", { "aria-busy": "true" }, say("Thinking…"));
let asked = 0;
let loading = isSample;

const answer = reporting(problem, async () => {
  const [request, number] = [loading ? null : kind.request(question), ++asked];
  // Nothing of the last answer may stay, under an error or beside other tiles.
  for (const board of [table, rack]) board.mark({});
  fill(byId("steps"));
  tell(byId("rules-used"), "");
  fill(byId("answer"), request || loading ? thinking() : kind.invitation(question));
  const again = button(say("Start again"), () => question.clear(), "quiet");
  fill(byId("options"), !isSample && request && [kind.options(question, facts.rules), again]);
  if (!request) return;
  const reply = await ask("POST", kind.path, request, { query }).catch((error) => {
    if (number !== asked) return;
    fill(byId("answer"));
    throw error;
  });
  if (number !== asked) return;
  kind.show(question, reply);
  tell(byId("rules-used"), reply.rules_used);
});

async function loadSample() {
  const box = facts.rules.gin ? "gin" : facts.rules.children ? "kids" : "classic";
  /** @type {(board: typeof table, part: string) => Promise<void>} */
  const load = async (board, part) =>
    question.read(board, await (await fetch(`/samples/${box}-${part}.jpg`)).blob());
  if (!facts.rules.gin) await load(table, "table");
  await load(rack, "rack");
  loading = false;
  await answer();
}

question.mount(byId("table"), say("Table"), table);
if (kind === play) question.mount(byId("rack"), say("Rack"), rack);
byId("rack").hidden = kind !== play;
answer();
if (isSample) reporting(problem, loadSample)();
else reloadOnce((round, first) => round.follows_turns || round.rules.name !== first.rules.name);
