// The game's own objects and tile grids, for games with no physics library.

import { Entity, fold } from "./world.js";

/**
 * @typedef {import("./world.js").Marks & {centered?: boolean, perFrame?: boolean}} TrackOptions
 * @typedef {NonNullable<Parameters<Hitstop["tiles"]>[3]>} TileOptions
 * @typedef {Record<string, number>} Numbers
 * @typedef {{holder: Numbers, x: string, y: string}} Place Where an object keeps a vector.
 */

const POSITIONS = ["x y", "pos", "position"];
const SIZES = ["w h", "width height", "size"];
const VELOCITIES = ["vx vy", "velX velY", "dx dy", "velocityX velocityY", "speedX speedY", "vel", "velocity", "speed"];
const GROUND_FLAGS = ["grounded", "onGround", "isGrounded", "isOnGround"];
// A speed this many times a frame's move is a speed a second.
const PER_SECOND_RATIO = 8;

/** @param {object} object @param {string[]} spellings Two fields, or one that holds a vector. @returns {Place | undefined} */
function findVector(object, spellings) {
  for (const spelling of spellings) {
    const [first, second] = spelling.split(" "), holder = second ? object : Object(Reflect.get(object, first));
    const pairs = second ? [[first, second]] : [["x", "y"], ["w", "h"], ["width", "height"], ["0", "1"]];
    for (const [x, y] of pairs) if (typeof holder[x] === "number" && typeof holder[y] === "number") return { holder, x, y };
  }
  return undefined;
}

/** The objects under one name. */
class Tracked {
  /** @param {string} name @param {unknown} things @param {TrackOptions} options */
  constructor(name, things, { centered, perFrame, ...marks }) {
    this.things = things;
    this.centered = centered;
    /** Whether velocities are distances a frame. Unless the game says, it is learnt from the first move. */
    this.perFrame = perFrame;
    this.marks = { ...marks, label: name };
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
}

class ObjectEntity extends Entity {
  hp = NaN;

  /** @param {object} object @param {Tracked} tracked @param {import("./world.js").World} world */
  constructor(object, tracked, world) {
    super();
    this.object = /** @type {Numbers} */ (object);
    this.tracked = tracked;
    this.world = world;
    this.groundFlag = GROUND_FLAGS.find((name) => typeof Reflect.get(object, name) === "boolean");
    this.positions = readerOf(object, POSITIONS);
    this.sizes = readerOf(object, SIZES);
    this.velocities = readerOf(object, VELOCITIES);
  }

  /** @override */
  read() {
    const position = this.positions(), velocity = this.velocities();
    if (!position) return;
    const x = position.holder[position.x], y = position.holder[position.y];
    if (velocity) this.readVelocity(velocity.holder[velocity.x], velocity.holder[velocity.y], x - this.x, y - this.y);
    this.place(Number(x), Number(y), 0);
    if (this.groundFlag) this.stand(Boolean(this.object[this.groundFlag]));
    const hp = this.object.hp ?? this.object.health;
    if (typeof hp === "number" && !Object.is(hp, this.hp)) this.changes += `,"Health":{"hp":${(this.hp = hp)}}`;
  }

  /** @param {number} vx @param {number} vy @param {number} dx @param {number} dy The move since the last look. */
  readVelocity(vx, vy, dx, dy) {
    if (this.tracked.perFrame === undefined && this.isPlaced && (vx || vy) && (dx || dy)) {
      this.tracked.perFrame = Math.hypot(vx, vy) < PER_SECOND_RATIO * Math.hypot(dx, dy);
    }
    if (this.tracked.perFrame !== undefined || (!vx && !vy)) this.speed(vx * this.scale(), vy * this.scale());
  }

  scale() { return this.tracked.perFrame ? 1 / (this.world.dt || 1) : 1; }

  extent() {
    const size = this.sizes(), side = typeof this.object.size === "number" ? this.object.size : 0;
    return size ? [size.holder[size.x], size.holder[size.y]] : [side, side];
  }

  radius() { return Number(this.object.radius ?? this.object.r) || 0; }

  /** @override */
  fingerprint() {
    const size = this.sizes();
    return size ? fold(size.holder[size.x], size.holder[size.y]) : fold(this.radius(), Number(this.object.size) || 0);
  }

  /** @override */
  describe() {
    const [width, height] = this.extent(), radius = width ? 0 : this.radius();
    if (!this.positions()) throw new Error(`"${this.tracked.marks.label}" has no x and y, pos or position`);
    this.length = Math.max(width, height, 2 * radius) || Infinity;
    if (radius) return { shapes: [{ circle: radius }] };
    return { shapes: width ? [{ box: [width, height], offset: this.tracked.centered ? undefined : [width / 2, height / 2] }] : [] };
  }

  /** Its left, top, right and bottom. */
  edges() {
    const [width, height] = this.extent(), part = this.tracked.centered ? 0.5 : 0;
    return [this.x - width * part, this.y - height * part, this.x + width * (1 - part), this.y + height * (1 - part)];
  }

