// What the table's screen needs only now and then.
import { confirmed, dialog } from "../lib/dialogs.js";
import { button, make, reporting } from "../lib/dom.js";
import { ask } from "../lib/requests.js";
import { command, now } from "../lib/round.js";
import { say } from "../lib/words.js";
import { offerRepair } from "./repairs.js";
import { showFix } from "./verdict.js";

const TIMERS = [0, 30, 60, 90, 120, 180];

async function newRound() {
  const { revision, turns, table } = now();
  if (
    (!turns && !table) ||
    (await confirmed(say("Start again from an empty table?"), say("New round")))
  )
    await command("next-round", { revision });
}

/** @param {(action: () => unknown) => void} choose */
function timerChoice(choose) {
  const { name, timer } = now().rules;
  const select = /** @type {HTMLSelectElement} */ (
    make(
      "select",
      {
        onchange: () =>
          choose(() =>
            ask("PUT", "/api/rules", {
              rules: name,
              keep: true,
              settings: { timer: Number(select.value) },
            }),
          ),
      },
      [...new Set([...TIMERS, timer])]
        .sort((a, b) => a - b)
        .map((seconds) =>
          make(
            "option",
            { value: seconds, selected: seconds === timer },
            seconds ? `${seconds} s` : say("Off"),
          ),
        ),
    )
  );
  return make("label.switch", {}, say("Timer"), select);
}

/**
 * @param {import("./board.js").Board} table
 * @param {HTMLElement} problem
 */
export async function tableMenu(table, problem) {
  const { revision, seen_table: seen, table: legal, over } = now();
  const warning = say("End the round with nobody out? That shows every rack.");
  const stop = async () =>
    (await confirmed(warning, say("Stop the round"))) && command("end", { revision });
  /** @type {[string, unknown, () => unknown][]} */
  const choices = [
    [say("Type the table"), !over, () => table.type()],
    [say("Add tiles"), !over, () => table.add()],
    [say("Put it back"), seen !== legal, () => showFix(true, table)],
    [
      say("Go on from this table"),
      seen !== legal && !over,
      () => offerRepair({ do: "take-up", revision }),
    ],
    [say("Stop the round"), !over, stop],
    [say("New round"), !over, newRound],
  ];
  /** @type {(() => unknown) | undefined} */
  const action = await dialog(say("More"), (close) => [
    make(
      "div.buttons",
      {},
      choices.map(([label, offered, act]) => Boolean(offered) && button(label, () => close(act))),
    ),
    timerChoice(close),
    make(
      "div.buttons",
      {},
      make("a.button", { href: "/start" }, say("Start a game")),
      make("a.button", { href: "/phones" }, say("Use phones")),
      make("a.button", { href: "/game?then=/check" }, say("Rules")),
    ),
  ]);
  if (action) await reporting(problem, action)();
}
