// What a player wishes of the advice. Each game remembers its own choice, on this device.
import { button, make } from "../lib/dom.js";
import { kept } from "../lib/kept.js";
import { facts, say } from "../lib/words.js";

/** @typedef {"most" | "win" | "hint"} Aim */

const keepJokers = kept("keep-jokers", false, sessionStorage);
const mayWin = () => !facts.rules.children && !facts.rules.gin;
// Children start with hints.
const chosen = () =>
  kept(`aim:${facts.rules.name}`, /** @type {Aim} */ (facts.rules.children ? "hint" : "most"));

export const aim = () => (chosen().get() === "win" && !mayWin() ? "most" : chosen().get());

export const wishes = () => ({ keep_jokers: keepJokers.get(), to_win: aim() === "win" });

/**
 * @param {boolean} hasJoker
 * @param {() => void} onChange
 */
export function aimControls(hasJoker, onChange) {
  /** @type {[Aim, string, boolean][]} */
  const aims = [
    ["most", say("Most tiles"), true],
    ["win", say("To win"), mayWin()],
    ["hint", say("Only a hint"), true],
  ];
  /** @param {Aim} wanted */
  const choose = (wanted) => () => {
    chosen().set(wanted);
    onChange();
  };
  const keep = () => {
    keepJokers.set(!keepJokers.get());
    onChange();
  };
  return [
    make(
      "div.segments",
      {},
      aims.map(
        ([each, label, offered]) =>
          offered && button(label, choose(each), "", { "aria-pressed": String(each === aim()) }),
      ),
    ),
    hasJoker &&
      aim() === "most" &&
      make(
        "label.switch",
        {},
        make("input", { type: "checkbox", checked: keepJokers.get(), onchange: keep }),
        say("Keep my jokers"),
      ),
  ];
}
