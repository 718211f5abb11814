// The game's own objects, for games with no physics library.

import { Entity, fold } from "./entity.js";
import { classOf, dataOf, isObject } from "./vars.js";

/** @typedef {import("./entity.js").Marks} Marks */
/** @typedef {Record<string, number>} Numbers */
/** @typedef {{holder: Numbers, x: string, y: string}} Place Where an object keeps a vector. */

const POSITIONS = ["x y", "pos", "position"];
const SIZES = ["w h", "width height", "size"];
// Tracking an object asks for its velocity, health and ground flag, so these are read even through a getter.
const TRACKED_GETTERS = new Set(`vx vy velX velY dx dy velocityX velocityY speedX speedY vel velocity speed hp health
  grounded onGround isGrounded isOnGround`.split(/\s+/));
const OPTIONS = ["solid", "sensor", "oneWay", "projectile", "centered", "layer", "mask", "w", "h", "radius", "offset", "inset", "label", "owner", "perFrame"];

/** @param {object} object @param {string} spelling Two fields, or one that holds a vector. @returns {Place | undefined} */
function findVector(object, spelling) {
  const [first, second] = spelling.split(" "), holder = second ? object : Object(Reflect.get(object, first));
  const pairs = second ? [[first, second]] : [["x", "y"], ["w", "h"], ["width", "height"], ["0", "1"]];
  for (const [x, y] of pairs) if (typeof holder[x] === "number" && typeof holder[y] === "number") return { holder, x, y };
  return undefined;
}

/** @param {object} object @param {string[]} spellings @returns {(() => Place) | undefined} */
function readerOf(object, spellings) {
  for (const spelling of spellings) {
    const place = findVector(object, spelling);
    // A game may replace a vector with a new one.
    if (place) return place.holder === object ? () => place : () => Object.assign(place, { holder: Reflect.get(object, spelling) });
  }
  return undefined;
}

/** @param {unknown} a @param {unknown} b */
const isSameOption = (a, b) => a === b || (Array.isArray(a) && Array.isArray(b) && a.join() === b.join());

/** The objects under one name. */
class Tracked {
  /** @param {string} name @param {unknown} things @param {HitstopTrackOptions<object>} options */
  constructor(name, things, options) {
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    this.name = name;
    this.things = things;
    this.functions = given.filter(([, value]) => typeof value === "function");
    /** Whether an object that is known needs no second thought. */
    this.isPlain = this.functions.length === 0;
    /** @type {Marks} */
    this.marks = { name, label: name, ...Object.fromEntries(given.filter(([, value]) => typeof value !== "function")) };
  }

  current() {
    return typeof this.things === "function" ? this.things() : this.things;
  }

  /** @returns {Iterable<object>} */
  members() {
    const things = this.current();
    if (!things || typeof things !== "object") return [];
    if (things instanceof Map) return things.values();
    return Symbol.iterator in things ? things : (things.getChildren?.() ?? [things]);
  }

  /** @param {object} item @param {Marks | undefined} old It is returned if nothing has changed. @returns {Marks} */
  marksOf(item, old) {
    if (this.isPlain) return this.marks;
    const answers = this.functions.map(([key, ask]) => [key, ask(item) ?? Reflect.get(this.marks, key)]);
    if (old?.name === this.name && answers.every(([key, value]) => isSameOption(Reflect.get(old, key), value))) return old;
    return { ...this.marks, ...Object.fromEntries(answers.filter(([, value]) => value !== undefined)) };
  }

  /** A function overrides an object's own size, and a number is only for those that have none. @param {string} key */
  overrides(key) { return this.functions.some(([name]) => name === key); }
}

export class ObjectEntity extends Entity {
  /** @type {Numbers} */
  object;
  /** Its shape's edges, from its position. @type {import("./entity.js").Bounds | undefined} */
  box = undefined;

  /** @param {object} object @param {Tracked} tracked */
  constructor(object, tracked) {
    super();
    this.object = /** @type {Numbers} */ (object);
    this.tracked = tracked;
    this.position = readerOf(object, POSITIONS);
    this.size = this.position && readerOf(object, SIZES);
    this.watching = this.position && { readsGetters: TRACKED_GETTERS };
  }

  /** @override */
  identity() { return { class: classOf(this.object), type: "object" }; }

  /** @override */
  inspect() { this.watch(this.object, this.watching); }

  /** @override */
  read() {
    if (!this.position) return;
    const { holder, x, y } = this.position();
    this.place(Number(holder[x]), Number(holder[y]), 0);
  }

  ownRadius() { return Number(this.object.radius ?? this.object.r) || 0; }

