// Choose the box, and its house rules.
import { confirmed } from "../lib/dialogs.js";
import { byId, reporting } from "../lib/dom.js";
import { ask } from "../lib/requests.js";
import { reloadOnce } from "../lib/round.js";
import { facts, say } from "../lib/words.js";

/**
 * @param {string} problem
 * @param {object} request
 */
const choose = (problem, request) =>
  reporting(byId(problem), async () => {
    await ask("PUT", "/api/rules", request);
    location.assign(byId("boxes").dataset.then ?? "/");
  })();

/** @param {string | undefined} rules */
async function chooseBox(rules) {
  const leaves = "inGame" in byId("boxes").dataset && rules !== facts.rules.name;
  const question = say("Put this game away? You can resume it under Scores.");
  if (!leaves || (await confirmed(question, say("Play another game"))))
    await choose("problem", { rules, keep: true });
}

for (const box of byId("boxes").querySelectorAll("button"))
  box.addEventListener("click", () => chooseBox(box.dataset.rules));

/** @param {HTMLInputElement} field */
const settingIn = (field) =>
  field.type === "checkbox"
    ? field.checked
    : field.type === "number"
      ? field.valueAsNumber
      : field.value;

// Shown in place of another page, this question is also answered by a game that starts elsewhere.
if (location.pathname !== "/game") reloadOnce((round) => Boolean(round.game));

const form = document.querySelector("form");
document
  .getElementById("usual-rules")
  ?.addEventListener("click", () => choose("house-problem", { rules: facts.rules.name }));
form?.addEventListener("submit", (event) => {
  event.preventDefault();
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]"));
  const settings = Object.fromEntries([...fields].map((field) => [field.name, settingIn(field)]));
  choose("house-problem", { rules: facts.rules.name, settings });
});
