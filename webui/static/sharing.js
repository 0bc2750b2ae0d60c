// With phones on, everyone sees the same table and the same referee.
// Racks never leave their browser but to be solved.
import { ask, facts, kept, pause, poll } from "./core.js";
import { withoutPicture } from "./position.js";

const listeners = [];
let sending = Promise.resolve();
let rules;

async function catchUp() {
  const mine = sending;
  await mine;
  const news = await ask("GET", "shared");
  if ((rules ??= news.rules) !== news.rules) location.reload();
  else for (const hear of listeners) if (mine === sending) hear(news);
  return news;
}

/** Hear, every few seconds, which game is being scored and what other devices have shared. */
export function onNews(listener) {
  if (listeners.push(listener) === 1) poll(catchUp);
}

/** Catch up with another device's webcam. Resolves to whether its table came to rest, or to null with none. */
export async function othersWebcamSettled(seconds = 10) {
  const late = Date.now() + 1000 * seconds;
  for (let steady = 0; facts.phones; await pause(400)) {
    const { camera } = await catchUp();
    if (!camera) break;
    steady = camera === "steady" ? steady + 1 : 0;
    if (steady === 3 || Date.now() > late) return steady === 3;
  }
  return null;
}

/** Keep one part alike on every device, and return the function that sends this one's. */
export function share(part, { read, use, isGiven, isBusy }) {
  if (!facts.phones) return () => {};
  // Each page keeps its own tiles through a reload, so each must know which version they are.
  const known = kept(`${location.pathname}:${part}-version`);
  let queued = false; // one turn makes several changes, and a request that waits will carry them all
  const send = () => {
    if (queued) return;
    queued = true;
    sending = sending
      .then(() => {
        queued = false;
        return ask("PUT", `shared/${part}`, read());
      })
      .then(
        (shared) => known.set(shared.version),
        () => {},
      );
  };
  onNews(({ [part]: shared }) => {
    // After a restart, a phone that slept through some turns must not be the one to remember.
    if (!shared) return isGiven() && !facts.seated && send();
    if (shared.version === known.get() || isBusy()) return;
    known.set(shared.version);
    use(shared);
  });
  return send;
}

export function shareTable(board, webcam) {
  const send = share("table", {
    read: () => board.toShare(),
    // A new round's bare table must not blind the camera.
    use: (shared) => (webcam.video && !shared.table ? send() : board.useShared(shared)),
    isGiven: () => board.given,
    isBusy: () => board.busy,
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
