// The pictures that this tab has taken. They are shrunk to be sent, and kept here to be drawn on.
import { all } from "./lib/dom.js";
import { newKey } from "./lib/requests.js";

const MOST_PIXELS = 2048 * 1536;
const SMALL_FILE = 1_500_000;
const MOST_KEPT = 12;

/** @type {Map<string, string>} the address of each, by its id */
const pictures = new Map();

export const heldPhotos = () => [...pictures.keys()];

/**
 * @param {string} id
 * @param {string} address
 */
export function keepPreview(id, address) {
  pictures.set(id, address);
  for (const [old, its] of [...pictures].slice(0, -MOST_KEPT)) {
    URL.revokeObjectURL(its);
    pictures.delete(old);
  }
}

export function showPhotos() {
  for (const image of all("[data-photo]:not([href])"))
    image.setAttribute("href", pictures.get(image.dataset.photo ?? "") ?? "");
}

/**
 * Shrunk by area, so that a panorama's tiles stay as large as any other photo's.
 * @param {ImageBitmap} bitmap
 * @returns {Promise<Blob | null>}
 */
function shrunk(bitmap) {
  const scale = Math.min(1, Math.sqrt(MOST_PIXELS / (bitmap.width * bitmap.height)));
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.ceil(side * scale));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  Object.assign(pen, { fillStyle: "#fff", imageSmoothingQuality: "high" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
  return new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.92));
}

/**
 * What to send of a picture, and what its tap must say about it.
 * @param {Blob} file
 */
export async function asUpload(file) {
  const [id, small] = [newKey(), await createImageBitmap(file).then(shrunk, () => null)];
  // HEIC and TIFF are beyond most browsers, and the server can say what is wrong with the rest.
  if (!small) return { file, about: { id, preview: true } };
  keepPreview(id, URL.createObjectURL(small));
  // A PNG goes whole if it can, so that the scanner sees whether it was saved with few colours.
  const goesWhole = file.size < SMALL_FILE * (file.type === "image/png" ? 10 : 1);
  return { file: goesWhole ? file : small, about: { id } };
}
