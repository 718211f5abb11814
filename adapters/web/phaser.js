// A Phaser 3 or 4 game: every scene, with Arcade or Matter physics.

import { MOUSE_AXES } from "./actions.js";
import { ArcadeEntity, BoundsEntity, TileLayerEntity } from "./arcade.js";
import { Filters, bodiesIn } from "./colliders.js";
import { keyName } from "./keys.js";
import { MatterSource } from "./matter.js";
import { surround } from "./patch.js";
import { skipDrawing } from "./rendering.js";
import { RegistryEntity, SceneEntity, findWrappers, gameClassOf } from "./sprites.js";
import { Stepping } from "./stepping.js";
import { dataOf } from "./vars.js";

// Phaser.Scenes.LOADING, RUNNING and PAUSED.
const SCENE_LOADING = 3, SCENE_RUNNING = 5, SCENE_PAUSED = 6;
// Phaser's stand-ins for a missing texture, and the ids that it makes up for one, say nothing about a sprite.
const NAMELESS_TEXTURE = /^__|^[0-9a-f-]{36}$/;
// The adapter reaches into Phaser, so it takes only the versions that it is tested on.
const OLDEST_MINOR = 55, NEWEST_MAJOR = 4;
// As Phaser's own smoothing has them: the frames that are averaged, and the longest that counts, in milliseconds.
const SMOOTHED_FRAMES = 10, LONGEST_SMOOTHED = 200;
const BEFORE_PHYSICS = { name: "Timers and tweens" };

/** Only the build for ES modules leaves no global, and that is recent enough. @returns {string | undefined} */
const phaserVersion = () => Reflect.get(globalThis, "Phaser")?.VERSION;

/** @param {object} object @returns {Phaser.Game | undefined} The game, given it or one of its scenes. */
export const phaserGameOf = (object) => ("loop" in object && "scene" in object ? Object(object) : Reflect.get(object, "sys")?.game);

/** @param {object} object @returns {{message: string, fix: string} | undefined} */
export function unsupportedPhaser(object) {
  const version = phaserVersion(), isPhaser = phaserGameOf(object) || ("stage" in object && "state" in object);
  if (!isPhaser || !version) return undefined;
  const [major, minor] = version.split(".").map(Number);
  if (major <= NEWEST_MAJOR && (major > 3 || (major === 3 && minor >= OLDEST_MINOR))) return undefined;
  return { message: `Phaser ${version} is not supported`, fix: `use Phaser 3.${OLDEST_MINOR} to ${NEWEST_MAJOR}.x, or name the game's objects with hitstop.track` };
}

export class PhaserSource {
  engine = `Phaser ${phaserVersion() ?? ""}`.trim();
  /** @type {WeakSet<object>} */
  hooked = new WeakSet();
  /** @type {WeakMap<object, MatterSource>} */
  matters = new WeakMap();
  /** @type {WeakMap<object, string>} */
  names = new WeakMap();
  filters = new Filters((object) => this.nameOf(object));
  /** Whether a scene has run since the last survey. */
  hasSceneRun = false;
  /** The scenes and their physics in that survey. @type {Set<object>} */
  surveyed = new Set();
  layerCount = 0;
  lastSearch = -1;

  /** @param {import("./session.js").Session} session @param {Phaser.Game} game */
  constructor(session, game) {
    this.session = session;
    this.world = session.world;
    this.game = game;
    this.stepping = new Stepping(session, (object) => this.nameOf(object));
    this.smooth = this.takeOverSmoothing();
    session.controls.willLearnKeys = true;
    if (session.controls.playing) session.controls.playing.findDeafListener = (event) => this.findDeafListener(event);
    // A scene's physics exists by now, and its create has yet to run.
    surround(game.scene, "bootScene", (call, [scene]) => {
      session.guard(() => this.hookScene(/** @type {Phaser.Scene} */ (scene)));
      return call();
    });
    this.on(game.events, "prestep", (_time, delta) => this.beforeStep(delta));
    this.on(game.events, "poststep", () => { this.stepping.isBetweenFrames = true; });
    this.on(game.events, "postrender", () => {
      if (!session.isNode) return;
      session.survey();
      session.afterEngine();
    });
  }