  /** @override */
  fingerprint() {
    if (!this.position) return 0;
    const size = this.size?.();
    return size ? fold(size.holder[size.x], size.holder[size.y]) : fold(this.ownRadius(), Number(this.object.size) || 0);
  }

  /** @param {Marks} marks */
  extent(marks) {
    const size = this.size?.(), side = !size && typeof this.object.size === "number" ? this.object.size : 0;
    /** @param {"w" | "h" | "radius"} key @param {number} own */
    const choose = (key, own) => (this.tracked.overrides(key) ? (marks[key] ?? own) : own || (marks[key] ?? 0));
    const ownRadius = size || side ? 0 : this.ownRadius();
    const width = choose("w", size ? size.holder[size.x] : side), height = choose("h", size ? size.holder[size.y] : side);
    const isRound = (this.tracked.overrides("radius") && marks.radius) || !width || (ownRadius && !this.tracked.overrides("w"));
    return { width, height, radius: isRound ? choose("radius", ownRadius) : 0 };
  }

  /** @override @param {Marks} marks */
  describe(marks) {
    if (!this.position) return {};
    const { width, height, radius } = this.extent(marks), [x, y] = marks.offset ?? [0, 0];
    const [left, top, right, bottom] = Array.isArray(marks.inset) ? marks.inset : Array(4).fill(marks.inset ?? 0);
    if (radius) {
      const circle = radius - left;
      this.box = [x - circle, y - circle, x + circle, y + circle];
      return { shapes: [{ circle, offset: x || y ? [x, y] : undefined }] };
    }
    if (!width) return { shapes: [] };
    const corner = marks.centered ? [x - width / 2, y - height / 2] : [x, y];
    const box = [corner[0] + left, corner[1] + top, corner[0] + width - right, corner[1] + height - bottom];
    const offset = [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
    this.box = box;
    return { shapes: [{ box: [width - left - right, height - top - bottom], offset: offset[0] || offset[1] ? offset : undefined }] };
  }

  /** @override @param {number} x @param {number} y */
  setPosition(x, y) {
    if (!this.position) throw new Error("it has no position");
    const place = this.position();
    Object.assign(place.holder, { [place.x]: x, [place.y]: y });
  }

  /** @override */
  destroy() {
    const things = this.tracked.current();
    if (Array.isArray(things)) things.splice(things.indexOf(this.object), 1);
    else if (things instanceof Set) things.delete(this.object);
    else throw new Error("only a member of an array or a set can be destroyed");
  }
}

/** The body that an engine has for an object, if it is an engine's. @param {object} object @returns {object | undefined} */
export function engineBodyOf(object) {
  if (!("body" in object)) return isEngineBody(object) ? object : undefined;
  const held = dataOf(object, "body"), body = isObject(held) && !("isTilemap" in object) ? held : object;
  return isEngineBody(body) ? body : undefined;
}

/** @param {object} object */
const isEngineBody = (object) => "isBody" in object || "isTilemap" in object || "collisionFilter" in object || "getFixtureList" in object;

export class ObjectSource {
  /** @type {Map<string, Tracked>} */
  tracked = new Map();

  /** @param {import("./world.js").World} world */
  constructor(world) {
    this.world = world;
  }

  /** @param {string} name @param {unknown} things @param {HitstopTrackOptions<object>} options */
  track(name, things, options) {
    if (this.tracked.get(name)?.things === things) return;
    this.tracked.set(name, new Tracked(name, things, options));
    for (const key of Object.keys(options)) {
      if (!OPTIONS.includes(key)) this.world.problem(`hitstop.track("${name}") has no option ${key}`, `use one of ${OPTIONS.join(", ")}`);
    }
  }

  look() {
    for (const tracked of this.tracked.values()) this.world.attempt(() => this.lookAt(tracked));
  }

  /** @param {Tracked} tracked */
  lookAt(tracked) {
    const { world } = this, make = (/** @type {object} */ object) => new ObjectEntity(object, tracked);
    for (const object of tracked.members()) {
      if (!isObject(object)) continue;
      const next = world.order[world.seen];
      if (next?.key === object && next instanceof ObjectEntity && next.tracked === tracked && tracked.isPlain && !next.isGone) {
        world.see(object, make);
        continue;
      }
      const body = engineBodyOf(object), key = body ?? object;
      // A sprite that has lost its body has left the game.
      if (world.broken.has(key) || (!body && "ignoreDestroy" in object && !dataOf(object, "scene"))) continue;
      try {
        world.mark(key, tracked.marksOf(object, world.marks.get(key)));
      } catch (error) {
        world.mark(key, tracked.marks);
        world.leaveOut(key, error);
        continue;
      }
      if (!body) world.see(object, make);
      else if (body !== object && dataOf(body, "gameObject") !== object) world.hold(body, object);
    }
  }
}
