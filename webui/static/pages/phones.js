import { ask, byId, facts, poll, reporting, say, tell } from "../core.js";

const PATIENCE_MS = 15_000;

byId("switch")?.addEventListener(
  "click",
  reporting(byId("problem"), async () => {
    await ask("PUT", "phones", { on: !facts.phones });
    location.reload();
  }),
);

if (facts.phones) {
  const opened = Date.now();
  let atFirst;
  poll(async () => {
    const { players } = await ask("GET", "seats");
    atFirst ??= players.length;
    tell(byId("seats"), players.length && say("Joined: {names}", { names: players.join(", ") }));
    byId("no-phone").hidden = players.length > atFirst || Date.now() - opened < PATIENCE_MS;
  });
}
