// The world as last described, and the trace lines that bring it up to date.

/** @typedef {Record<string, unknown>} Shape A shape as docs/traces.md has it. */

/**
 * What a game may say about a body that the adapter cannot see.
 * @typedef {object} Marks
 * @property {boolean} [solid]
 * @property {boolean} [sensor]
 * @property {boolean | number[]} [oneWay]
 * @property {boolean} [projectile]
 * @property {number} [layer]
 * @property {number} [mask]
 */

/**
 * @typedef {object} Parts
 * @property {Shape[]} [shapes]
 * @property {number} [group]
 * @property {number[]} [ignores]
 * @property {{rows: unknown, tileSize: unknown, kinds?: unknown}} [tileMap]
 */

/** @typedef {Marks & Parts} Description */

/**
 * An engine's world, or the game's own objects.
 * @typedef {object} Source
 * @property {() => void} look Calls World.see for everything in it.
 * @property {() => boolean} [isLoading]
 * @property {() => boolean} [isUpward] Whether y points up.
 * @property {(milliseconds: number) => number} [smooth] The engine's own smoothing of a frame's length.
 * @property {() => View | undefined} [view]
 */

/** @typedef {{canvas: HTMLCanvasElement, min: number[], max: number[]}} View */

// A move of more body lengths than this, which no speed accounts for, is a respawn or a wrap round the screen.
const LEAP_LENGTHS = 4;
const LEAP_OVER_SPEED = 2;
// A pair stays excused for a frame after the game last let it pass, while the two draw apart.
const EXCUSE_FRAMES = 1;
// In a larger world, the still entities that have never changed take turns to be read.
const STILL_A_LOOK = 1000;

/**
 * Folds a value into a fingerprint.
 * @param {number} print
 * @param {number | boolean} value
 */
export const fold = (print, value) => print * 1.0009765625 + Number(value) + 1;

/**
 * Drops the digits that are only drawn, or are rounding noise.
 * @param {number} value
 */
export const brief = (value) => Math.round(value * 1e5) / 1e5;

/** One thing in the world. A subclass reads one engine's kind of body. */
export class Entity {
  id = 0;
  x = 0;
  y = 0;
  angle = 0;
  vx = 0;
  vy = 0;
  /** Its longer side. */
  length = Infinity;
  /** A still entity is read only in a survey, and the others at every step. */
  isStill = false;
  isPlaced = false;
  hasChanged = false;
  hasVelocity = false;
  /** @type {boolean | undefined} */
  grounded = undefined;
  lastMove = 0;
  lastLook = 0;
  lastContact = -1;
  /** @type {number | undefined} */
  print = undefined;
  /** @type {Record<string, string | undefined>} */
  sent = {};
  /** The components to send, each after a comma. */
  changes = "";
  /** @type {Map<Entity, number> | undefined} The frame in which the game last let each pass. */
  excused = undefined;

  label() { return "body"; }
  /** Calls place, and speed and stand if it can. */
  read() {}
  /** A number that changes when the description does. */
  fingerprint() { return 0; }
  /** @returns {Description} */
  describe() { return {}; }
  /** Whether its last move put it against a solid, for games that report no contacts. @param {number} _dx @param {number} _dy */
  wasPushedOut(_dx, _dy) { return false; }
  /** @param {number} _x @param {number} _y */
  setPosition(_x, _y) { throw new Error("its position cannot be set"); }
  /** @param {number} _x @param {number} _y */
  setVelocity(_x, _y) { throw new Error("its velocity cannot be set"); }
  destroy() { throw new Error("it cannot be destroyed"); }

  /** @param {number} x @param {number} y @param {number} angle */
  place(x, y, angle) {
    if (this.isPlaced && Object.is(x, this.x) && Object.is(y, this.y) && Object.is(angle, this.angle)) return;
    this.isPlaced = true;
    this.x = x;
    this.y = y;
    this.angle = angle;
    this.changes += `,"Transform":{"position":[${x},${y}],"rotation":${angle}}`;
  }

  /** @param {number} vx @param {number} vy */
  speed(vx, vy) {
    if (this.hasVelocity && Object.is(vx, this.vx) && Object.is(vy, this.vy)) return;
    this.hasVelocity = true;
    this.vx = vx;
    this.vy = vy;
    this.changes += `,"Velocity":{"linear":[${vx},${vy}]}`;
  }

