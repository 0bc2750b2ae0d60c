import { ask, byId, reporting } from "../core.js";

const join = reporting(byId("problem"), async () => {
  await ask("POST", "seats", { name: byId("join").player.value });
  location.assign("/play");
});
byId("join").addEventListener("submit", (event) => join(event.preventDefault()));
