// Where tracked objects are drawn on a plain canvas. Nothing ties a drawing to an object, so one is taken for an object's
// art only if it lines up with it or moves with it. Otherwise the art stays unknown, which no check holds against the game.

import { GridEntity } from "./grids.js";
import { ObjectEntity } from "./objects.js";
import { surround } from "./patch.js";
import { isScratch, opaqueBounds, transformed } from "./pixels.js";

/** @typedef {import("./entity.js").Bounds} Bounds */
/** @typedef {{scaleX: number, scaleY: number, x: number, y: number}} Camera It takes the world to a canvas's pixels. */

/**
 * @typedef {object} Drawn
 * @property {HTMLCanvasElement} canvas
 * @property {Bounds} bounds In the canvas's pixels.
 * @property {unknown} paint Its picture or its colour.
 * @property {() => Bounds | false | undefined} opaque Likewise, worked out only if it is needed.
 */

/**
 * What is remembered of an object's art. Places are from its position.
 * @typedef {object} Likeness
 * @property {Bounds} [frame] Where it was last found.
 * @property {unknown} [paint]
 * @property {Bounds[]} near Where the drawings near it were in the last frame.
 * @property {number} x
 * @property {number} y
 */

// These bound the work of a frame.
const MOST_DRAWN = 4000, MOST_CAMERAS = 6, MOST_SAMPLES = 8, MOST_SHIFTS = 3;
// Games round where they draw, by up to this many units.
const DRAWING_SLACK = 1.01;
// Art is at most so many times larger or smaller than its body.
const MOST_ART_RATIO = 6;
// A move must be this long to tell what comes along from what stays behind.
const LEAST_TELLING_MOVE = 2 * DRAWING_SLACK;

/** @param {number} a @param {number} b */
const isClose = (a, b) => Math.abs(a - b) <= DRAWING_SLACK;
/** @param {Bounds} a @param {Bounds} b */
const isSamePlace = (a, b) => a.every((edge, i) => isClose(edge, b[i]));

/** Whether two rectangles share their corner, their centre or the middle of their base. @param {Bounds} a @param {Bounds} b */
function linesUp(a, b) {
  const isCentred = isClose((a[0] + a[2]) / 2, (b[0] + b[2]) / 2);
  return (isClose(a[0], b[0]) && isClose(a[1], b[1])) || (isCentred && (isClose((a[1] + a[3]) / 2, (b[1] + b[3]) / 2) || isClose(a[3], b[3])));
}

/** How alike two rectangles are, from 0 to 1. @param {Bounds} a @param {Bounds} b */
function likeness(a, b) {
  const width = Math.min(a[2], b[2]) - Math.max(a[0], b[0]), height = Math.min(a[3], b[3]) - Math.max(a[1], b[1]);
  if (!(width > 0 && height > 0)) return 0;
  const widthA = a[2] - a[0], heightA = a[3] - a[1], widthB = b[2] - b[0], heightB = b[3] - b[1];
  if (Math.max(widthA / widthB, widthB / widthA, heightA / heightB, heightB / heightA) > MOST_ART_RATIO) return 0;
  return (width * height) / (widthA * heightA + widthB * heightB - width * height);
}

/** @param {Bounds} bounds @param {Camera} camera @param {{x: number, y: number}} origin @returns {Bounds} */
const unproject = (bounds, camera, origin) =>
  bounds.map((edge, i) => (i % 2 ? (edge - camera.y) / camera.scaleY - origin.y : (edge - camera.x) / camera.scaleX - origin.x));

/** @param {ObjectEntity} body @param {Camera} camera @returns {Bounds} */
const project = (body, camera) =>
  (body.box ?? []).map((edge, i) => (i % 2 ? (edge + body.y) * camera.scaleY + camera.y : (edge + body.x) * camera.scaleX + camera.x));

/** @template T @param {Map<string, {value: T, count: number}>} tally @param {string} key @param {T} value */
function vote(tally, key, value) {
  const entry = tally.get(key) ?? { value, count: 0 };
  entry.count++;
  tally.set(key, entry);
}

/** @template T @param {Map<string, {value: T, count: number}>} tally @param {number} most */
const leaders = (tally, most) => [...tally.values()].sort((a, b) => b.count - a.count).slice(0, most);

