// An object's own variables: sent as they change, and edited. Only data is read, since a getter is the game's code.

import { Layout, joined } from "./layouts.js";

/** @typedef {Record<string, unknown>} Fields */

/**
 * @typedef {object} Watching
 * @property {(key: string) => boolean} [isEngines] Whether a field is the engine's own, and so no variable.
 * @property {Set<string>} [readsGetters] The only getters that may be run, besides the x and y of a vector that one of these names holds.
 * @property {boolean} [isCopy] Whether the object only mirrors the game, so that an edit would do nothing.
 */

const MOST_DEPTH = 3, MOST_ITEMS = 16, MOST_VALUES = 100, MOST_FIELDS = 100, MOST_CHARACTERS = 200;
// A larger object is not counted again each time that it is read.
const MOST_COUNTED = 64;
// A vector is shown however much came before it.
const LEAST_VALUES = 2;
// Only an engine's objects have a field of the first kind. The game's may also have one of the second.
const ENGINE_FIELDS = ["_events", "sys", "glTexture", "gl", "faceLeft", "collisionFilter", "m_world", "m_bodyList", "m_body"];
const ENGINE_HOLDERS = ["scene", "manager", "world"];
const AXES = ["x", "y"];
const ELLIPSIS = "…";
const GETTER = Symbol("getter");
// In place of a last value, this equals nothing: for a new variable, and for an object, which may have changed within.
const UNSURE = {};
const STAND_IN = /^<[\w$]+>$|^… \d+ more$/;

/** The entity that each object of the game stands for. @extends {Map<object, import("./entity.js").Entity>} */
export class Links extends Map {
  /** It changes when any link does. */
  version = 0;

  /** @override @param {object} object @param {import("./entity.js").Entity} entity */
  set(object, entity) {
    this.version++;
    return super.set(object, entity);
  }

  /** @override @param {object} object */
  delete(object) {
    this.version++;
    return super.delete(object);
  }
}

/** Reads an own field, unless that would run code. @param {object} object @param {string | number} key @returns {unknown} */
export function dataOf(object, key) {
  const field = Object.getOwnPropertyDescriptor(object, key);
  return field?.get ? GETTER : field?.value;
}

/** @param {unknown} value @returns {value is object} */
export const isObject = (value) => typeof value === "object" && value !== null;

/** The name of an object's class, unless it is a plain object. @param {object} object @returns {string | undefined} */
export function classOf(object) {
  const prototype = Object.getPrototypeOf(object);
  const constructor = prototype && dataOf(prototype, "constructor");
  const name = typeof constructor === "function" && dataOf(constructor, "name");
  // Minified, all of Phaser's classes are called initialize.
  return typeof name === "string" && name && name !== "Object" && name !== "initialize" ? name : undefined;
}

/** Phaser's classes, and those from before the keyword class, have methods that a loop can see. @param {object} object */
function isOldStyle(object) {
  const prototype = Object.getPrototypeOf(object);
  return prototype !== null && Object.keys(prototype).length > 0;
}

/** Whether an object belongs to the browser or an engine. Those are large, and differ from run to run. @param {object} object */
function isMachinery(object) {
  const has = (/** @type {string} */ key) => Object.hasOwn(object, key);
  if (Symbol.toStringTag in object || ENGINE_FIELDS.some(has)) return true;
  return (has("pairs") && has("timing")) || (ENGINE_HOLDERS.some(has) && isOldStyle(object));
}

/** @param {string} text */
const quote = (text) => JSON.stringify(text.length > MOST_CHARACTERS ? text.slice(0, MOST_CHARACTERS) + ELLIPSIS : text);

/** @param {unknown} value Not an object. */
function scalarText(value) {
  if (typeof value === "number" || typeof value === "boolean") return `${value}`;
  if (value === undefined || value === null) return "null";
  if (value === GETTER) return '"<getter>"';
  return typeof value === "function" ? '"<function>"' : quote(String(value));
}

/** @param {object} object @returns {object is ArrayLike<unknown>} */
const isList = (object) => Array.isArray(object) || (ArrayBuffer.isView(object) && "length" in object);

/** Whether an object is a vector that has x or y by a getter, or from its class. It runs those getters. @param {object} object */
const isComputedVector = (object) => AXES.some((axis) => typeof dataOf(object, axis) !== "number") && AXES.every((axis) => typeof Reflect.get(object, axis) === "number");

