// The world as last described, and the trace lines that bring it up to date.

import { brief } from "./entity.js";
import { Links, isObject } from "./vars.js";

/** @typedef {import("./entity.js").Entity} Entity */
/** @typedef {import("./entity.js").Marks} Marks */

/**
 * An engine's world, or the game's own objects.
 * @typedef {object} Source
 * @property {() => void} look Calls World.see for everything in it.
 * @property {() => void} [finish] Called when a frame has been drawn and surveyed.
 * @property {() => boolean} [isLoading]
 * @property {() => boolean} [isUpward] Whether y points up.
 * @property {(milliseconds: number) => number} [smooth] The engine's own smoothing of a frame's length.
 * @property {() => View | undefined} [view]
 * @property {string} [engine] Its name and version.
 */

/** @typedef {{canvas: HTMLCanvasElement, min: number[], max: number[]}} View */
/** @typedef {{name: string, source?: string, function?: string}} System Who did it: the line, or else only the function. */

// In a larger world, the still entities that have never changed take turns to be read.
const STILL_A_LOOK = 1000;
// Likewise, only so many sprites are searched for new fields in one survey, besides those in a collision.
const SEARCHED_A_LOOK = 20;
// A game that has a new problem in every frame must not fill the console.
const MOST_PROBLEMS = 100;
// A body in a field of such a name is held by the object, and not merely known to it, as a target is.
const PART_FIELD = /box|sensor|zone|area|sword|blade|weapon|attack|shield|feet|range|trigger/i;
/** @type {Marks} */
const NO_MARKS = {};

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

export class World {
  frame = 0;
  /** The frame's length in seconds. */
  dt = 1 / 60;
  /** @type {Set<Source>} */
  sources = new Set();
  /** @type {Map<object, Entity>} */
  entities = new Map();
  /** Entities by their own objects, and by the sprites and the game's objects that stand for them. */
  links = new Links();
  /** @type {WeakMap<object, Marks>} */
  marks = new WeakMap();
  /** The game's objects that hold an engine's body, by that body. @type {WeakMap<object, object>} */
  holders = new WeakMap();
  /** What could not be read, and is left out. @type {WeakSet<object>} */
  broken = new WeakSet();
  /** @type {Set<string>} */
  problems = new Set();
  /** All, as they were last seen. @type {(Entity | undefined)[]} */
  order = [];
  /** The keys of those among them that are still and have never changed. @type {(object | undefined)[]} */
  settled = [];
  /** Those to read in this survey. @type {Entity[]} */
  due = [];
  /** @type {Entity[]} */
  moving = [];
  /** Parts whose parent has just been found. @type {Entity[]} */
  adopted = [];
  lastId = 0;
  looks = 0;
  /** The first in that order whose turn it is. */
  turnFrom = 0;
  seen = 0;
  /** Trace lines not yet sent. */
  lines = "";
  /** How the last of them began. */
  lastHead = "";
  // The parts of the next line, each item after a comma. In the first two, an entity's head closes the one before.
  set = "";
  vars = "";
  removed = "";
  destroyed = "";
  events = "";
  resources = "";

  /**
   * Takes note of something that is in the world now.
   * @template {object} T
   * @param {T} object
   * @param {(object: T) => Entity} make
   */
  see(object, make) {
    if (this.canPassOver(object)) this.seen++;
    else this.meet(object, make);
  }

  /** Whether the next thing to be seen need not be read. Things come in the same order as last time, which spares looking them up. @param {object} object */
  canPassOver(object) {
    const at = this.seen;
    return this.settled[at] === object && (at < this.turnFrom || at >= this.turnFrom + STILL_A_LOOK);
  }

