// With phones on, everyone sees the same table and the same referee.
// Racks never leave their browser but to be solved.
import { ask, facts, kept, poll } from "./core.js";
import { withoutPicture } from "./position.js";

const listeners = [];
let sending = Promise.resolve();

/** Hear, every few seconds, which game is being scored and what other devices have shared. */
export function onNews(listener) {
  if (listeners.push(listener) > 1) return;
  let rules;
  poll(async () => {
    const mine = sending;
    await mine;
    const news = await ask("GET", "shared");
    if ((rules ??= news.rules) !== news.rules) return location.reload();
    for (const hear of listeners) if (mine === sending) hear(news);
  });
}

/** Keep one part alike on every device, and return the function that sends this one's. */
export function share(part, { read, use, isGiven, isBusy }) {
  if (!facts.phones) return () => {};
  // Each page keeps its own tiles through a reload, so each must know which version they are.
  const known = kept(`${location.pathname}:${part}-version`);
  const send = () => {
    sending = sending
      .then(() => ask("PUT", `shared/${part}`, read()))
      .then(
        (shared) => known.set(shared.version),
        () => {},
      );
  };
  onNews(({ [part]: shared }) => {
    if (!shared) return isGiven() && send();
    if (shared.version === known.get() || isBusy()) return;
    known.set(shared.version);
    use(shared);
  });
  return send;
}

export function shareTable(board, webcam) {
  const send = share("table", {
    read: () => board.toShare(),
    use: (shared) => board.useShared(shared),
    isGiven: () => board.given,
    isBusy: () => board.busy || webcam.video,
  });
  board.addEventListener("change", ({ detail }) => ["user", "camera"].includes(detail.source) && send());
}

/** Keep a board's tiles, and their doubts, through a reload of this tab. */
export function keepBoard(board, name) {
  const stored = kept(name);
  if (stored.get()) board.show(stored.get(), { source: "page" });
  board.addEventListener("change", () =>
    stored.set(board.given ? withoutPicture(board.position.rows) : null),
  );
}
