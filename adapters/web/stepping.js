// The steps of Phaser's Arcade physics: its move, each collider, and each callback of the game's.

import { sidesIn } from "./colliders.js";
import { callerOf, surround } from "./patch.js";

/** @typedef {Phaser.Physics.Arcade.World} ArcadeWorld */
/** @typedef {Phaser.Physics.Arcade.Body} Body */
/** @typedef {import("./colliders.js").Pairing} Pairing */
/** @typedef {import("./world.js").System} System */

const MOVE = "Move";
// With more moving bodies than this, and no new one, only their motion is read before the physics.
const MOST_SURVEYED_TWICE = 100;

/** The body or the tile layer behind what a callback is given. @param {unknown} thing @returns {object | undefined} */
const partyOf = (thing) => Object(thing).tilemapLayer ?? Object(thing).body ?? thing;

/** @param {unknown} side @param {unknown} thing */
const isOnSide = (side, thing) => sidesIn(side).some((each) => each === thing || each === partyOf(thing) || Object(each).contains?.(thing));

export class Stepping {
  /** @type {WeakSet<object>} */
  hooked = new WeakSet();
  /** Pairs that the game tests by itself in its update: in this frame, and in the last. @type {Pairing[][]} */
  asked = [[], []];
  /** Where each callback was handed to Phaser. @type {WeakMap<object, string | undefined>} */
  sources = new WeakMap();
  /** The step of the physics whose changes are not yet written. */
  system = "";
  isStepping = false;
  isBetweenFrames = true;
  isInCollider = false;
  /** The pair that is being separated, and how far apart it was. @type {{a: Body, b: Body, x: number, y: number, overlaps: boolean} | undefined} */
  pair = undefined;
  /** The callback that has run in this collider. @type {System | undefined} */
  callback = undefined;

  /** @param {import("./session.js").Session} session @param {(object: object) => string} nameOf */
  constructor(session, nameOf) {
    this.session = session;
    this.world = session.world;
    this.nameOf = nameOf;
  }

  isLive() { return this.session.isInFrame && !this.session.isClosed; }

  /** Ends the step of one system of the physics, and starts another's. @param {string} system */
  enter(system) {
    if (system === this.system || !this.isLive()) return;
    if (this.system) this.world.follow(this.system);
    else this.session.survey(this.session.system);
    this.system = system;
  }

  /** @param {Phaser.Scene} scene */
  hook(scene) {
    const physics = scene.physics?.world;
    if (!physics || this.hooked.has(physics)) return;
    this.hooked.add(physics);
    this.hookUpdate(scene, physics);
    for (const name of ["collider", "overlap"]) this.noteCallers(scene.physics.add, name);
    physics.on("worldstep", () => this.session.guard(() => this.enter(MOVE)));
    surround(physics, "collideObjects", (call, values) => (this.isInCollider || !this.isLive() ? call() : this.collide(call, values)));
    surround(physics, "separate", (call, values) => this.separate(call, values, values[0], values[1], 2, values[4]));
    // Tiles bypass separate.
    surround(physics, "collideSpriteVsTilesHandler", (call, values) => {
      const [sprite, tiles] = /** @type {[import("./colliders.js").Side, Phaser.Tilemaps.Tile[]]} */ (values);
      return this.separate(call, values, sprite.body ?? sprite, tiles[0]?.tilemapLayer, 3, values[5]);
    });
  }

  /** @param {Phaser.Scene} scene @param {ArcadeWorld} physics */
  hookUpdate(scene, physics) {
    const { session } = this, { update } = physics;
    let bodyCount = 0;
    surround(physics, "update", (call) => {
      session.guard(() => {
        const isCrowd = this.world.moving.length > MOST_SURVEYED_TWICE && physics.bodies.size === bodyCount;
        bodyCount = physics.bodies.size;
        if (isCrowd) session.follow();
        else session.survey();
        this.isStepping = true;
        this.system = session.isInFrame ? MOVE : "";
        this.isBetweenFrames = false;
      });
      try {
        return call();
      } finally {
        session.guard(() => this.enter(""));
        this.isStepping = false;
      }
    });
    // The scene already holds the method as a listener, and will take it off by the same name.
    for (const listener of [Reflect.get(scene.sys.events, "_events").update ?? []].flat()) {
      if (listener.fn === update && listener.context === physics) listener.fn = physics.update;
    }
  }

