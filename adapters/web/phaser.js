// A Phaser 3 or 4 game: every scene, with Arcade or Matter physics.

import { ArcadeEntity, BoundsEntity, TileLayerEntity } from "./arcade.js";
import { Filters, eachIn, sidesIn } from "./colliders.js";
import { MOUSE_AXES, keyName } from "./controls.js";
import { MatterSource } from "./matter.js";

/** @typedef {Phaser.Physics.Arcade.World} ArcadeWorld */
/** @typedef {import("./colliders.js").Pairing} Pairing */

// Phaser.Scenes.LOADING, RUNNING and PAUSED.
const SCENE_LOADING = 3, SCENE_RUNNING = 5, SCENE_PAUSED = 6;
// Phaser's stand-ins for a missing texture, and the ids that it makes up for one, say nothing about a sprite.
const NAMELESS_TEXTURE = /^__|^[0-9a-f-]{36}$/;

/** @param {object} object @returns {Phaser.Game | undefined} The game, given it or one of its scenes. */
export const phaserGameOf = (object) => ("loop" in object && "scene" in object ? Object(object) : Reflect.get(object, "sys")?.game);

/**
 * Replaces a method with one that is given the original call to make.
 * @param {object} object
 * @param {string} name
 * @param {(call: () => unknown, values: unknown[]) => unknown} around
 */
function surround(object, name, around) {
  const method = Reflect.get(object, name);
  Reflect.set(object, name, (/** @type {unknown[]} */ ...values) => around(() => method.apply(object, values), values));
}

export class PhaserSource {
  /** The scenes and worlds that have our hooks. @type {WeakSet<object>} */
  hooked = new WeakSet();
  /** @type {WeakMap<object, MatterSource>} */
  matters = new WeakMap();
  /** @type {WeakMap<object, string>} */
  names = new WeakMap();
  filters = new Filters((object) => this.nameOf(object));
  /** Pairs that the game tests by itself in its update: in this frame, and in the last. @type {Pairing[][]} */
  asked = [[], []];
  /** The system whose changes are not yet written. */
  system = "";
  isStepping = false;
  isBetweenFrames = true;
  layerCount = 0;

  /** @param {import("./session.js").Session} session @param {Phaser.Game} game */
  constructor(session, game) {
    this.session = session;
    this.world = session.world;
    this.game = game;
    session.controls.willLearnKeys = true;
    // Phaser's smoothing depends on the window's focus, so it is done before the frame's length is recorded.
    const { loop } = game, { smoothDelta } = loop;
    /** @param {number} milliseconds */
    this.smooth = (milliseconds) =>
      (loop.smoothStep && loop.started && typeof smoothDelta === "function" ? smoothDelta.call(loop, milliseconds) : milliseconds);
    loop.smoothDelta = (delta) => delta;
    this.on(game.events, "prestep", (_time, delta) => {
      this.hookScenes();
      session.beforeEngine(delta / 1000);
      this.asked = [[], this.asked[0]];
    });
    this.on(game.events, "poststep", () => { this.isBetweenFrames = true; });
    this.on(game.events, "postrender", () => {
      if (!session.isNode) return;
      session.survey();
      session.afterEngine();
    });
  }

  /** @param {object} object */
  filterOf(object) { return this.filters.filterOf(object); }

  /** @param {Phaser.Events.EventEmitter} events @param {string} name @param {(...values: number[]) => void} work */
  on(events, name, work) {
    events.on(name, (/** @type {number[]} */ ...values) => this.session.guard(() => work(...values)));
  }

  scenes() {
    return this.game.scene.scenes.filter(({ sys }) => sys.settings.status === SCENE_RUNNING || sys.settings.status === SCENE_PAUSED);
  }

  isLoading() {
    return !this.game.isRunning || this.game.scene.scenes.some((scene) => scene.sys.settings.status === SCENE_LOADING);
  }

  hookScenes() {
    for (const scene of this.game.scene.scenes) {
      if (this.hooked.has(scene)) continue;
      this.hooked.add(scene);
      const stepped = () => this.session.guard(() => {
        this.enter("");
        this.isStepping = false;
      });
      this.on(scene.sys.events, "preupdate", () => {
        if (!scene.physics?.world) return;
        this.enter("Move");
        this.isStepping = true;
        this.isBetweenFrames = false;
        // The physics listens to the same event, so ours must be the newest listener.
        scene.sys.events.once("update", stepped);
      });
    }
  }

  /** Ends the step of one system of the physics, and starts another's. @param {string} system */
  enter(system) {
    if (system === this.system || !this.session.isInFrame) return;
    if (this.system) this.world.follow(this.system, this.system === "Move");
    else this.session.survey();
    this.system = system;
  }

  /** @param {ArcadeWorld} physics */
  hookPhysics(physics) {
    const { session } = this;
    this.hooked.add(physics);
    let isInCollider = false;
    physics.on("worldstep", () => session.guard(() => this.enter("Move")));
    surround(physics, "collideObjects", (call, [object1, object2, , , , overlapOnly]) => {
      if (isInCollider) return call();
      session.guard(() => {
        if (!this.isStepping) this.asked[0].push({ object1, object2, overlapOnly: Boolean(overlapOnly) });
        const names = [object1, object2].flatMap((object) => sidesIn(object).slice(0, 1)).map((side) => this.nameOf(side));
        this.enter(`${overlapOnly ? "overlap" : "collide"}(${names.join(", ")})`);
      });
      isInCollider = true;
      try {
        return call();
      } finally {
        isInCollider = false;
        if (!this.isStepping) session.guard(() => this.enter(""));
      }
    });
    surround(physics, "separate", (call, values) => this.separate(call, values, values[0], values[1], 2, values[4]));
    // Tiles bypass separate.
    surround(physics, "collideSpriteVsTilesHandler", (call, values) => {
      const [sprite, tiles] = /** @type {[import("./colliders.js").Side, Phaser.Tilemaps.Tile[]]} */ (values);
      return this.separate(call, values, sprite.body ?? sprite, tiles[0]?.tilemapLayer, 3, values[5]);
    });
  }

