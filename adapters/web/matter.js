// Matter, on its own or inside Phaser.

import { Entity, brief, fold } from "./world.js";

/** @typedef {Matter.Body & {positionPrev: Matter.Vector, deltaTime?: number}} MatterBody */
/** @typedef {Matter.Engine & {events: Record<string, (() => void)[] | undefined>}} MatterEngine */

// Matter's velocities are distances in this many milliseconds.
const MATTER_DELTA = 1000 / 60;

/** @param {object} object @returns {object is MatterEngine} */
export const isMatterEngine = (object) => "world" in object && "pairs" in object && "timing" in object;

class MatterEntity extends Entity {
  /** @param {MatterBody} body @param {MatterSource} source */
  constructor(body, source) {
    super();
    this.body = body;
    this.source = source;
  }

  /** @override */
  label() { return this.source.nameOf(this.body) ?? this.body.label; }

  /** @override */
  read() {
    const { position, positionPrev, angle, deltaTime, isStatic } = this.body;
    this.place(position.x, position.y, angle);
    // Body.velocity changes its unit in the middle of an update; the two positions do not.
    const perSecond = 1000 / (deltaTime || MATTER_DELTA);
    if (!isStatic) this.speed(brief((position.x - positionPrev.x) * perSecond), brief((position.y - positionPrev.y) * perSecond));
  }

  /** @override */
  fingerprint() {
    const { area, vertices, parts, isStatic, isSensor, collisionFilter: { category = 1, mask = -1, group = 0 } } = this.body;
    let print = fold(fold(fold(fold(fold(fold(area, vertices.length), isStatic), isSensor), category), mask), group);
    for (let i = 1; i < parts.length; i++) print = fold(print, parts[i].isSensor);
    return print;
  }

  /** @override */
  describe() {
    const { position, angle, parts, bounds, isStatic, isSensor, collisionFilter } = this.body;
    const cos = Math.cos(angle), sin = Math.sin(angle);
    /** @param {Matter.Vector} point */
    const local = ({ x, y }) => [brief((x - position.x) * cos + (y - position.y) * sin), brief((y - position.y) * cos - (x - position.x) * sin)];
    // A compound body's first part is its hull, which does not collide. A circle collides as its polygon.
    const shapes = parts.length === 1
      ? [{ polygon: parts[0].vertices.map(local) }]
      : parts.slice(1).map((part) => ({ polygon: part.vertices.map(local), name: part.label, sensor: part.isSensor }));
    this.isStill = isStatic;
    this.length = Math.max(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
    const { category = 1, mask = -1, group } = collisionFilter;
    return { shapes, solid: isStatic, sensor: isSensor && parts.length === 1, layer: category >>> 0, mask: mask >>> 0, group };
  }

  /** @override @param {number} x @param {number} y */
  setPosition(x, y) {
    const { body } = this, dx = x - body.position.x, dy = y - body.position.y;
    const points = body.parts.flatMap((part) => [part.position, part.bounds.min, part.bounds.max, ...part.vertices]);
    for (const point of new Set([body.positionPrev, ...points])) {
      point.x += dx;
      point.y += dy;
    }
    Object.assign(body.position, { x, y });
    Object.assign(body, { isSleeping: false, sleepCounter: 0 });
  }

  /** @override @param {number} vx @param {number} vy */
  setVelocity(vx, vy) {
    const { body } = this, seconds = (body.deltaTime || MATTER_DELTA) / 1000;
    if (body.isStatic) throw new Error("a static body has no velocity");
    Object.assign(body.positionPrev, { x: body.position.x - vx * seconds, y: body.position.y - vy * seconds });
    Object.assign(body.velocity, { x: (vx * MATTER_DELTA) / 1000, y: (vy * MATTER_DELTA) / 1000 });
    Object.assign(body, { isSleeping: false, sleepCounter: 0 });
  }

  /** @override */
  destroy() {
    /** @param {Matter.Composite} composite */
    const removeFrom = (composite) => {
      composite.bodies = composite.bodies.filter((body) => body !== this.body);
      // As Composite.setModified does.
      Object.assign(composite, { isModified: true });
      Object.assign(Reflect.get(composite, "cache") ?? {}, { allBodies: null });
      composite.composites.forEach(removeFrom);
    };
    removeFrom(this.source.engine.world);
  }
}

export class MatterSource {
  /** @type {(body: Matter.Body) => string | undefined} */
  nameOf = () => undefined;
  /** @type {{name: string, listener: () => void}[]} */
  lastListeners = [];
  isAttached = true;

  /** @param {import("./session.js").Session} session @param {MatterEngine} engine @param {boolean} makesFrames Whether no other engine does. */
  constructor(session, engine, makesFrames) {
    this.session = session;
    this.world = session.world;
    this.engine = engine;
    /** @param {Matter.Body} body */
    this.make = (body) => new MatterEntity(/** @type {MatterBody} */ (body), this);
    this.listen("beforeUpdate", "first", () => { if (makesFrames) session.beforeEngine(engine.timing.lastDelta / 1000); });
    this.listen("beforeUpdate", "last", () => session.survey());
    this.listen("beforeSolve", "first", () => { if (session.isInFrame) this.world.follow("Move"); });
    this.listen("afterUpdate", "first", () => { if (session.isInFrame) this.solved(); });
    this.listen("afterUpdate", "last", () => { if (makesFrames) session.afterEngine(); });
  }

  /** @param {string} name @param {"first" | "last"} place Among the game's listeners. @param {() => void} work */
  listen(name, place, work) {
    const listener = () => {
      if (!this.isAttached) return;
      this.session.guard(work);
      if (place === "first") this.stayLast(name);
    };
    const listeners = (this.engine.events[name] ??= []);
    if (place === "first") listeners.unshift(listener);
    else this.lastListeners.push({ name, listener });
  }

  /** Puts our listener behind any that the game has added since. @param {string} name */
  stayLast(name) {
    const listeners = this.engine.events[name] ?? [], listener = this.lastListeners.find((each) => each.name === name)?.listener;
    if (!listener || listeners.at(-1) === listener) return;
    if (listeners.includes(listener)) listeners.splice(listeners.indexOf(listener), 1);
    listeners.push(listener);
  }

  solved() {
    for (const pair of this.engine.pairs.list) {
      const { parentA, parentB, bodyA, bodyB, normal, depth } = pair.collision;
      if (bodyA.isSensor || bodyB.isSensor) {
        if (pair.isActive) this.world.overlap(parentA, parentB);
      } else if (pair.isActive && !pair.isSensor) {
        this.world.contact(parentA, parentB, normal.x, normal.y, depth);
      } else if (pair.isActive || !(parentA.isSleeping || parentB.isSleeping)) {
        // Matter itself keeps an inactive pair only while a body sleeps, so the game has switched this one off.
        this.world.excuse(parentA, parentB);
      }
    }
    this.world.follow("Solve");
  }

  /** @param {Matter.Composite} [composite] */
  look(composite = this.engine.world) {
    for (const body of composite.bodies) this.world.see(body, this.make);
    for (const child of composite.composites) this.look(child);
  }
}
