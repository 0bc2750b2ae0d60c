// The dialogs that correct, add and type tiles.
import { ask, button, dialog, fill, make, reporting, say } from "./core.js";
import { typedRows } from "./position.js";
import { palette, tile, tileName, tileRow } from "./tiles.js";

export const correct = (piece, code) => Object.assign(piece, { tile: code, unsure: false, checked: true });

/** One more tap on any tile corrects this one; the buttons beneath rearrange its row. */
export async function editTile(board, piece) {
  const { position } = board;
  const [row, index] = position.find(piece);
  const take = (rows) => rows[row].splice(index, 1);
  const add = async (at) => {
    const code = await dialog(say("Add a tile"), palette);
    if (code) board.edit((rows) => rows[row].splice(at, 0, { tile: code }));
  };
  const changes = [
    [say("Remove"), true, () => board.edit(take)],
    [say("Add before"), !board.isRack, () => add(index)],
    [say("Add after"), true, () => add(index + 1)],
    [
      say("Move"),
      !board.isRack,
      () =>
        board.point(say("Tap the tile that it goes after."), (target) => move(board, piece, target), true),
    ],
    [
      say("Split before it"),
      !board.isRack && index > 0,
      () => board.edit((rows) => rows.splice(row + 1, 0, rows[row].splice(index))),
    ],
    [
      say("Join rows"),
      !board.isRack && position.rows.length > 1,
      () => board.point(say("Tap the row that follows this one."), (target) => join(board, piece, target)),
    ],
    [
      board.isRack ? say("Move to the table") : say("Move to the rack"),
      board.other,
      () => {
        board.edit(take);
        board.other.add([piece.tile]);
      },
    ],
  ];
  const likely = (piece.alternatives || []).slice(0, 2).filter((other) => other.confidence > 0.005);
  const action = await dialog(say("Which tile is this?"), (close) => {
    const choose = (code) => close(() => board.edit(() => correct(piece, code)));
    return [
      make(
        "div.question",
        {},
        board.crop(piece),
        [piece, ...likely].map((one) => tile(one.tile, "", () => choose(one.tile))),
      ),
      palette(choose),
      make(
        "div.buttons",
        {},
        changes.map(([label, offered, change]) => offered && button(label, () => close(change))),
      ),
    ];
  });
  await action?.();
}

function move(board, piece, target) {
  if (piece === target) return;
  board.edit((rows) => {
    const [row, index] = board.position.find(piece);
    rows[row].splice(index, 1);
    piece.place = "table";
    const [to, after] = board.position.find(target);
    if (target) rows[to].splice(after + 1, 0, piece);
    else rows.push([piece]);
  });
}

function join(board, piece, target) {
  const [[first], [second]] = [piece, target].map((one) => board.position.find(one));
  if (first !== second) board.edit((rows) => rows[first].push(...rows[second].splice(0)));
}

/** Tap tiles to gather a row of them. */
export function gatherTiles() {
  return dialog(say("Add tiles"), (close) => {
    const codes = [];
    const shown = make("div.felt", { "aria-live": "polite" });
    const show = () => fill(shown, tileRow(codes));
    return [
      shown,
      palette((code) => show(codes.push(code))),
      make(
        "div.buttons",
        {},
        button(say("Add"), () => close(codes), "primary"),
        button(say("Undo"), () => show(codes.pop())),
      ),
    ];
  });
}

export function typeTiles(current) {
  return dialog(say("Type the tiles"), (close) => {
    const text = make(
      "textarea",
      { rows: 4, autofocus: true, autocapitalize: "off", spellcheck: "false" },
      current,
    );
    const problem = make("p.problem", { role: "alert", hidden: true });
    const use = reporting(problem, async () => {
      const { rows } = await ask("POST", "rows", { table: text.value }, { typed: 1 });
      close(typedRows(rows.map((row) => row.tiles)));
    });
    return [
      make(
        "label.field",
        {},
        say("For example: r3-7 | k9 b9 J (r red, b blue, k black, y yellow, g green)"),
        text,
      ),
      problem,
      button(say("Use these tiles"), use, "primary"),
    ];
  });
}

/** An unsure tile beside its crop, with each reading one tap away. */
export function question(board, piece) {
  const readings = [piece.tile, ...(piece.others || []).filter(Boolean).slice(0, 2)];
  const remove = (rows) => {
    const [row, index] = board.position.find(piece);
    rows[row]?.splice(index, 1);
  };
  return make(
    "div.warning.question",
    {},
    board.crop(piece),
    make("strong", {}, say("Which tile is this?")),
    readings.map((code) =>
      tile(
        code,
        "",
        () => board.edit(() => correct(piece, code)),
        say("It is: {tile}", { tile: tileName(code) }),
      ),
    ),
    button(say("Another"), () => board.tap(piece), "quiet"),
    button(say("Not a tile"), () => board.edit(remove), "quiet"),
  );
}
