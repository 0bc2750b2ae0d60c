// Stages on the shared table: on the live picture while a camera watches, else on the board's photo.
import { ask } from "../../lib/requests.js";
import { now } from "../../lib/round.js";
import { stages } from "../stages.js";

/** @typedef {import("../stages.js").View} View */

/** @returns {Promise<View | null>} */
async function liveView() {
  try {
    const [{ size, sets }, reply] = await Promise.all([
      ask("GET", "/page/picture.json"),
      fetch("/page/picture.jpg"),
    ]);
    const canvas = await createImageBitmap(await reply.blob());
    return size && { sets, photo: { canvas, scan: { size } } };
  } catch {
    return null; // the camera has just stopped, and the redrawn tiles will do
  }
}

/**
 * @param {import("../stages.js").Plan} plan
 * @param {View} board
 */
export function stagesOnTable(plan, board) {
  /** @type {View | null} */
  let live = null;
  /** @type {string | null} */
  let filmed = null;
  const staged = stages(plan, {
    get sets() {
      return (live ?? board).sets;
    },
    get photo() {
      return (live ?? board).photo;
    },
  });
  // The picture is taken afresh each time that the table comes to rest.
  const see = async () => {
    const wanted = now()?.watched && plan.stages.length ? now().seen_table : null;
    if (wanted !== filmed) {
      filmed = wanted;
      const view = wanted === null ? null : await liveView();
      if (filmed === wanted) live = view;
    }
    staged.see();
  };
  see();
  return { element: staged.element, see };
}
