// Matter, on its own or inside Phaser.

import { Entity, brief, fold } from "./entity.js";
import { SpriteReader } from "./sprites.js";

/** @typedef {Matter.Body & {positionPrev: Matter.Vector, deltaTime?: number}} MatterBody */
/** @typedef {Matter.Engine & {events: Record<string, ((event: PairEvent) => void)[] | undefined>}} MatterEngine */
/** @typedef {{pairs: Matter.Pair[]}} PairEvent */

// Matter's velocities are distances in this many milliseconds.
const MATTER_DELTA = 1000 / 60;
// Each of its events about pairs, and the callback by which Phaser tells a body of it.
const PAIR_EVENTS = { collisionStart: "onCollideCallback", collisionActive: "onCollideActiveCallback", collisionEnd: "onCollideEndCallback" };
// The rest of a body's fields are the game's.
const MATTER_FIELDS = new Set(`id type label parts plugin angle vertices position force torque positionImpulse constraintImpulse totalContacts speed
  angularSpeed velocity angularVelocity isSensor isStatic isSleeping motion sleepThreshold density restitution friction frictionStatic frictionAir
  collisionFilter slop timeScale render events bounds chamfer circleRadius positionPrev anglePrev parent axes area mass inertia deltaTime _original
  inverseMass inverseInertia sleepCounter gameObject scale centerOfMass centerOffset gravityScale ignoreGravity ignorePointer onCollideWith
  attractors wrapBounds syncVerts region onCollideCallback onCollideEndCallback onCollideActiveCallback temp`.split(/\s+/));
/** @type {import("./vars.js").Watching} */
const MATTER_BODY = { isEngines: (key) => MATTER_FIELDS.has(key) };

/** @param {object} object @returns {object is MatterEngine} */
export const isMatterEngine = (object) => "world" in object && "pairs" in object && "timing" in object;

class MatterEntity extends Entity {
  /** @type {MatterBody} */
  body;
  fieldCount = 0;

  /** @param {MatterBody} body @param {MatterSource} source */
  constructor(body, source) {
    super();
    this.body = body;
    this.source = source;
    const sprite = Reflect.get(body, "gameObject");
    this.reader = sprite && "renderFlags" in sprite ? new SpriteReader(this, sprite) : undefined;
  }

  /** @override */
  identity() { return this.reader?.identity() ?? { type: "Body" }; }

  /** @override */
  inspect() {
    if (this.watches.length === 0 && !this.reader) this.watchIfOwn();
    else this.watch(this.body, MATTER_BODY);
    if (this.reader?.sprite.scene) this.reader.inspect(0, 0, 0);
  }

  /** Scenery is too plentiful to watch before the game has given it a field. */
  watchIfOwn() {
    const keys = Object.keys(this.body);
    if (keys.length !== this.fieldCount && keys.some((key) => !MATTER_FIELDS.has(key))) this.watch(this.body, MATTER_BODY);
    this.fieldCount = keys.length;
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
    return isSensor || parts.length > 1 ? fold(print, this.source.signalsOf(this.body).length) : print;
  }

  /** @override */
  describe() {
    const { position, angle, parts, isStatic, isSensor, collisionFilter } = this.body;
    const cos = Math.cos(angle), sin = Math.sin(angle);
    /** @param {Matter.Vector} point */
    const local = ({ x, y }) => [brief((x - position.x) * cos + (y - position.y) * sin), brief((y - position.y) * cos - (x - position.x) * sin)];
    // A compound body's first part is its hull, which does not collide. A circle collides as its polygon.
    const shapes = parts.length === 1
      ? [{ polygon: parts[0].vertices.map(local) }]
      : parts.slice(1).map((part) => ({ polygon: part.vertices.map(local), name: part.label, sensor: part.isSensor }));
    this.isStill = isStatic;
    const signals = parts.some((part) => part.isSensor) ? this.source.signalsOf(this.body) : undefined;
    const { category = 1, mask = -1, group } = collisionFilter;
    return { shapes, solid: isStatic, sensor: isSensor && parts.length === 1, layer: category >>> 0, mask: mask >>> 0, group, signals };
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
    removeFrom(this.source.physics.world);
  }
}

export class MatterSource {
  engine = "Matter";
  /** @type {(body: Matter.Body) => string | undefined} */
  nameOf = () => undefined;
  /** @type {{name: string, listener: (event: PairEvent) => void}[]} */
  lastListeners = [];
  isAttached = true;
  /** Whether the game has a listener for an event. */
  isHeard = (/** @type {string} */ name) => (this.physics.events[name] ?? []).some((listener) => !this.listeners.has(listener));
  /** Whether a body can have callbacks of its own, as in Phaser. */
  relaysToBodies = false;
  /** @type {Set<Function>} */
  listeners = new Set();
  /** Whether this update's contacts have been written. */
  isSolved = false;
  isInHandler = false;

