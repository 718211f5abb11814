// Who meets whom in Arcade physics, which tests only the pairs that the game names.
// Each sprite, group or tile layer that is named becomes a collision layer. Lists of ids would grow with the square of a group.

import { fold } from "./entity.js";

/**
 * Anything that a collider can be given.
 * @typedef {object} Side
 * @property {Side} [body]
 * @property {boolean} [isBody]
 * @property {boolean} [isTilemap]
 * @property {() => Side[]} [getChildren]
 * @property {number} [collisionCategory]
 * @property {number} [collisionMask]
 */

/** @typedef {{object1: unknown, object2: unknown, overlapOnly: boolean, collideCallback?: unknown}} Pairing */

// JavaScript's bit operations stop here. Further layers share bits, which can only make more pairs seem to meet.
const LAYER_COUNT = 31;
const BOUNDS_LAYER = "world bounds";
/** @type {import("./arcade.js").Filter} */
const MEETS_NOTHING = { layer: 0, mask: 0, isOverlapped: false };

/** @param {unknown} object @returns {Side[]} */
export const sidesIn = (object) => (Array.isArray(object) ? object : [object]).filter((side) => side && typeof side === "object");

/** The bodies and tile layers that a side stands for. @param {Side} side @returns {Side[]} */
function membersOf(side) {
  if (side.isTilemap || side.isBody) return [side];
  return side.body ? [side.body] : childrenOf(side).flatMap(membersOf);
}

/** A group that has been destroyed has no list of children. @param {Side} side */
const childrenOf = (side) => (side.getChildren && Reflect.get(side, "children") ? side.getChildren() : []);

/** @param {Side} a @param {Side} b */
const categoriesMeet = (a, b) =>
  Boolean((a.collisionMask ?? -1) & (b.collisionCategory ?? -1)) && Boolean((b.collisionMask ?? -1) & (a.collisionCategory ?? -1));

/** Before 3.70 a body has no category. @param {number} print @param {object} bodies */
function foldCategories(print, bodies) {
  for (const body of bodiesIn(bodies)) print = fold(fold(fold(print, body.collideWorldBounds), body.collisionCategory ?? 0), body.collisionMask ?? 0);
  return print;
}

export class Filters {
  /** The name of each bit. @type {string[]} */
  names = [];
  /** @type {Map<object, import("./arcade.js").Filter>} */
  filters = new Map();
  /** @type {Set<Phaser.Tilemaps.TilemapLayer>} */
  tileLayers = new Set();
  /** @type {WeakMap<object, number>} */
  numbers = new WeakMap();
  count = 0;
  print = NaN;

  /** @param {(object: object) => string} nameOf */
  constructor(nameOf) {
    this.nameOf = nameOf;
  }

  /** @param {object} object */
  filterOf(object) { return this.filters.get(object) ?? MEETS_NOTHING; }

  /** @param {string} name */
  bitOf(name) {
    if (!this.names.includes(name)) this.names.push(name);
    return 1 << (this.names.indexOf(name) % LAYER_COUNT);
  }

  /** @param {object} object */
  numberOf(object) {
    if (!this.numbers.has(object)) this.numbers.set(object, ++this.count);
    return this.numbers.get(object) ?? 0;
  }

  /** @param {Pairing[]} pairings @param {Phaser.Physics.Arcade.World[]} worlds */
  fingerprint(pairings, worlds) {
    let print = 0;
    for (const { object1, object2, overlapOnly, collideCallback } of pairings) {
      print = fold(fold(print, overlapOnly), Boolean(collideCallback));
      for (const side of [...sidesIn(object1), ...sidesIn(object2)]) {
        const children = childrenOf(side), newest = children.at(-1);
        print = fold(fold(fold(print, this.numberOf(side)), children.length), newest ? this.numberOf(newest) : 0);
      }
    }
    for (const world of worlds) print = foldCategories(print, world.bodies);
    return print;
  }

  /** @param {Pairing[]} pairings @param {Phaser.Physics.Arcade.World[]} worlds */
  update(pairings, worlds) {
    const print = this.fingerprint(pairings, worlds);
    if (print === this.print) return;
    this.print = print;
    this.filters.clear();
    this.tileLayers.clear();
    // Overlaps come last: what also takes part in a collider blocks, and its overlaps block nothing.
    for (const overlaps of [false, true]) {
      for (const { object1, object2, overlapOnly, collideCallback } of pairings) {
        if (overlapOnly !== overlaps) continue;
        const first = sidesIn(object1), second = sidesIn(object2 ?? object1);
        this.join(first, second, overlaps);
        this.join(second, first, overlaps);
        if (collideCallback) this.listen(first, overlaps ? "overlap" : "collide");
      }
    }
    const bounds = this.bitOf(BOUNDS_LAYER);
    for (const world of worlds) {
      for (const body of bodiesIn(world.bodies)) {
        if (!body.collideWorldBounds || body.customBoundsRectangle !== world.bounds) continue;
        const filter = this.filterFor(body, false), own = filter.layer || this.bitOf(this.nameOf(body.gameObject ?? body));
        filter.layer = own;
        filter.mask |= bounds;
        Object.assign(this.filterFor(world, false), { layer: bounds }).mask |= own;
      }
    }
  }

  /** @param {object} object @param {boolean} isOverlapped */
  filterFor(object, isOverlapped) {
    /** @type {import("./arcade.js").Filter} */
    const filter = this.filters.get(object) ?? { layer: 0, mask: 0, isOverlapped };
    this.filters.set(object, filter);
    return filter;
  }

  /** A collider's callback counts as its first side's. @param {Side[]} sides @param {string} signal */
  listen(sides, signal) {
    for (const member of sides.flatMap(membersOf)) {
      const filter = this.filters.get(member);
      if (filter && !filter.signals?.includes(signal)) filter.signals = [...(filter.signals ?? []), signal];
    }
  }

  /** Lets all in sides meet the others. @param {Side[]} sides @param {Side[]} others @param {boolean} overlaps */
  join(sides, others, overlaps) {
    const blocks = (/** @type {Side} */ member) => this.filters.get(member)?.isOverlapped === false;
    const partners = others.map((other) => ({ other, bit: this.bitOf(this.nameOf(other)), blocks: overlaps && membersOf(other).some(blocks) }));
    for (const side of sides) {
      const layer = this.bitOf(this.nameOf(side));
      for (const member of membersOf(side)) {
        if (member.isTilemap) this.tileLayers.add(/** @type {Phaser.Tilemaps.TilemapLayer} */ (member));
        const filter = this.filterFor(member, overlaps);
        filter.layer |= layer;
        for (const partner of partners) {
          const wouldSeemToBlock = partner.blocks && !filter.isOverlapped;
          if (!wouldSeemToBlock && categoriesMeet(member, partner.other.body ?? partner.other)) filter.mask |= partner.bit;
        }
      }
    }
  }
}

/** Phaser 3 has a set of its own, and Phaser 4 the standard one. @param {object} set @returns {Iterable<Phaser.Physics.Arcade.Body>} */
export const bodiesIn = (set) => (set instanceof Set ? set : Reflect.get(set, "entries"));