  /** @param {object} factory @param {string} name */
  noteCallers(factory, name) {
    const method = Reflect.get(factory, name);
    const noting = (/** @type {unknown[]} */ ...values) => {
      if (typeof values[2] === "function" && !this.sources.has(values[2])) this.sources.set(values[2], callerOf(noting));
      return method.apply(factory, values);
    };
    Reflect.set(factory, name, noting);
  }

  /** Runs one collider, or one test that the game asks for. @param {() => unknown} call @param {unknown[]} values */
  collide(call, values) {
    const { session } = this, [object1, object2, callback, , , overlapOnly] = values, signal = overlapOnly ? "overlap" : "collide";
    session.guard(() => {
      if (!this.isStepping) this.asked[0].push({ object1, object2, overlapOnly: Boolean(overlapOnly), collideCallback: callback });
      const names = [object1, object2].flatMap((object) => sidesIn(object).slice(0, 1)).map((side) => this.nameOf(side));
      this.enter(`${signal}(${names.join(", ")})`);
      if (typeof callback === "function") values[2] = this.asStep(callback, object1, signal);
    });
    this.isInCollider = true;
    try {
      return call();
    } finally {
      this.isInCollider = false;
      session.guard(() => {
        if (this.callback) this.finishCallbacks(this.callback);
        if (!this.isStepping) this.enter("");
      });
    }
  }

  /** @param {Function} callback @param {unknown} listeners The collider's first side. @param {string} signal */
  asStep(callback, listeners, signal) {
    const stepping = this, { session, world } = this, source = this.sources.get(callback), name = callback.name.replace(/^bound /, "");
    const collider = { name: this.system }, step = { name: name || `${this.system} callback`, function: source };
    return /** @this {unknown} */ function (/** @type {unknown[]} */ ...things) {
      const [first, second] = things.map(partyOf), [a, b] = isOnSide(listeners, things[0]) ? [first, second] : [second, first];
      session.guard(() => {
        stepping.reportPair();
        session.writePair(collider, a, b);
        world.handled(a, b, signal, source);
        stepping.callback = step;
      });
      const answer = callback.apply(this, things);
      session.guard(() => {
        session.writePair(step, a, b);
        stepping.measurePair();
      });
      return answer;
    };
  }

  /** Only the pair is read after each call, so this finds what the callback did to the rest of the game. @param {System} step */
  finishCallbacks(step) {
    this.callback = undefined;
    this.world.write({ name: this.system });
    this.world.survey(step, true);
  }

  /**
   * Reports what one of Phaser's tests of a pair did.
   * @param {() => unknown} call @param {unknown[]} values Its arguments.
   * @param {unknown} first A body. @param {unknown} second A body or a tile layer.
   * @param {number} vetoAt The place among the arguments of the game's process callback. @param {unknown} overlapOnly
   */
  separate(call, values, first, second, vetoAt, overlapOnly) {
    if (!this.isLive() || !first || !second) return call();
    const a = /** @type {Body} */ (first), b = /** @type {Body} */ (second), veto = values[vetoAt], { world } = this;
    if (typeof veto === "function" && !overlapOnly) {
      values[vetoAt] = /** @this {unknown} */ function (/** @type {unknown[]} */ ...pair) {
        const answer = veto.apply(this, pair);
        if (answer === false || (!answer && !b.isBody)) world.disabled(a, b);
        return answer;
      };
    }
    // A callback may test another pair in the middle of this one.
    const outer = this.pair;
    this.pair = { a, b, x: a.x - b.x, y: a.y - b.y, overlaps: Boolean(overlapOnly) };
    const hasHit = call();
    // With tiles, a callback has been called for each, and the pair was reported then.
    if (hasHit && (b.isBody || !this.isInCollider || !values[2])) this.reportPair();
    this.pair = outer;
    return hasHit;
  }

  measurePair() {
    const { pair } = this;
    if (pair) Object.assign(pair, { x: pair.a.x - pair.b.x, y: pair.a.y - pair.b.y });
  }

  reportPair() {
    if (!this.pair) return;
    const { a, b, x, y, overlaps } = this.pair, { world } = this, dx = a.x - b.x - x, dy = a.y - b.y - y, depth = Math.hypot(dx, dy);
    if (overlaps) {
      if (b.isBody) world.overlap(a, b);
    } else if (dx && dy && !a.isCircle && !b.isCircle) {
      // Boxes are pushed along one axis at a time, so this is a floor and a wall.
      world.contact(a, b, Math.sign(dx), 0, Math.abs(dx));
      world.contact(a, b, 0, Math.sign(dy), Math.abs(dy));
    } else {
      world.contact(a, b, dx / depth, dy / depth, depth);
    }
  }
}
