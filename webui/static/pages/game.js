import { ask, byId, facts, reporting } from "../core.js";

const choose = (problem, request) =>
  reporting(byId(problem), async () => {
    await ask("PUT", "rules", request);
    location.assign(byId("boxes").dataset.then);
  })();

for (const box of byId("boxes").children) {
  box.addEventListener("click", () => choose("problem", { rules: box.dataset.rules, keep: true }));
}

byId("usual-rules")?.addEventListener("click", () => choose("house-problem", { rules: facts.rules.name }));
byId("house-rules")?.addEventListener("submit", (event) => {
  event.preventDefault();
  const value = (field) =>
    ({ checkbox: field.checked, number: field.valueAsNumber })[field.type] ?? field.value;
  const fields = [...event.target.elements].filter((field) => field.name);
  choose("house-problem", {
    rules: facts.rules.name,
    settings: Object.fromEntries(fields.map((field) => [field.name, value(field)])),
  });
});