  /** @template {object} T @param {T} object @param {(object: T) => Entity} make */
  meet(object, make) {
    const at = this.seen, isItsTurn = at >= this.turnFrom && at < this.turnFrom + STILL_A_LOOK;
    const expected = this.order[at];
    const entity = expected?.key === object && !expected.isGone ? expected : (this.entities.get(object) ?? this.add(object, make));
    if (!entity || entity.lastLook === this.looks) return;
    const isSettled = entity.isStill && !entity.hasChanged && entity.print !== undefined;
    entity.lastLook = this.looks;
    entity.at = at;
    this.order[at] = entity;
    this.settled[at] = isSettled ? object : undefined;
    this.seen++;
    if (!isSettled || isItsTurn) this.due.push(entity);
  }

  /** Has an entity read in every survey from the next on. @param {Entity} entity */
  unsettle(entity) {
    this.settled[entity.at] = undefined;
    entity.hasChanged = true;
  }

  /** @template {object} T @param {T} object @param {(object: T) => Entity} make */
  add(object, make) {
    if (this.broken.has(object)) return undefined;
    try {
      const entity = make(object);
      entity.id = ++this.lastId;
      entity.head = `},"${entity.id}":{`;
      entity.key = object;
      this.entities.set(object, entity);
      this.links.set(object, entity);
      this.inspect(entity, 0);
      return entity;
    } catch (error) {
      this.leaveOut(object, error);
      return undefined;
    }
  }

  /** An error of ours, or of a function given to track, costs only that object. @param {object} object @param {unknown} error */
  leaveOut(object, error) {
    const entity = this.entities.get(object), name = this.marks.get(object)?.label ?? "an object";
    this.broken.add(object);
    this.problem(`${name} cannot be read, and is left out: ${messageOf(error)}`, "check its fields, and the options of its track");
    if (entity) this.forget(entity);
  }

  /** @param {Entity} entity */
  forget(entity) {
    this.entities.delete(entity.key);
    entity.isGone = true;
    if (this.settled[entity.at] === entity.key) this.settled[entity.at] = undefined;
    for (const object of [entity.key, ...entity.watches.map((watch) => watch.object)]) {
      if (this.links.get(object) === entity) this.links.delete(object);
    }
    this.destroyed += `,${entity.id}`;
  }

  /** @param {Entity} entity @param {number} [linked] How many of its watches are known to stand for it. */
  inspect(entity, linked = entity.watches.length) {
    entity.inspect();
    for (let i = linked; i < entity.watches.length; i++) {
      const { object } = entity.watches[i];
      if (!this.links.has(object)) this.links.set(object, entity);
    }
  }

  /** Gathers all that has changed in one entity. @param {Entity} entity @param {boolean} [isThorough] Whether to search it for new fields. */
  update(entity, isThorough = true) {
    try {
      const print = entity.fingerprint();
      if (!Object.is(print, entity.print)) {
        entity.print = print;
        this.redescribe(entity);
      }
      const wasPlaced = entity.isPlaced;
      entity.read();
      const vars = this.variablesOf(entity, isThorough);
      if (vars) this.vars += entity.head + vars;
      if (wasPlaced && (vars || entity.changes)) this.unsettle(entity);
      this.gather(entity);
    } catch (error) {
      this.leaveOut(entity.key, error);
    }
  }

  /** @param {Entity} entity @param {boolean} isThorough */
  variablesOf(entity, isThorough) {
    let vars = "";
    this.inspect(entity);
    for (const watch of entity.watches) {
      vars = watch.addChanges(vars, this.links, isThorough);
      if (watch.newHolders.length > 0) this.adoptParts(entity, watch);
    }
    return vars;
  }

  /** @param {Entity} entity @param {import("./vars.js").Watch} watch */
  adoptParts(entity, watch) {
    for (const { key, value } of watch.newHolders.splice(0)) {
      const part = isObject(value) && entity.isPlaced && PART_FIELD.test(key) ? this.links.get(value) : undefined;
      if (!part || part === entity || part.parent || entity.parent === part) continue;
      part.parent = entity;
      this.adopted.push(part);
    }
  }