  /** Phaser's smoothing depends on the window's focus and on how long loading took, so it is done before a frame's length is recorded. */
  takeOverSmoothing() {
    const { loop } = this.game, { smoothDelta, smoothStep } = loop;
    if (typeof smoothDelta === "function") {
      loop.smoothDelta = (delta) => delta;
      return (/** @type {number} */ milliseconds) => (loop.smoothStep && loop.started ? smoothDelta.call(loop, milliseconds) : milliseconds);
    }
    // Before 3.60 it is a part of the loop's step, and can only be switched off.
    loop.smoothStep = false;
    const recent = Array(SMOOTHED_FRAMES).fill(1000 / loop.targetFps);
    return (/** @type {number} */ milliseconds) => {
      recent.push(milliseconds > LONGEST_SMOOTHED ? recent[0] : milliseconds);
      recent.shift();
      return smoothStep ? recent.reduce((sum, each) => sum + each) / SMOOTHED_FRAMES : milliseconds;
    };
  }

  /** @param {number} milliseconds */
  beforeStep(milliseconds) {
    const { session, game, stepping } = this;
    if (session.isHeadless && !this.hooked.has(game)) skipDrawing(game.renderer, () => session.pictures.isDue());
    this.hooked.add(game);
    for (const scene of game.scene.scenes) this.hookScene(scene);
    session.beforeEngine(milliseconds / 1000);
    stepping.asked = [[], stepping.asked[0]];
    this.hasSceneRun = false;
  }

  /** @param {Phaser.Events.EventEmitter} events @param {string} name @param {(...values: number[]) => void} work */
  on(events, name, work) {
    events.on(name, (/** @type {number[]} */ ...values) => this.session.guard(() => work(...values)));
  }

  /** @param {Phaser.Scene} scene */
  hookScene(scene) {
    this.stepping.hook(scene);
    this.matterOf(scene);
    if (this.hooked.has(scene)) return;
    this.hooked.add(scene);
    this.on(scene.sys.events, "preupdate", () => {
      const { session } = this, hasOthersRun = this.hasSceneRun || this.hasStartedScene();
      this.hasSceneRun = true;
      if (!scene.physics?.world || scene.physics.config?.customUpdate) return;
      this.stepping.isBetweenFrames = true;
      if (hasOthersRun || session.clock.hasRunTimer) session.survey(BEFORE_PHYSICS);
      else session.system = BEFORE_PHYSICS;
    });
  }

  /** Whether a scene has started since the last survey. */
  hasStartedScene() {
    return this.scenes().some((scene) => !this.surveyed.has(scene.physics?.world ?? scene));
  }

  scenes() {
    return this.game.scene.scenes.filter(({ sys }) => sys.settings.status === SCENE_RUNNING || sys.settings.status === SCENE_PAUSED);
  }

  isLoading() {
    const loading = this.game.scene?.scenes.filter((scene) => scene.sys.settings.status === SCENE_LOADING) ?? [];
    // No frame runs meanwhile, and a loader starts its next files only when it is updated.
    for (const scene of loading) scene.load?.update();
    return !this.game.isRunning || loading.length > 0;
  }

  /** @param {Event} event A key's, just played. @returns {EventTarget | undefined} */
  findDeafListener(event) {
    const { keyboard } = this.game.input;
    if (!keyboard?.enabled || !this.game.isRunning || Reflect.get(keyboard, "queue").includes(event)) return undefined;
    return keyboard.target;
  }

  /** What the game calls a sprite, a group or a tile layer. @param {object} object @returns {string} */
  nameOf(object) {
    let name = this.world.marks.get(Reflect.get(object, "body") ?? object)?.label ?? this.names.get(object);
    if (name) return name;
    const { scene, texture, layer, constructor, type, defaultKey, children } = Object(object);
    const child = children && Object(object).getChildren?.()[0];
    name = Reflect.get(object, "name")
      || Object.keys(scene ?? {}).find((key) => dataOf(scene, key) === object)
      || (texture && !NAMELESS_TEXTURE.test(texture.key) && texture.key)
      || layer?.name || defaultKey
      || (child && `${this.nameOf(child)} group`)
      || ("renderFlags" in object && gameClassOf(object));
    // An empty group may be named later, after a child.
    if (!name) return children ? "group" : type || constructor?.name || "body";
    this.names.set(object, name);
    return name;
  }