export class Drawing {
  /** @type {Drawn[]} */
  drawn = [];
  /** The transforms that were in force in this frame. @type {Map<string, {value: Camera, count: number}>} */
  cameras = new Map();
  /** @type {Camera} */
  camera = { scaleX: 1, scaleY: 1, x: 0, y: 0 };
  /** Whether the game has said where its camera is. */
  isCameraGiven = false;
  /** @type {HTMLCanvasElement | undefined} */
  canvas = undefined;
  /** @type {WeakMap<ObjectEntity, Likeness>} */
  likenesses = new WeakMap();
  /** Whether any object is waiting for its art. A game on an engine has none, and pays nothing. */
  isWanted = false;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.world = session.world;
    const pens = typeof CanvasRenderingContext2D === "undefined" ? undefined : CanvasRenderingContext2D.prototype;
    /** @param {string} name @param {(pen: CanvasRenderingContext2D, values: unknown[]) => void} note */
    const hook = (name, note) => surround(pens, name, (call, values, pen) => {
      const result = call();
      if (this.isWanted && session.isInFrame && this.drawn.length < MOST_DRAWN && !isScratch(pen)) session.guard(() => note(pen, values));
      return result;
    });
    hook("save", (pen) => this.noteCamera(pen.getTransform()));
    hook("fillRect", (pen, values) => this.note(pen, values.map(Number), pen.fillStyle));
    hook("drawImage", (pen, [image, ...numbers]) => this.noteImage(pen, /** @type {ImageBitmap} */ (image), numbers.map(Number)));
  }

  /** @param {DOMMatrix} matrix */
  noteCamera({ a, b, c, d, e, f }) {
    if (a > 0 && d > 0 && !b && !c) vote(this.cameras, `${a} ${d} ${e} ${f}`, { scaleX: a, scaleY: d, x: e, y: f });
  }

  /** @param {CanvasRenderingContext2D} pen @param {ImageBitmap} image @param {number[]} numbers */
  noteImage(pen, image, numbers) {
    const whole = [Reflect.get(image, "naturalWidth") ?? image.width, Reflect.get(image, "naturalHeight") ?? image.height];
    const [left, top, width, height] = numbers.length === 8 ? numbers : [0, 0, ...whole];
    const target = numbers.length === 2 ? [...numbers, ...whole] : numbers.slice(-4);
    this.note(pen, target, image, () => {
      const part = opaqueBounds(image, left, top, width, height);
      return part && transformed(part, { a: target[2] / width, b: 0, c: 0, d: target[3] / height, e: target[0], f: target[1] });
    });
  }

  /** @param {CanvasRenderingContext2D} pen @param {number[]} rectangle @param {unknown} paint @param {Drawn["opaque"]} [opaque] */
  note(pen, [x, y, width, height], paint, opaque) {
    if (!pen.globalAlpha) return;
    const matrix = pen.getTransform(), bounds = transformed([x, y, x + width, y + height], matrix);
    this.noteCamera(matrix);
    this.drawn.push({
      canvas: pen.canvas, bounds, paint,
      opaque() {
        const part = opaque?.();
        return opaque ? part && transformed(part, matrix) : bounds;
      },
    });
  }

  /** @param {number} x @param {number} y @param {number} zoom */
  setCamera(x, y, zoom) {
    this.camera = { scaleX: zoom, scaleY: zoom, x: -x * zoom, y: -y * zoom };
    this.isCameraGiven = true;
  }

  look() {
    this.isWanted ||= this.world.due.some((entity) => entity instanceof ObjectEntity && Boolean(entity.position));
  }

  finish() {
    if (this.drawn.length > 0) {
      const all = [...this.world.entities.values()];
      const bodies = all.filter((entity) => entity instanceof ObjectEntity).filter((body) => body.box);
      if (!this.isCameraGiven) this.findCamera(bodies);
      const found = bodies.map((body) => this.findArt(body)), isCameraSure = this.isCameraGiven || found.some(Boolean);
      bodies.forEach((body, i) => this.showArt(body, found[i], isCameraSure));
      for (const grid of all) if (grid instanceof GridEntity && isCameraSure) this.findTiles(grid);
    }
    this.drawn = [];
    this.cameras.clear();
  }

  /** Takes the transform under which the drawings best cover the bodies. @param {ObjectEntity[]} bodies */
  findCamera(bodies) {
    // Those that were drawn a frame ago are likely to be in view.
    const samples = [...bodies.filter((body) => body.art), ...bodies.filter((body) => !body.art)].slice(0, MOST_SAMPLES);
    /** @param {Camera} camera */
    const scoreOf = (camera) => samples.reduce((sum, body) => {
      const box = project(body, camera);
      return sum + this.drawn.reduce((best, { bounds }) => Math.max(best, likeness(bounds, box)), 0);
    }, 0);
    const seen = leaders(this.cameras, MOST_CAMERAS).map(({ value }) => value);
    let best = 0;
    for (const camera of [...seen, this.camera, ...this.shiftsOf(seen[0] ?? this.camera, samples)]) {
      const score = scoreOf(camera);
      if (score <= best) continue;
      best = score;
      this.camera = camera;
    }
  }

  /** A game that subtracts its camera by hand draws several bodies off by the same amount. @param {Camera} camera @param {ObjectEntity[]} samples */
  shiftsOf(camera, samples) {
    /** @type {Map<string, {value: Camera, count: number}>} */
    const shifts = new Map();
    for (const body of samples) {
      const box = project(body, camera), frame = this.likenesses.get(body)?.frame;
      const [left, top, right, bottom] = frame ? project(/** @type {ObjectEntity} */ ({ x: body.x, y: body.y, box: frame }), camera) : box;
      for (const { bounds } of this.drawn) {
        if (!isClose(bounds[2] - bounds[0], right - left) || !isClose(bounds[3] - bounds[1], bottom - top)) continue;
        const x = camera.x + bounds[0] - left, y = camera.y + bounds[1] - top;
        vote(shifts, `${Math.round(x)} ${Math.round(y)}`, { ...camera, x, y });
      }
    }
    return leaders(shifts, MOST_SHIFTS).filter(({ count }) => count > 1).map(({ value }) => value);
  }

  /** @param {ObjectEntity} body @returns {Drawn | undefined} */
  findArt(body) {
    const known = this.likenesses.get(body) ?? { near: [], x: body.x, y: body.y }, box = project(body, this.camera);
    const near = this.drawn.filter(({ bounds }) => likeness(bounds, box) > 0).sort((a, b) => likeness(b.bounds, box) - likeness(a.bounds, box));
    const frames = near.map(({ bounds }) => unproject(bounds, this.camera, body));
    const hasMoved = Math.hypot(body.x - known.x, body.y - known.y) > LEAST_TELLING_MOVE;
    let at = frames.findIndex((frame) => known.frame && isSamePlace(frame, known.frame));
    if (at < 0) at = frames.findIndex((frame) => linesUp(frame, body.box ?? []) || (hasMoved && known.near.some((old) => isSamePlace(old, frame))));
    if (hasMoved || known.near.length === 0) Object.assign(known, { near: frames, x: body.x, y: body.y });
    if (at >= 0) Object.assign(known, { frame: frames[at], paint: near[at].paint });
    this.likenesses.set(body, known);
    return near[at];
  }

  /** @param {ObjectEntity} body @param {Drawn | undefined} drawn @param {boolean} isCameraSure */
  showArt(body, drawn, isCameraSure) {
    const known = this.likenesses.get(body);
    if (drawn) {
      const opaque = drawn.opaque(), art = opaque && unproject(opaque, this.camera, body);
      this.canvas = drawn.canvas;
      if (!art || !body.art || !isSamePlace(art, body.art)) body.show(art);
    } else if (known?.frame && this.canvas) {
      const [left, top, right, bottom] = project(body, this.camera);
      const isInView = left >= 0 && top >= 0 && right <= this.canvas.width && bottom <= this.canvas.height;
      const isGone = isCameraSure || this.drawn.every(({ paint }) => paint !== known.paint);
      // What is out of view may only have been culled.
      if (isInView) body.show(isGone ? false : undefined);
    }
    this.world.gather(body);
  }

  /** @param {GridEntity} grid */
  findTiles(grid) {
    const [width, height] = grid.cellSize();
    for (const drawn of this.drawn) {
      const bounds = unproject(drawn.bounds, this.camera, grid), column = Math.round(bounds[0] / width), row = Math.round(bounds[1] / height);
      if (!isSamePlace(bounds, [column * width, row * height, (column + 1) * width, (row + 1) * height])) continue;
      const value = grid.valueAt(column, row);
      // A body may stand exactly on an empty cell.
      const isEmpty = !value || value === "." || value === " " || Number(value) < 0;
      if (!isEmpty && !grid.drawn.has(value) && drawn.opaque()) grid.drawn.add(value);
    }
  }

  view() {
    const { canvas } = this;
    if (!canvas?.toDataURL) return undefined;
    const corners = unproject([0, 0, canvas.width, canvas.height], this.camera, { x: 0, y: 0 });
    return { canvas, min: corners.slice(0, 2), max: corners.slice(2) };
  }
}