  /**
   * Reports what one of Phaser's tests of a pair did.
   * @param {() => unknown} call @param {unknown[]} values Its arguments.
   * @param {unknown} first A body. @param {unknown} second A body or a tile layer.
   * @param {number} vetoAt The place among the arguments of the game's process callback. @param {unknown} overlapOnly
   */
  separate(call, values, first, second, vetoAt, overlapOnly) {
    if (!this.session.isInFrame || this.session.isClosed || !first || !second) return call();
    const a = /** @type {Phaser.Physics.Arcade.Body} */ (first), b = /** @type {Phaser.Physics.Arcade.Body} */ (second);
    const veto = values[vetoAt], { world } = this;
    if (typeof veto === "function" && !overlapOnly) {
      values[vetoAt] = /** @this {unknown} */ function (/** @type {unknown[]} */ ...pair) {
        const answer = veto.apply(this, pair);
        if (answer === false || (!answer && !b.isBody)) world.excuse(a, b);
        return answer;
      };
    }
    const x = a.x - b.x, y = a.y - b.y, hasHit = call();
    if (!hasHit) return hasHit;
    const dx = a.x - b.x - x, dy = a.y - b.y - y, depth = Math.hypot(dx, dy);
    if (!overlapOnly) world.contact(a, b, dx / depth, dy / depth, depth);
    else if (b.isBody) world.overlap(a, b);
    return hasHit;
  }

  /** What the game calls a sprite, a group or a tile layer. @param {object} object @returns {string} */
  nameOf(object) {
    let name = this.world.marks.get(Reflect.get(object, "body") ?? object)?.label ?? this.names.get(object);
    if (name) return name;
    const { scene, texture, layer, constructor, type, defaultKey, children } = Object(object);
    const child = children && Object(object).getChildren?.()[0];
    name = Reflect.get(object, "name")
      || Object.keys(scene ?? {}).find((key) => scene[key] === object)
      || (texture && !NAMELESS_TEXTURE.test(texture.key) && texture.key)
      || layer?.name || defaultKey
      || (child && `${this.nameOf(child)} group`);
    // An empty group may be named later, after a child.
    if (!name) return children ? "group" : type || constructor?.name || "body";
    this.names.set(object, name);
    return name;
  }

  /** @param {Phaser.Physics.Arcade.Body} body */
  makeBody = (body) => new ArcadeEntity(body, this);
  /** @param {Phaser.Physics.Arcade.Body} body */
  seeBody = (body) => { if (body.enable) this.world.see(body, this.makeBody); };

  look() {
    const scenes = this.scenes(), worlds = scenes.map((scene) => scene.physics?.world).filter(Boolean);
    const colliders = worlds.flatMap(({ colliders }) => [...colliders.getActive(), ...Reflect.get(colliders, "_pending")]);
    this.filters.update([...colliders.filter((collider) => collider.active), ...this.asked[0], ...this.asked[1]], worlds);
    if (this.filters.names.length > this.layerCount) this.world.resource("Layers", { names: this.filters.names });
    this.layerCount = this.filters.names.length;
    for (const physics of worlds) {
      if (!this.hooked.has(physics)) this.hookPhysics(physics);
      eachIn(physics.bodies, this.seeBody);
      eachIn(physics.staticBodies, this.seeBody);
      if (this.filterOf(physics).mask) this.world.see(physics, () => new BoundsEntity(physics, this));
    }
    for (const layer of this.filters.tileLayers) if (layer.layer) this.world.see(layer, () => new TileLayerEntity(layer, this));
    for (const scene of scenes) {
      this.lookAtMatter(scene);
      this.learnInputs(scene);
    }
  }

  /** @param {Phaser.Scene} scene */
  lookAtMatter(scene) {
    const engine = /** @type {import("./matter.js").MatterEngine | undefined} */ (/** @type {unknown} */ (scene.matter?.world?.engine));
    if (!engine) return;
    const source = this.matters.get(engine) ?? new MatterSource(this.session, engine, false);
    source.nameOf = (body) => {
      const sprite = Reflect.get(body, "gameObject");
      return sprite && body.label.endsWith("Body") ? this.nameOf(sprite.tile?.tilemapLayer ?? sprite) : undefined;
    };
    this.matters.set(engine, source);
    source.look();
  }

  /** @param {Phaser.Scene} scene */
  learnInputs({ input }) {
    const { controls } = this.session, keyboard = input?.keyboard;
    keyboard?.keys.forEach((key) => { if (key) controls.learn([keyName(key.keyCode) ?? String(key.keyCode)]); });
    for (const event of keyboard?.eventNames() ?? []) {
      const name = /^key(?:down|up)-(.+)/.exec(String(event))?.[1].toLowerCase();
      if (name && name !== "esc") controls.learn([name]);
    }
    if (input?.listenerCount("pointerdown") || input?.listenerCount("pointerup")) controls.learn(["mouse1"], MOUSE_AXES);
  }

  view() {
    const camera = this.scenes().find((scene) => scene.physics?.world || scene.matter?.world)?.cameras.main;
    if (!camera) return undefined;
    const min = camera.getWorldPoint(0, 0), max = camera.getWorldPoint(this.game.scale.width, this.game.scale.height);
    return { canvas: this.game.canvas, min: [min.x, min.y], max: [max.x, max.y] };
  }
}