/** Whether a field that a loop over an object's own would miss is data or a getter, and so no method. @param {object} object @param {string} key */
function isHiddenField(object, key) {
  if (!(key in object) || Object.prototype.propertyIsEnumerable.call(object, key)) return false;
  let holder = object;
  while (holder && !Object.hasOwn(holder, key)) holder = Object.getPrototypeOf(holder);
  return Boolean(holder) && typeof dataOf(holder, key) !== "function";
}

/** @param {object} object */
const sizeOf = (object) => (isList(object) ? object.length : Object.keys(object).length);

/** The text of a field that holds an object, and what was read to make it. While all that is the same, so is the text. */
class Reading {
  /** In threes: an object, a key of it or null for its size, and what that was. One flat list is the least memory to go through. @type {unknown[]} */
  seen = [];
  /** @type {{object: object, entity: object | undefined}[]} */
  objects = [];
  /** Whether it has a Map, a Set or a Date, which is simply read again. */
  isVolatile = false;
  count = 0;

  /** @param {object} object @param {Links} links @param {number} budget @param {boolean} [readsAxes] Whether x and y may be getters. */
  constructor(object, links, budget, readsAxes) {
    this.object = object;
    this.links = links;
    this.version = links.version;
    this.budget = budget;
    this.text = readsAxes && isComputedVector(object) ? this.axes(/** @type {Fields} */ (object)) : this.encode(object, 1);
  }

  /** @param {Fields} holder */
  axes(holder) {
    const { x, y } = holder;
    this.seen.push(holder, "x", x, holder, "y", y);
    this.count = AXES.length;
    return `{"x":${scalarText(x)},"y":${scalarText(y)}}`;
  }

  isStale() {
    const { seen } = this;
    for (let at = 0; at < seen.length; at += 3) {
      const holder = /** @type {Fields} */ (seen[at]), key = /** @type {string | null} */ (seen[at + 1]);
      if ((key === null ? sizeOf(holder) : holder[key]) !== seen[at + 2]) return true;
    }
    if (this.version !== this.links.version && this.objects.some(({ object, entity }) => this.links.get(object) !== entity)) return true;
    this.version = this.links.version;
    return this.isVolatile;
  }

  /** @param {unknown} value @param {number} depth @returns {string} */
  encode(value, depth) {
    const text = isObject(value) ? this.summary(value, depth) : scalarText(value);
    if (text === undefined) return this.contents(Object(value), depth);
    this.count++;
    return text;
  }

  /** What stands for an object that is not opened. @param {object} object @param {number} depth */
  summary(object, depth) {
    const entity = this.links.get(object);
    this.objects.push({ object, entity });
    if (entity) return `{"ref":${entity.id}}`;
    if (object instanceof Date) {
      this.isVolatile = true;
      return JSON.stringify(Date.prototype.toJSON.call(object));
    }
    const isCollection = isList(object) || object instanceof Map || object instanceof Set;
    if (depth < MOST_DEPTH && (isCollection || !isMachinery(object))) return undefined;
    const type = Object.hasOwn(object, "_events") && dataOf(object, "type");
    return quote(`<${typeof type === "string" && /^\w+$/.test(type) ? type : (classOf(object) ?? "Object")}>`);
  }

  /** @param {object} object @param {number} depth */
  contents(object, depth) {
    const { entries, total } = this.entriesOf(object), isKeyed = !isList(object) && !(object instanceof Set);
    const items = [];
    for (const [key, value] of entries) {
      if (this.count >= this.budget) break;
      items.push((isKeyed ? quote(key) + ":" : "") + this.encode(value, depth + 1));
    }
    if (total > items.length) items.push(`${isKeyed ? `"${ELLIPSIS}":` : ""}"${ELLIPSIS} ${total - items.length} more"`);
    return isKeyed ? `{${items.join(",")}}` : `[${items.join(",")}]`;
  }

