// One thing in the world, and the components that say what has changed in it.

import { joined } from "./layouts.js";
import { Watch } from "./vars.js";

/** @typedef {Record<string, unknown>} Shape A shape as docs/worlds.md has it. */
/** @typedef {number[]} Bounds Left, top, right and bottom. */

/**
 * What a game may say about a body that the adapter cannot see.
 * @typedef {object} Marks
 * @property {string} [name] What it is tracked as.
 * @property {string} [label]
 * @property {boolean} [solid]
 * @property {boolean} [sensor]
 * @property {boolean | number[]} [oneWay]
 * @property {boolean} [projectile]
 * @property {number} [layer]
 * @property {number} [mask]
 * @property {object} [owner]
 * @property {boolean} [centered]
 * @property {boolean} [perFrame]
 * @property {number} [w]
 * @property {number} [h]
 * @property {number} [radius]
 * @property {number[]} [offset]
 * @property {number | number[]} [inset]
 */

/**
 * @typedef {object} Parts
 * @property {Shape[]} [shapes]
 * @property {number} [group]
 * @property {number[]} [ignores]
 * @property {{rows: unknown, tileSize: unknown, kinds?: unknown, columns?: number, drawn?: unknown[]}} [tileMap]
 * @property {string[]} [signals] The kinds of callback that hear of its overlaps.
 */

/** @typedef {Marks & Parts} Description */
/** @typedef {{class?: string, type?: string, name?: string, root?: boolean}} Identity */

/**
 * Folds a value into a fingerprint.
 * @param {number} print
 * @param {number | boolean} value
 */
export const fold = (print, value) => print * 1.0009765625 + +value + 1;

/**
 * Drops the digits that are only drawn, or are rounding noise.
 * @param {number} value
 */
export const brief = (value) => Math.round(value * 1e5) / 1e5;

/**
 * A subclass reads one engine's kind of body, and declares the field that holds that before it assigns it.
 * Otherwise V8 ties the field to the layout of the first body, and once the engine changes that, tries for ever to optimise the survey, and fails.
 */
export class Entity {
  id = 0;
  /** How its part of a line begins. */
  head = "";
  /** What the world knows it by. @type {object} */
  key = this;
  // Were these 0 at first, V8 would lay every entity out anew at the first fraction.
  x = NaN;
  y = NaN;
  angle = NaN;
  vx = NaN;
  vy = NaN;
  // The text of its Transform is kept in parts, since joining strings is most of a frame's cost, and few bodies turn.
  beforeY = "";
  afterY = "";
  /** A still entity is read only in a survey, and the others at every step. */
  isStill = false;
  isPlaced = false;
  isGone = false;
  hasChanged = false;
  hasVelocity = false;
  /** @type {boolean | undefined} */
  grounded = undefined;
  lastLook = 0;
  /** Its place in the order in which the world sees things. */
  at = 0;
  /** @type {number | undefined} */
  print = undefined;
  /** @type {Record<string, string | undefined>} */
  sent = {};
  /** The components to send, as members of an object. */
  changes = "";
  /** The names of the components to remove, each after a comma. */
  removals = "";
  /** The objects that hold its variables. @type {Watch[]} */
  watches = [];
  /** @type {Entity | undefined} */
  parent = undefined;
  /** @type {Bounds | false | undefined} */
  art = undefined;

  label() { return "body"; }
  /** @returns {Identity} */
  identity() { return {}; }
  /** Calls place, and speed and stand if it can. */
  read() {}
  /** Calls watch and show. Unlike read, it is left out of the steps that only move bodies. */
  inspect() {}
  /** A number that changes when the description does. */
  fingerprint() { return 0; }
  /** @param {Marks} _marks @returns {Description} */
  describe(_marks) { return {}; }
  /** @param {number} _x @param {number} _y */
  setPosition(_x, _y) { throw new Error("its position cannot be set"); }
  /** @param {number} _x @param {number} _y */
  setVelocity(_x, _y) { throw new Error("its velocity is not an engine's; set the variables that hold it"); }
  destroy() { throw new Error("it cannot be destroyed"); }

  /** @param {number} x @param {number} y @param {number} angle */
  place(x, y, angle) {
    if (this.isPlaced && Object.is(x, this.x) && Object.is(y, this.y) && Object.is(angle, this.angle)) return;
    if (!this.isPlaced || !Object.is(x, this.x)) this.beforeY = `"Transform":{"position":[${x},`;
    if (!this.isPlaced || !Object.is(angle, this.angle)) this.afterY = `],"rotation":${angle}}`;
    this.isPlaced = true;
    this.x = x;
    this.y = y;
    this.angle = angle;
    this.changes = joined(this.changes, this.beforeY + y + this.afterY);
  }

  /** @param {number} vx @param {number} vy */
  speed(vx, vy) {
    if (this.hasVelocity && Object.is(vx, this.vx) && Object.is(vy, this.vy)) return;
    this.hasVelocity = true;
    this.vx = vx;
    this.vy = vy;
    this.changes = joined(this.changes, `"Velocity":{"linear":[${vx},${vy}]}`);
  }

  /** @param {boolean} grounded */
  stand(grounded) {
    if (grounded !== this.grounded) this.changes = joined(this.changes, `"Body":{"grounded":${grounded}}`);
    this.grounded = grounded;
  }

  /** Sets a component if it has changed, or removes it. @param {string} name @param {object | undefined} value */
  put(name, value) {
    const text = JSON.stringify(value);
    if (text === this.sent[name]) return;
    this.sent[name] = text;
    if (value) this.changes = joined(this.changes, `"${name}":${text}`);
    else this.removals += `,"${name}"`;
  }

  /** @param {Bounds | false | undefined} art Where it is drawn, from its position; false if it is hidden, and nothing if that is not known. */
  show(art) {
    const old = this.art;
    if (art === old || (art && old && art.every((edge, i) => brief(edge) === old[i]))) return;
    const edges = art && art.map(brief);
    this.art = edges;
    if (edges) this.put("Art", { visible: true, min: edges.slice(0, 2), max: edges.slice(2) });
    else this.put("Art", edges === false ? { visible: false } : undefined);
  }

  /** Makes an object's fields its variables. @param {object} object @param {import("./vars.js").Watching} [how] */
  watch(object, how) {
    for (const watch of this.watches) if (watch.object === object) return;
    this.watches.push(new Watch(object, how));
  }
}
