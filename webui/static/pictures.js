// Send a photo to be read, and draw the reading over it.
import { ask, button, fill, make } from "./core.js";
import { numeral } from "./tiles.js";

const LONGEST_SIDE = 2048;
const SMALL_FILE = 1_500_000;

export function drawn(source, width, height, longest = LONGEST_SIDE) {
  const scale = Math.min(1, longest / Math.max(width, height));
  const canvas = make("canvas", { width: Math.round(width * scale), height: Math.round(height * scale) });
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.imageSmoothingQuality = "high";
  pen.drawImage(source, 0, 0, canvas.width, canvas.height);
  return canvas;
}

export const asJpeg = (canvas) => new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.92));

/** Resolves to the server's answer and a canvas of the photo. */
export async function sendPhoto(path, file, query = {}) {
  const bitmap = await createImageBitmap(file).catch(() => null);
  if (bitmap) {
    const canvas = drawn(bitmap, bitmap.width, bitmap.height);
    bitmap.close();
    // A PNG goes whole if it can, so that the scanner sees whether it was saved with few colours.
    const whole = file.size < SMALL_FILE * (file.type === "image/png" ? 10 : 1);
    return [await ask("POST", path, whole ? file : await asJpeg(canvas), query), canvas];
  }
  // HEIC and TIFF are beyond most browsers, and the server can say what is wrong with the rest.
  const answer = await ask("POST", path, file, { ...query, preview: 1 });
  const image = make("img", { src: answer.preview });
  await image.decode();
  return [answer, drawn(image, image.naturalWidth, image.naturalHeight)];
}

export function photoButton(label, use, classes = "") {
  const input = make("input", { type: "file", accept: "image/*,.heic,.heif", hidden: true });
  input.addEventListener("change", () => {
    if (input.files[0]) use(input.files[0]);
    input.value = "";
  });
  return [button(label, () => input.click(), classes), input];
}

export function acceptDrops(element, use) {
  for (const name of ["dragover", "dragleave", "drop"]) {
    element.addEventListener(name, (event) => {
      event.preventDefault();
      element.classList.toggle("dropping", name === "dragover");
      if (name === "drop" && event.dataTransfer.files[0]) use(event.dataTransfer.files[0]);
    });
  }
}

const mean = (points) =>
  [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
const span = (from, to) => [to[0] - from[0], to[1] - from[1]];
export const centre = (piece) => mean(piece.corners);
export const widthOf = (piece) => Math.hypot(...span(piece.corners[0], piece.corners[1]));
export const apart = (a, b) => Math.hypot(...span(centre(a), centre(b))) / widthOf(a);

/** The tile as photographed, turned upright. */
export function crop(piece, canvas, size) {
  const result = make("canvas.crop", { width: 96, height: 128, "aria-hidden": "true" });
  const [a, b, , d] = piece.corners;
  const upright = new DOMMatrix([76, 0, 0, 108, 10, 10]).multiply(
    new DOMMatrix([...span(a, b), ...span(a, d), ...a]).inverse(),
  );
  const pen = result.getContext("2d");
  pen.setTransform(upright);
  pen.drawImage(canvas, 0, 0, ...size);
  return result;
}

function label(piece, classes, onclick) {
  const [top, foot] = [mean(piece.corners.slice(0, 2)), mean(piece.corners.slice(2))];
  const [x, y] = [0, 1].map((axis) => 0.86 * foot[axis] + 0.14 * top[axis]);
  const unit = widthOf(piece);
  return make(
    `g.ink-${piece.tile[0]}.${piece.unsure ? "unsure" : ""}.${classes}`,
    { onclick },
    make("polygon", { points: piece.corners.join(" ") }),
    make("rect", {
      x: x - 0.4 * unit,
      y: y - 0.25 * unit,
      width: 0.8 * unit,
      height: 0.5 * unit,
      rx: 0.12 * unit,
    }),
    make("text", { x, y, "font-size": 0.46 * unit }, numeral(piece.tile) + (piece.unsure ? "?" : "")),
  );
}

function ring(row) {
  const [first, last] = [centre(row[0]), centre(row.at(-1))];
  const [[cx, cy], [dx, dy], unit] = [mean([first, last]), span(first, last), widthOf(row[0])];
  const transform = `rotate(${(Math.atan2(dy, dx) * 180) / Math.PI} ${cx} ${cy})`;
  return make("ellipse.ring", { cx, cy, rx: Math.hypot(dx, dy) * 0.6 + unit, ry: 1.2 * unit, transform });
}

/** `marks` maps pieces to a class; `ringed` are whole rows. */
export function drawReadings(svg, size, pieces, marks, ringed, tap) {
  const pictured = (row) => row.filter((piece) => piece.corners);
  svg.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  fill(
    svg,
    pictured(pieces).map((piece) => label(piece, marks.get(piece) || "", () => tap(piece))),
    ringed
      .map(pictured)
      .filter((row) => row.length)
      .map(ring),
  );
}