  /** The first few of an object's items. @param {object} object */
  entriesOf(object) {
    /** @type {[string, unknown][]} */
    const entries = [];
    if (object instanceof Map || object instanceof Set) {
      this.isVolatile = true;
      for (const [key, value] of object.entries()) {
        if (entries.length === MOST_ITEMS) break;
        entries.push([isObject(key) ? `#${entries.length}` : String(key), value]);
      }
      return { entries, total: object.size };
    }
    const keys = isList(object) ? undefined : Object.keys(object), size = keys?.length ?? sizeOf(object);
    if (!keys || size <= MOST_COUNTED) this.seen.push(object, null, size);
    let total = size;
    for (let i = 0; i < size && entries.length < MOST_ITEMS; i++) {
      const key = keys?.[i] ?? i, value = dataOf(object, key);
      if (value !== GETTER) this.seen.push(object, key, value);
      if (keys && typeof value === "function") total--;
      else entries.push([String(key), value]);
    }
    return { entries, total };
  }
}

/** @typedef {{text: string, reading: Reading | undefined}} Sent A variable's text, which is not kept up while one number follows another. */

export class Watch {
  layout = Layout.of([]);
  /** Each variable's last value, or UNSURE. It is a list of its own, so that finding no change touches little memory. @type {unknown[]} */
  values = [];
  /** @type {Sent[]} */
  sent = [];
  /** Those whose text is fixed: getters, and the count of what is left out. @type {Map<string, string>} */
  notes = new Map();
  /** All of the object's keys, as last listed. @type {string[]} */
  keys = [];
  isListed = false;
  /** How many values its readings hold. */
  count = 0;
  /** The variables that have come to hold an object since this was last emptied. @type {{key: string, value: unknown}[]} */
  newHolders = [];

  /** @param {object} object @param {Watching} [how] */
  constructor(object, how = {}) {
    this.object = /** @type {Fields} */ (object);
    this.how = how;
    let inherits = false;
    for (const key in Object.getPrototypeOf(object)) inherits ||= Boolean(key);
    /** The getters and defaults of its class that are variables. */
    this.inherited = how.readsGetters ? [...how.readsGetters].filter((key) => isHiddenField(object, key)) : [];
    this.isPlain = !inherits && !how.isEngines && this.inherited.length === 0;
  }

  /**
   * Adds the variables that have changed to a list of an object's members.
   * @param {string} changes
   * @param {Links} links
   * @param {boolean} isThorough Whether to look for new fields even where that is slow, as it is among a sprite's many.
   */
  addChanges(changes, links, isThorough) {
    const isOutdated = !this.isListed || (this.isPlain ? this.hasOtherKeys() : isThorough && this.hasOtherLastKey());
    if (!isOutdated) return this.layout.compare(changes, this.object, this.values, this, links);
    const listed = joined(changes, this.list(Object.keys(this.object)));
    // The compiled comparison stays quick only if it never meets a number together with UNSURE.
    return this.layout.compareInLoop(listed, this.object, this.values, this, links);
  }

  /** A for-in loop makes no list, but is quick only if the object inherits nothing that it can see. */
  hasOtherKeys() {
    const { keys } = this;
    let at = 0;
    for (const key in this.object) {
      if (key !== keys[at]) return true;
      at++;
    }
    return at !== keys.length;
  }

  hasOtherLastKey() {
    const keys = Object.keys(this.object);
    return keys.length !== this.keys.length || keys.at(-1) !== this.keys.at(-1);
  }

  /** @param {string} changes @param {number} place @param {unknown} value Not the last one. @param {Links} links */
  addChange(changes, place, value, links) {
    const last = this.values[place];
    if (typeof value === "number" && typeof last === "number") {
      this.values[place] = value;
      return Object.is(value, last) ? changes : this.layout.add(changes, place, `${value}`);
    }
    const { reading } = this.sent[place];
    if (reading && reading.object === value && !reading.isStale()) return changes;
    const text = this.encodeAgain(place, value, links);
    return text ? this.layout.add(changes, place, text) : changes;
  }

  /** Returns the value's text, unless that was sent last. @param {number} place @param {unknown} value @param {Links} links */
  encodeAgain(place, value, links) {
    const old = this.sent[place], wasNumber = typeof this.values[place] === "number", key = this.layout.names[place];
    this.count -= old.reading?.count ?? 0;
    const budget = Math.max(MOST_VALUES - this.count, LEAST_VALUES);
    const reading = isObject(value) ? new Reading(value, links, budget, this.how.readsGetters?.has(key)) : undefined;
    const text = reading ? reading.text : scalarText(value);
    this.count += reading?.count ?? 0;
    if (reading && value !== old.reading?.object) this.newHolders.push({ key, value });
    this.values[place] = reading ? UNSURE : value;
    this.sent[place] = { text, reading };
    return text === old.text && !wasNumber ? "" : text;
  }

