// The offer that follows a photo of a box with other inks than the chosen game's.
import { button, make, reporting } from "../lib/dom.js";
import { ask } from "../lib/requests.js";
import { facts, say } from "../lib/words.js";

/**
 * @param {import("./board.js").Board} board
 * @param {string | null} colours the setting that would fit the photo
 * @param {HTMLElement} problem
 */
export function offerInks(board, colours, problem) {
  if (!colours) return;
  const adopt = reporting(problem, async () => {
    await ask("PUT", "/api/rules", { rules: facts.rules.name, keep: true, settings: { colours } });
    board.tips.replaceChildren(make("p.note", {}, say("Now take the photo again.")));
  });
  const choose = make("a.button", { href: "/game" }, say("Choose the game"));
  board.tips.append(make("div.buttons", {}, choose, button(say("Use these colours"), adopt)));
}