  /** @override @param {number} dx @param {number} dy */
  wasPushedOut(dx, dy) {
    const [left, top, right, bottom] = this.edges();
    return [...this.world.entities.values()].some((other) => {
      if (!(other instanceof ObjectEntity) || !other.tracked.marks.solid) return false;
      const [otherLeft, otherTop, otherRight, otherBottom] = other.edges();
      const wasNear = left - dx <= otherRight && right - dx >= otherLeft && top - dy <= otherBottom && bottom - dy >= otherTop;
      return wasNear && (Math.abs(dx) > Math.abs(dy) ? right === otherLeft || left === otherRight : bottom === otherTop || top === otherBottom);
    });
  }

  /** @override @param {number} x @param {number} y */
  setPosition(x, y) {
    const position = this.positions();
    if (position) Object.assign(position.holder, { [position.x]: x, [position.y]: y });
  }

  /** @override @param {number} x @param {number} y */
  setVelocity(x, y) {
    const velocity = this.velocities();
    if (!velocity) throw new Error("it has no velocity");
    Object.assign(velocity.holder, { [velocity.x]: x / this.scale(), [velocity.y]: y / this.scale() });
  }

  /** @override */
  destroy() {
    const things = this.tracked.current();
    if (Array.isArray(things)) things.splice(things.indexOf(this.object), 1);
    else if (things instanceof Set) things.delete(this.object);
    else throw new Error("only a member of an array or a set can be destroyed");
  }
}

/** @param {object} object @param {string[]} spellings @returns {() => Place | undefined} */
function readerOf(object, spellings) {
  const spelling = spellings.find((each) => findVector(object, [each])), place = spelling && findVector(object, [spelling]);
  if (!place) return () => undefined;
  // A game may replace a vector with a new one.
  return place.holder === object ? () => place : () => Object.assign(place, { holder: Reflect.get(object, spelling) });
}

class GridEntity extends Entity {
  /** @type {unknown[]} */
  copy = [];
  changeCount = 0;

  /** @param {Grid} grid */
  constructor(grid) {
    super();
    this.grid = grid;
    this.isStill = true;
  }

  /** @override */
  read() { this.place(this.grid.options.x ?? 0, this.grid.options.y ?? 0, 0); }

  /** @returns {ArrayLike<unknown>[]} */
  rows() { return typeof this.grid.rows === "function" ? this.grid.rows() : this.grid.rows; }

  /** @override */
  fingerprint() {
    const { copy } = this;
    let at = 0;
    for (const row of this.rows()) {
      const cells = typeof row === "string" ? [row] : row;
      for (let column = 0; column < cells.length; column++, at++) {
        if (copy[at] === cells[column]) continue;
        copy[at] = cells[column];
        this.changeCount++;
      }
    }
    return fold(this.changeCount, at);
  }

  /** @override */
  describe() {
    const { tileSize, options: { solid, sensor, oneWay, layer, mask } } = this.grid;
    const box = typeof tileSize === "number" ? [tileSize, tileSize] : tileSize;
    const boxes = Array.isArray(solid) ? Object.fromEntries(solid.map((value) => [value, [{ box }]])) : undefined;
    const kinds = boxes ? { ...boxes, ...this.grid.options.kinds } : this.grid.options.kinds;
    const rows = this.rows().map((row) => (typeof row === "string" ? row : Array.from(row)));
    return { tileMap: { rows, tileSize, kinds }, sensor, oneWay, layer, mask };
  }
}

/** @typedef {{rows: ArrayLike<unknown>[] | (() => ArrayLike<unknown>[]), tileSize: number | number[], options: TileOptions}} Grid */

/** The body that an engine has for an object, if it is an engine's. @param {object} object @returns {object | undefined} */
export function engineBodyOf(object) {
  const body = Reflect.get(object, "body") ?? object;
  return body.isBody || body.isTilemap || body.collisionFilter || body.getFixtureList ? body : undefined;
}

export class ObjectSource {
  /** @type {Map<string, Tracked>} */
  tracked = new Map();
  /** @type {Map<string, Grid>} */
  grids = new Map();

  /** @param {import("./world.js").World} world */
  constructor(world) {
    this.world = world;
  }

  /** @param {string} name @param {unknown} things @param {TrackOptions} options */
  track(name, things, options) {
    if (this.tracked.get(name)?.things !== things) this.tracked.set(name, new Tracked(name, things, options));
  }

  /** @param {string} name @param {Grid} grid */
  tiles(name, grid) {
    if (this.grids.get(name)?.rows === grid.rows) return;
    this.grids.set(name, grid);
    this.world.mark(grid, { label: name });
  }

  look() {
    const { world } = this;
    for (const grid of this.grids.values()) world.guard(() => world.see(grid, () => new GridEntity(grid)));
    for (const tracked of this.tracked.values()) {
      /** @param {object} object */
      const make = (object) => {
        world.mark(object, tracked.marks);
        return new ObjectEntity(object, tracked, world);
      };
      world.guard(() => {
        for (const object of tracked.members()) {
          if (!object) continue;
          const body = engineBodyOf(object);
          if (body) world.mark(body, tracked.marks);
          else world.see(object, make);
        }
      });
    }
  }
}