  /** @param {Entity} entity */
  redescribe(entity) {
    const marks = this.marks.get(entity.key) ?? NO_MARKS, holder = this.holders.get(entity.key);
    if (holder) {
      entity.watch(holder);
      this.links.set(holder, entity);
    }
    const all = { ...entity.describe(marks), ...marks };
    const { shapes, tileMap, sensor, oneWay, layer, mask, group, ignores, signals } = all;
    const owner = marks.owner && this.links.get(marks.owner)?.id;
    entity.put("DebugType", { label: marks.label ?? entity.label() });
    entity.put("Identity", { name: marks.name, ...entity.identity(), parent: entity.parent?.id, owner, perFrame: marks.perFrame });
    entity.put("Collider", shapes || tileMap ? { shapes, sensor, oneWay, layer, mask, group, ignores } : undefined);
    entity.put("TileMap", tileMap);
    entity.put("Solid", all.solid && !sensor ? {} : undefined);
    entity.put("Projectile", all.projectile ? {} : undefined);
    entity.put("Listens", signals && { signals });
  }

  /** Moves an entity's changes to the next line. @param {Entity} entity */
  gather(entity) {
    if (entity.changes) this.set += entity.head + entity.changes;
    if (entity.removals) this.removed += `,"${entity.id}":[${entity.removals.slice(1)}]`;
    entity.changes = entity.removals = "";
  }

  /** Writes a step with all that changed, births and deaths too. @param {System} system @param {boolean} [continues] */
  survey(system, continues = false) {
    this.looks++;
    this.turnFrom = this.turnFrom + STILL_A_LOOK < this.entities.size ? this.turnFrom + STILL_A_LOOK : 0;
    this.seen = 0;
    this.due = [];
    for (const source of this.sources) this.attempt(() => source.look());
    this.order.length = this.settled.length = this.seen;
    if (this.seen < this.entities.size) {
      for (const entity of this.order) if (entity) entity.lastLook = this.looks;
      for (const entity of this.entities.values()) if (entity.lastLook !== this.looks) this.forget(entity);
    }
    // All are known by now, so that one may refer to any other.
    this.moving = this.updateDue();
    this.write(system, continues);
    this.writeAdopted(system);
  }

  /** Returns those that can move. Within survey, this loop would have V8 compile all that survey calls, and then again. */
  updateDue() {
    const searchTurns = Math.ceil(this.moving.length / SEARCHED_A_LOOK) || 1;
    const moving = [];
    for (const entity of this.due) {
      this.update(entity, entity.isStill || (entity.id + this.frame) % searchTurns === 0);
      if (!entity.isStill && !entity.isGone) moving.push(entity);
    }
    return moving;
  }

  /** @param {System} system */
  writeAdopted(system) {
    for (const part of this.adopted.splice(0)) {
      part.print = undefined;
      if (!part.isGone) this.update(part);
    }
    this.write(system, true);
  }

  /** Writes a step of an engine, which only moves the bodies that can move. @param {string} name */
  follow(name) {
    for (const entity of this.moving) {
      entity.read();
      if (entity.changes && !entity.isGone) this.gather(entity);
    }
    this.write({ name });
  }

  /** Writes what has changed in a pair, which is far quicker than a survey. @param {System} system @param {unknown} a @param {unknown} b */
  writePair(system, a, b) {
    for (const entity of new Set([this.entityOf(a), this.entityOf(b)])) if (entity) this.update(entity);
    this.write(system);
  }

  /** @param {System} system @param {boolean} [continues] Whether it is more of the last step. */
  write(system, continues = false) {
    let line = "";
    if (this.set) line += `,"set":{${this.set.slice(2)}}}`;
    if (this.vars) line += `,"vars":{${this.vars.slice(2)}}}`;
    if (this.resources) line += `,"resources":{${this.resources.slice(1)}}`;
    if (this.removed) line += `,"remove":{${this.removed.slice(1)}}`;
    if (this.destroyed) line += `,"destroy":[${this.destroyed.slice(1)}]`;
    if (this.events) line += `,"events":[${this.events.slice(1)}]`;
    if (!line) return;
    const head = `{"frame":${this.frame},"system":${JSON.stringify(system.name)}`;
    if (system.source) line += `,"source":${JSON.stringify(system.source)}`;
    else if (system.function) line += `,"function":${JSON.stringify(system.function)}`;
    if (continues && head === this.lastHead) line += ',"continues":true';
    this.lastHead = head;
    this.lines += `${head}${line}}\n`;
    this.set = this.vars = this.resources = this.removed = this.destroyed = this.events = "";
  }