  /** @param {boolean} grounded */
  stand(grounded) {
    if (grounded !== this.grounded) this.changes += `,"Body":{"grounded":${grounded}}`;
    this.grounded = grounded;
  }
}

export class World {
  frame = 0;
  /** The frame's length in seconds. */
  dt = 1 / 60;
  /** @type {Set<Source>} */
  sources = new Set();
  /** @type {Map<object, Entity>} */
  entities = new Map();
  /** @type {WeakMap<object, Marks & {label: string}>} */
  marks = new WeakMap();
  /** @type {Entity[]} */
  moving = [];
  /** @type {Set<Entity>} */
  excusing = new Set();
  lastId = 0;
  looks = 0;
  turns = 1;
  seen = 0;
  mayLeap = false;
  /** Trace lines not yet sent. */
  lines = "";
  // The parts of the next line, each item after a comma.
  set = "";
  removed = "";
  destroyed = "";
  events = "";
  resources = "";

  /** @param {(work: () => void) => void} guard Keeps an error from the game. */
  constructor(guard) {
    this.guard = guard;
  }

  /**
   * Takes note of something that is in the world now.
   * @template {object} T
   * @param {T} object
   * @param {(object: T) => Entity} make
   */
  see(object, make) {
    let entity = this.entities.get(object);
    if (!entity) {
      entity = make(object);
      entity.id = ++this.lastId;
      this.entities.set(object, entity);
    } else if (entity.lastLook === this.looks) {
      return;
    }
    entity.lastLook = this.looks;
    this.seen++;
    const isSettled = entity.isStill && !entity.hasChanged && entity.print !== undefined;
    if (isSettled && (entity.id + this.looks) % this.turns) return;
    const print = entity.fingerprint();
    if (!Object.is(print, entity.print)) {
      entity.print = print;
      this.redescribe(object, entity);
    }
    if (!entity.isStill) this.moving.push(entity);
    this.read(entity);
  }

  /** @param {object} object @param {Entity} entity */
  redescribe(object, entity) {
    const { label = entity.label(), solid, projectile, tileMap, ...collider } = { ...entity.describe(), ...this.marks.get(object) };
    if (entity.excused?.size) collider.ignores = [...(collider.ignores ?? []), ...Array.from(entity.excused.keys(), (other) => other.id)];
    const components = {
      DebugType: { label },
      Collider: collider,
      TileMap: tileMap,
      Solid: solid && !collider.sensor ? {} : undefined,
      Projectile: projectile ? {} : undefined,
    };
    const gone = [];
    for (const [name, value] of Object.entries(components)) {
      const text = JSON.stringify(value);
      if (text === entity.sent[name]) continue;
      entity.sent[name] = text;
      if (value) entity.changes += `,"${name}":${text}`;
      else gone.push(name);
    }
    if (gone.length) this.removed += `,"${entity.id}":${JSON.stringify(gone)}`;
  }

  /** @param {Entity} entity */
  read(entity) {
    const { x, y, vx, vy, isPlaced } = entity;
    entity.read();
    if (!entity.changes) return;
    this.set += `,"${entity.id}":{${entity.changes.slice(1)}}`;
    entity.changes = "";
    entity.hasChanged = isPlaced;
    const dx = entity.x - x, dy = entity.y - y;
    if (!isPlaced || (!dx && !dy)) return;
    const move = Math.sqrt(dx * dx + dy * dy);
    if (this.mayLeap && move > LEAP_LENGTHS * entity.length && entity.lastContact !== this.frame) {
      const usual = Math.max(entity.lastMove, Math.hypot(vx, vy) * this.dt, Math.hypot(entity.vx, entity.vy) * this.dt);
      if (move > LEAP_OVER_SPEED * usual && !entity.wasPushedOut(dx, dy)) return this.event({ type: "Teleported", entity: entity.id });
    }
    entity.lastMove = move;
  }