  /** Finds the variables afresh, and returns the changes that say which have gone or cannot be read. @param {string[]} keys */
  list(keys) {
    const { object } = this, old = new Map(this.layout.names.map((key, place) => [key, { value: this.values[place], sent: this.sent[place] }]));
    const own = keys.filter((key) => !this.how.isEngines?.(key) && typeof dataOf(object, key) !== "function");
    const shown = [...own.slice(0, MOST_FIELDS), ...this.inherited.filter((key) => !keys.includes(key))];
    const getters = [...shown.filter((key) => dataOf(object, key) === GETTER), ...this.classGetters().slice(0, MOST_ITEMS)];
    const notes = new Map(getters.filter((key) => !this.how.readsGetters?.has(key)).map((key) => [key, scalarText(GETTER)]));
    if (own.length > MOST_FIELDS) notes.set(ELLIPSIS, `"${ELLIPSIS} ${own.length - MOST_FIELDS} more"`);
    const names = shown.filter((key) => !notes.has(key));
    this.layout = Layout.of(names);
    this.values = names.map((key) => (old.has(key) ? old.get(key)?.value : UNSURE));
    this.sent = names.map((key) => old.get(key)?.sent ?? { text: "", reading: undefined });
    this.isListed = true;
    this.keys = keys;
    let changes = "";
    for (const [key, text] of notes) if (this.notes.get(key) !== text) changes = joined(changes, `${JSON.stringify(key)}:${text}`);
    for (const key of [...old.keys(), ...this.notes.keys()]) {
      if (notes.has(key) || shown.includes(key)) continue;
      this.count -= old.get(key)?.sent.reading?.count ?? 0;
      changes = joined(changes, `${JSON.stringify(key)}:null`);
    }
    this.notes = notes;
    return changes;
  }

  classGetters() {
    const getters = [];
    for (let type = Object.getPrototypeOf(this.object); type && Object.getPrototypeOf(type); type = Object.getPrototypeOf(type)) {
      // An engine's classes have hundreds of members, and come after the game's.
      if (Object.keys(type).length > 0) break;
      const isGetter = (/** @type {string} */ key) => dataOf(type, key) === GETTER && !Object.hasOwn(this.object, key);
      getters.push(...Object.getOwnPropertyNames(type).filter(isGetter));
    }
    return [...new Set(getters)];
  }

  /** @param {string} key */
  has(key) { return this.notes.has(key) || this.layout.names.includes(key); }

  /** @param {string} key @param {unknown} value */
  edit(key, value) {
    if (this.how.isCopy && dataOf(this.object, key) !== value) throw new Error(`${key} is only shown, and cannot be set`);
    if (this.notes.has(key) && !STAND_IN.test(String(value))) throw new Error(`${key} is a getter, and cannot be set`);
    writeInPlace(this.object, key, value, this.how.readsGetters?.has(key));
  }
}

/**
 * Writes the values that differ. The game may hold the objects elsewhere too.
 * @param {object} holder @param {string} key @param {unknown} value @param {boolean} [runsGetter]
 */
function writeInPlace(holder, key, value, runsGetter) {
  const read = runsGetter ? Reflect.get : dataOf;
  const old = holder instanceof Map ? holder.get(key) : read(holder, key);
  const isStandIn = isObject(value) ? Object.keys(value).join() === "ref" : typeof value === "string" && STAND_IN.test(value);
  if (isStandIn || key === ELLIPSIS || old === value || (typeof old === "string" && quote(old) === JSON.stringify(value))) return;
  if (key === "__proto__" || old === GETTER || old instanceof Set) throw new Error(`${key} cannot be set`);
  if (isObject(old) && isObject(value)) {
    for (const [name, item] of Object.entries(value)) writeInPlace(old, name, item, runsGetter && AXES.includes(name));
    return;
  }
  const isAlike = typeof old === typeof value || old === undefined || old === null || (value === null && !isObject(old));
  if (!isAlike) throw new Error(`${key} is of the type ${typeof old}, and cannot be set to ${JSON.stringify(value)}`);
  if (holder instanceof Map) holder.set(key, value);
  else if (!Reflect.set(holder, key, value)) throw new Error(`${key} is read-only`);
}
