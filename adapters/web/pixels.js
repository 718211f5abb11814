// Where a picture's opaque pixels are. Each part of a picture is read once.

/** @typedef {import("./entity.js").Bounds} Bounds */

// Fainter pixels are a glow or a shadow, which nobody expects to be hit.
const LEAST_ALPHA = 32;
// A larger picture is a backdrop, and would take several frames to read.
const MOST_PIXELS = 1 << 20;
// A picture with more parts than this is being scrolled, and is no sheet of sprites.
const MOST_PARTS = 2048;

/** @type {WeakMap<object, Map<string, Bounds | false | undefined>>} */
const opaqueParts = new WeakMap();
/** @type {CanvasRenderingContext2D | null | undefined} */
let scratchPen;

/** @param {object} pen */
export const isScratch = (pen) => pen === scratchPen;

/**
 * @param {CanvasImageSource} image
 * @param {number} x @param {number} y @param {number} width @param {number} height A part of it.
 * @returns {Bounds | false | undefined} From the part's corner; false if it is all clear, and nothing if it cannot be read.
 */
export function opaqueBounds(image, x, y, width, height) {
  const parts = opaqueParts.get(image) ?? new Map(), key = `${x} ${y} ${width} ${height}`;
  opaqueParts.set(image, parts);
  if (!parts.has(key) && parts.size < MOST_PARTS) parts.set(key, scanAlpha(pixelsOf(image, x, y, Math.ceil(width), Math.ceil(height))));
  return parts.get(key);
}

/** @param {CanvasImageSource} image @param {number} x @param {number} y @param {number} width @param {number} height */
function pixelsOf(image, x, y, width, height) {
  if (!(width > 0 && height > 0 && width * height <= MOST_PIXELS)) return undefined;
  try {
    scratchPen ??= document.createElement("canvas").getContext("2d", { willReadFrequently: true });
    if (!scratchPen) return undefined;
    Object.assign(scratchPen.canvas, { width, height });
    scratchPen.drawImage(image, -x, -y);
    return scratchPen.getImageData(0, 0, width, height);
  } catch {
    // A picture from another site may be drawn but not read, and spoils the canvas for good.
    scratchPen = undefined;
    return undefined;
  }
}

/** @param {ImageData | undefined} pixels @returns {Bounds | false | undefined} */
function scanAlpha(pixels) {
  if (!pixels?.width) return undefined;
  const { width, height, data } = pixels;
  let left = width, top = height, right = 0, bottom = 0;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (data[4 * (y * width + x) + 3] < LEAST_ALPHA) continue;
      left = Math.min(left, x);
      right = Math.max(right, x + 1);
      top = Math.min(top, y);
      bottom = y + 1;
    }
  }
  return right > 0 && [left, top, right, bottom];
}

/** @typedef {{a: number, b: number, c: number, d: number, e: number, f: number}} Matrix As a canvas has it. */

/** The bounds of a rectangle once it is transformed. @param {Bounds} bounds @param {Matrix} matrix @returns {Bounds} */
export function transformed([left, top, right, bottom], { a, b, c, d, e, f }) {
  return [
    e + Math.min(a * left, a * right) + Math.min(c * top, c * bottom),
    f + Math.min(b * left, b * right) + Math.min(d * top, d * bottom),
    e + Math.max(a * left, a * right) + Math.max(c * top, c * bottom),
    f + Math.max(b * left, b * right) + Math.max(d * top, d * bottom),
  ];
}