  /**
   * Writes a step with all that changed, births and deaths too.
   * @param {string} system
   * @param {string} [source]
   */
  survey(system, source) {
    this.looks++;
    this.turns = Math.ceil(this.entities.size / STILL_A_LOOK) || 1;
    this.seen = 0;
    this.moving = [];
    this.mayLeap = true;
    this.endExcuses();
    for (const each of this.sources) this.guard(() => each.look());
    if (this.seen < this.entities.size) {
      for (const [object, entity] of this.entities) {
        if (entity.lastLook === this.looks) continue;
        this.entities.delete(object);
        this.destroyed += `,${entity.id}`;
      }
    }
    this.write(system, source);
  }

  /**
   * Writes a step of an engine, which only moves the bodies that can move.
   * @param {string} system
   * @param {boolean} [mayLeap] Whether the step also takes up where the game put them.
   */
  follow(system, mayLeap = false) {
    this.mayLeap = mayLeap;
    for (const entity of this.moving) this.read(entity);
    this.write(system);
  }

  /** @param {string} system @param {string} [source] */
  write(system, source) {
    let line = "";
    if (this.set) line += `,"set":{${this.set.slice(1)}}`;
    if (this.resources) line += `,"resources":{${this.resources.slice(1)}}`;
    if (this.removed) line += `,"remove":{${this.removed.slice(1)}}`;
    if (this.destroyed) line += `,"destroy":[${this.destroyed.slice(1)}]`;
    if (this.events) line += `,"events":[${this.events.slice(1)}]`;
    if (!line) return;
    if (source) line += `,"source":${JSON.stringify(source)}`;
    this.lines += `{"frame":${this.frame},"system":${JSON.stringify(system)}${line}}\n`;
    this.set = this.resources = this.removed = this.destroyed = this.events = "";
  }

  /** @param {string} name @param {unknown} value */
  resource(name, value) {
    this.resources += `,"${name}":${JSON.stringify(value)}`;
  }

  /** @param {Record<string, unknown>} event */
  event(event) {
    this.events += "," + JSON.stringify(event);
  }

  /**
   * The normal moves a off b.
   * @param {object} objectA @param {object} objectB @param {number} nx @param {number} ny
   * @param {number} [depth] @param {{x: number, y: number}} [point]
   */
  contact(objectA, objectB, nx, ny, depth, point) {
    const a = this.entities.get(objectA), b = this.entities.get(objectB);
    if (!a || !b) return;
    a.lastContact = b.lastContact = this.frame;
    this.events += `,{"type":"Contact","a":${a.id},"b":${b.id}`;
    if (nx || ny) this.events += `,"normal":[${brief(nx)},${brief(ny)}]`;
    if (depth !== undefined) this.events += `,"depth":${brief(depth)}`;
    if (point) this.events += `,"point":[${brief(point.x)},${brief(point.y)}]`;
    this.events += "}";
  }

  /** Reports that a sensor saw something. @param {object} objectA @param {object} objectB */
  overlap(objectA, objectB) {
    const a = this.entities.get(objectA), b = this.entities.get(objectB);
    if (a && b) this.events += `,{"type":"Overlap","entity":${a.id},"other":${b.id}}`;
  }

  /**
   * Notes that the game's own code let a pair pass, as it does for a one-way platform.
   * @param {object} objectA @param {object} objectB
   */
  excuse(objectA, objectB) {
    const a = this.entities.get(objectA), b = this.entities.get(objectB);
    // The checks judge a platform that is known to be one-way by themselves.
    if (!a || !b || this.marks.get(objectA)?.oneWay || this.marks.get(objectB)?.oneWay) return;
    const [object, entity, other] = a.isStill ? [objectB, b, a] : [objectA, a, b];
    const isNew = !entity.excused?.has(other);
    (entity.excused ??= new Map()).set(other, this.frame);
    this.excusing.add(entity);
    if (isNew) this.redescribe(object, entity);
  }

  endExcuses() {
    for (const entity of this.excusing) {
      for (const [other, frame] of entity.excused ?? []) {
        if (frame + EXCUSE_FRAMES >= this.frame - 1) continue;
        entity.excused?.delete(other);
        entity.print = undefined;
      }
      if (!entity.excused?.size) this.excusing.delete(entity);
    }
  }

  /** @param {object} object @param {Marks & {label: string}} marks */
  mark(object, marks) {
    if (this.marks.get(object) === marks) return;
    this.marks.set(object, marks);
    const entity = this.entities.get(object);
    if (entity) entity.print = undefined;
  }
}