  /** @param {string} name @param {unknown} value */
  resource(name, value) {
    this.resources += `,"${name}":${JSON.stringify(value)}`;
  }

  /** @param {Record<string, unknown>} event */
  event(event) {
    this.events += "," + JSON.stringify(event);
  }

  /** @param {string} message @param {string} [fix] @param {"error"} [severity] With this the run cannot be trusted. */
  problem(message, fix, severity) {
    if (this.problems.has(message) || (this.problems.size >= MOST_PROBLEMS && !severity)) return;
    this.problems.add(message);
    console.warn(`hitstop: ${message}${fix ? `; ${fix}` : ""}`);
    this.event({ type: "AdapterProblem", message, fix, severity });
  }

  /** Runs the adapter's own code, whose errors must not reach the game. @template T @param {() => T} work */
  attempt(work) {
    try {
      return work();
    } catch (error) {
      this.problem(messageOf(error));
      return undefined;
    }
  }

  /** @param {unknown} object */
  entityOf(object) { return isObject(object) ? this.links.get(object) : undefined; }

  /**
   * The normal moves a off b.
   * @param {object} objectA @param {object} objectB @param {number} nx @param {number} ny
   * @param {number} [depth] @param {{x: number, y: number}} [point]
   */
  contact(objectA, objectB, nx, ny, depth, point) {
    const a = this.links.get(objectA), b = this.links.get(objectB);
    if (!a || !b) return;
    this.events += `,{"type":"Contact","a":${a.id},"b":${b.id}`;
    if (nx || ny) this.events += `,"normal":[${brief(nx)},${brief(ny)}]`;
    if (depth !== undefined) this.events += `,"depth":${brief(depth)}`;
    if (point) this.events += `,"point":[${brief(point.x)},${brief(point.y)}]`;
    this.events += "}";
  }

  /** Reports that a sensor saw something. Earlier versions named the two entity and other. @param {object} objectA @param {object} objectB */
  overlap(objectA, objectB) {
    const a = this.links.get(objectA), b = this.links.get(objectB);
    if (a && b) this.events += `,{"type":"Overlap","a":${a.id},"b":${b.id},"entity":${a.id},"other":${b.id}}`;
  }

  /** Reports that a's callback is told of b. @param {unknown} objectA @param {unknown} objectB @param {string} signal @param {string} [source] */
  handled(objectA, objectB, signal, source) {
    const a = this.entityOf(objectA), b = this.entityOf(objectB);
    if (a && b) this.event({ type: "Handled", a: a.id, b: b.id, signal, source });
  }

  /** Reports that the game's own code let a pair pass, as it does for a one-way platform. @param {object} objectA @param {object} objectB */
  disabled(objectA, objectB) {
    const a = this.links.get(objectA), b = this.links.get(objectB);
    // The game has asked for the checks to judge a platform that it calls one-way.
    if (!a || !b || this.marks.get(a.key)?.oneWay || this.marks.get(b.key)?.oneWay) return;
    this.events += `,{"type":"ContactDisabled","a":${a.id},"b":${b.id}}`;
  }

  /** @param {object} object @param {Marks} marks */
  mark(object, marks) {
    if (this.marks.get(object) === marks) return;
    this.marks.set(object, marks);
    this.outdate(object);
  }

  /** Gives an engine's body the variables of the game's object that holds it. @param {object} body @param {object} holder */
  hold(body, holder) {
    if (this.holders.has(body)) return;
    this.holders.set(body, holder);
    this.outdate(body);
  }

  /** @param {object} object */
  outdate(object) {
    const entity = this.entities.get(object);
    if (!entity) return;
    entity.print = undefined;
    this.settled[entity.at] = undefined;
  }
}