  /** @param {import("./session.js").Session} session @param {MatterEngine} engine @param {boolean} makesFrames Whether no other engine does. */
  constructor(session, engine, makesFrames) {
    this.session = session;
    this.world = session.world;
    this.physics = engine;
    /** @param {Matter.Body} body */
    this.make = (body) => new MatterEntity(/** @type {MatterBody} */ (body), this);
    this.listen("beforeUpdate", "first", () => { if (makesFrames) session.beforeEngine(engine.timing.lastDelta / 1000); });
    this.listen("beforeUpdate", "last", () => {
      this.isSolved = false;
      session.survey();
    });
    for (const name of Object.keys(PAIR_EVENTS)) {
      this.listen(name, "first", (event) => this.beforeHandlers(name, event.pairs));
      this.listen(name, "last", () => this.afterHandlers(name));
    }
    this.listen("beforeSolve", "first", () => { if (session.isInFrame) this.world.follow("Move"); });
    this.listen("afterUpdate", "first", () => { if (session.isInFrame) this.solved(); });
    this.listen("afterUpdate", "last", () => { if (makesFrames) session.afterEngine(); });
  }

  /** @param {string} name @param {"first" | "last"} place Among the game's listeners. @param {(event: PairEvent) => void} work */
  listen(name, place, work) {
    const listener = (/** @type {PairEvent} */ event) => {
      if (!this.isAttached) return;
      this.session.guard(() => work(event));
      if (place === "first") this.stayLast(name);
    };
    const listeners = (this.physics.events[name] ??= []);
    this.listeners.add(listener);
    if (place === "first") listeners.unshift(listener);
    else this.lastListeners.push({ name, listener });
  }

  /** Puts our listener behind any that the game has added since. @param {string} name */
  stayLast(name) {
    const listeners = this.physics.events[name] ?? [], listener = this.lastListeners.find((each) => each.name === name)?.listener;
    if (!listener || listeners.at(-1) === listener) return;
    if (listeners.includes(listener)) listeners.splice(listeners.indexOf(listener), 1);
    listeners.push(listener);
  }

  /** The events by which the game hears of a body's pairs. @param {Matter.Body} body */
  signalsOf(body) {
    return Object.keys(PAIR_EVENTS).filter((name) => this.tells(name, body));
  }

  /** @param {string} name @param {Matter.Body} body */
  tells(name, body) {
    if (this.isHeard(name) || !this.relaysToBodies) return this.isHeard(name);
    const hasOwn = body.parts.some((part) => Reflect.get(part, Reflect.get(PAIR_EVENTS, name)));
    const event = { collisionStart: "collide", collisionActive: "collideActive", collisionEnd: "collideEnd" }[name];
    const hasPartners = name === "collisionStart" && Object.keys(Reflect.get(body, "onCollideWith") ?? {}).length > 0;
    return hasOwn || hasPartners || Reflect.get(body, "gameObject")?.listenerCount?.(event) > 0;
  }

  /** @param {string} name @param {Matter.Pair[]} pairs */
  beforeHandlers(name, pairs) {
    if (!this.relaysToBodies && !this.isHeard(name)) return;
    const told = pairs.flatMap(({ collision: { parentA, parentB } }) => [[parentA, parentB], [parentB, parentA]]).filter(([body]) => this.tells(name, body));
    this.isInHandler = this.session.isInFrame && told.length > 0;
    if (!this.isInHandler) return;
    if (name === "collisionStart") this.world.follow("Move");
    else this.solved();
    for (const [body, other] of told) this.world.handled(body, other, name);
  }

  /** @param {string} name */
  afterHandlers(name) {
    if (this.isInHandler) this.world.survey({ name });
    this.isInHandler = false;
  }

  solved() {
    if (this.isSolved) return;
    this.isSolved = true;
    for (const pair of this.physics.pairs.list) {
      const { parentA, parentB, bodyA, bodyB, normal, depth } = pair.collision;
      if (bodyA.isSensor || bodyB.isSensor) {
        if (pair.isActive) this.world.overlap(parentA, parentB);
      } else if (pair.isActive && !pair.isSensor) {
        this.world.contact(parentA, parentB, normal.x, normal.y, depth);
      } else if (pair.isActive || !(parentA.isSleeping || parentB.isSleeping)) {
        // Matter itself keeps an inactive pair only while a body sleeps, so the game has switched this one off.
        this.world.disabled(parentA, parentB);
      }
    }
    this.world.follow("Solve");
  }

  /** @param {Matter.Composite} [composite] */
  look(composite = this.physics.world) {
    for (const body of composite.bodies) this.world.see(body, this.make);
    for (const child of composite.composites) this.look(child);
  }
}
