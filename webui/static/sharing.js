// With phones on, everyone sees the same table. Racks never leave their browser but to be solved.
import { ask, facts, kept, poll } from "./core.js";
import { withoutPicture } from "./position.js";

export function shareTable(board, webcam) {
  if (!facts.phones) return;
  const known = kept("table-version");
  let sending = Promise.resolve();
  board.addEventListener("change", ({ detail }) => {
    if (detail.source !== "user" && detail.source !== "camera") return;
    const table = String(board.position);
    sending = sending
      .then(() => ask("PUT", "table", { table }))
      .then(
        (shared) => known.set(shared.version),
        () => {},
      );
  });
  poll(async () => {
    const mine = sending;
    await mine;
    const shared = await ask("GET", "table");
    const news = shared.version && (shared.version !== known.get() || !board.given);
    if (!news || mine !== sending || board.busy || webcam.video) return;
    known.set(shared.version);
    if (shared.table !== String(board.position) || !board.given) board.showTyped(shared.table, "shared");
  });
}

/** Keep a board's tiles, and their doubts, through a reload of this tab. */
export function keepBoard(board, name, storage) {
  const stored = kept(name, storage);
  if (stored.get()) board.show(stored.get(), { source: "page" });
  board.addEventListener("change", ({ detail }) => {
    const rows = withoutPicture(board.position.rows);
    stored.set(rows.length || detail.source !== "page" ? rows : null);
  });
}