  /** @param {object} object */
  filterOf(object) { return this.filters.filterOf(object); }

  /** @param {Phaser.Physics.Arcade.Body} body */
  makeBody = (body) => new ArcadeEntity(body, this);

  /** A body that is switched off stays, as a hitbox between swings does, unless its sprite is put away too. @param {object} bodies */
  seeBodies(bodies) {
    for (const body of bodiesIn(bodies)) if (body.enable || body.gameObject?.active) this.world.see(body, this.makeBody);
  }

  look() {
    const { world, stepping, filters } = this, scenes = this.scenes(), worlds = scenes.flatMap((scene) => scene.physics?.world ?? []);
    const colliders = worlds.flatMap(({ colliders }) => [...colliders.getActive(), ...Reflect.get(colliders, "_pending")]);
    filters.update([...colliders.filter((collider) => collider.active), ...stepping.asked[0], ...stepping.asked[1]], worlds);
    if (filters.names.length > this.layerCount) world.resource("Layers", { names: filters.names });
    this.layerCount = filters.names.length;
    this.surveyed = new Set([...scenes, ...worlds]);
    for (const physics of worlds) {
      this.seeBodies(physics.bodies);
      this.seeBodies(physics.staticBodies);
      if (this.filterOf(physics).mask) world.see(physics, () => new BoundsEntity(physics, this));
    }
    for (const layer of filters.tileLayers) if (layer.layer) world.see(layer, () => new TileLayerEntity(layer, this));
    for (const scene of scenes) {
      this.matterOf(scene)?.look();
      world.see(scene, () => new SceneEntity(scene));
      if (this.lastSearch !== world.frame || world.entities.get(scene)?.print === undefined) this.search(scene);
    }
    this.lastSearch = world.frame;
    const { registry } = this.game;
    if (world.entities.has(registry) || Object.keys(registry.list).length > 0) world.see(registry, () => new RegistryEntity(registry));
  }

  /** @param {Phaser.Scene} scene */
  matterOf(scene) {
    const physics = scene.matter?.world, engine = /** @type {import("./matter.js").MatterEngine | undefined} */ (/** @type {unknown} */ (physics?.engine));
    if (!engine || this.matters.has(engine)) return engine && this.matters.get(engine);
    const source = new MatterSource(this.session, engine, false);
    source.nameOf = (body) => {
      const sprite = Reflect.get(body, "gameObject");
      return sprite && body.label.endsWith("Body") ? this.nameOf(sprite.tile?.tilemapLayer ?? sprite) : undefined;
    };
    // Phaser listens to all of Matter's events, and passes them on.
    source.isHeard = (name) => physics.listenerCount(name.toLowerCase()) > 0;
    source.relaysToBodies = true;
    this.matters.set(engine, source);
    return source;
  }

  /** Looks for what changes too seldom to be worth a look at every step. @param {Phaser.Scene} scene */
  search(scene) {
    const { controls } = this.session, { input } = scene, keyboard = input?.keyboard;
    findWrappers(scene, (body, wrapper) => this.world.hold(body, wrapper));
    keyboard?.keys.forEach((key) => { if (key) controls.learn([keyName(key.keyCode)]); });
    for (const event of keyboard?.eventNames() ?? []) {
      const name = /^key(?:down|up)-(.+)/.exec(String(event))?.[1];
      const code = name && Reflect.get(Reflect.get(globalThis, "Phaser")?.Input.Keyboard.KeyCodes ?? {}, name);
      if (name && name !== "ESC") controls.learn([code ? keyName(code) : name.toLowerCase()]);
    }
    const hasButtons = Reflect.get(input ?? {}, "_list")?.length > 0;
    if (hasButtons || input?.listenerCount("pointerdown") || input?.listenerCount("pointerup")) controls.learn(["mouse1"], MOUSE_AXES);
  }

  view() {
    const camera = this.scenes().find((scene) => scene.physics?.world?.bodies.size || scene.matter?.world)?.cameras.main;
    if (!camera) return undefined;
    const min = camera.getWorldPoint(0, 0), max = camera.getWorldPoint(this.game.scale.width, this.game.scale.height);
    return { canvas: this.game.canvas, min: [min.x, min.y], max: [max.x, max.y] };
  }
}
