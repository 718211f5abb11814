// What a linked game calls. types.d.ts describes each call.

import { Drawing } from "./drawing.js";
import { GridSource } from "./grids.js";
import { MatterSource, isMatterEngine } from "./matter.js";
import { ObjectSource, engineBodyOf } from "./objects.js";
import { callerOf } from "./patch.js";
import { PhaserSource, phaserGameOf, unsupportedPhaser } from "./phaser.js";
import { PlanckSource, isPlanckWorld } from "./planck.js";

/** The sources that a game has asked for. */
class Attached {
  /** @type {PhaserSource | undefined} */
  phaser = undefined;
  /** @type {MatterSource | undefined} */
  matter = undefined;
  /** @type {PlanckSource | undefined} */
  planck = undefined;
  /** @type {{objects: ObjectSource, grids: GridSource, drawing: Drawing} | undefined} */
  own = undefined;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
  }

  /** @param {object} engine */
  attach(engine) {
    const { session } = this, { world } = session, refusal = unsupportedPhaser(engine), game = phaserGameOf(engine);
    if (refusal) {
      session.refuse(refusal.message, refusal.fix);
    } else if (game) {
      if (this.phaser?.game === game) return;
      if (this.phaser) world.sources.delete(this.phaser);
      this.phaser = new PhaserSource(session, game);
      session.add(this.phaser);
    } else if (isMatterEngine(engine)) {
      if (this.matter) world.sources.delete(Object.assign(this.matter, { isAttached: false }));
      this.matter = new MatterSource(session, engine, !this.phaser);
      session.add(this.matter);
    } else if (isPlanckWorld(engine)) {
      this.planck ??= new PlanckSource(session, engine, !this.phaser);
      this.planck.physics = engine;
      session.add(this.planck);
    } else {
      session.refuse("attach was given something that it does not know", "give it a Phaser game or scene, a Matter engine or a planck world");
    }
    session.hasSteps ||= this.hasEngine();
  }

  hasEngine() { return Boolean(this.phaser ?? this.matter ?? this.planck); }

  /** The sources of the game's own objects. */
  tracking() {
    if (this.own) return this.own;
    const { session } = this, { world } = session;
    this.own = { grids: new GridSource(world), objects: new ObjectSource(world), drawing: new Drawing(session) };
    // They may name and mark an engine's bodies, so they look first.
    world.sources = new Set([...Object.values(this.own), ...world.sources]);
    session.add(this.own.objects);
    return this.own;
  }

  /** @param {HitstopThing} thing */
  keyOf(thing) { return typeof thing === "string" ? (this.own?.grids.grids.get(thing) ?? {}) : (engineBodyOf(thing) ?? thing); }

  /** @param {HitstopThing | null} [thing] */
  idOf(thing) { return thing ? this.session.world.entityOf(this.keyOf(thing))?.id : undefined; }

  /** The same for things that may have been made since the last survey. @param {(HitstopThing | null | undefined)[]} things */
  freshIds(...things) {
    if (things.some((thing) => thing && !this.idOf(thing))) this.session.survey(this.session.system);
    return things.map((thing) => this.idOf(thing));
  }
}

/** @param {import("./session.js").Session} session @returns {Omit<Hitstop, "allowInRelease" | "letTestersSave">} */
export function callsFor(session) {
  const { world, controls } = session, game = new Attached(session);
  /** @param {() => void} work */
  const linked = (work) => { session.guard(work); };
  /** @param {() => Record<string, unknown>} describe */
  const report = (describe) => linked(() => world.event(describe()));
  /** In Node, the first frame must begin before the game reads its input. */
  const begin = () => {
    if (!session.hasStarted && world.sources.size > 0) session.beforeEngine(0);
    return controls;
  };

  /** @type {ReturnType<typeof callsFor>} */
  const calls = {
    attach(engine) {
      linked(() => game.attach(engine));
      return engine;
    },
    track: (name, things, options = {}) =>
      linked(() => game.tracking().objects.track(String(name), things, /** @type {HitstopTrackOptions<object>} */ (options))),
    tiles: (name, rows, tileSize, options = {}) => linked(() => game.tracking().grids.tiles(String(name), { rows, tileSize, options })),
    camera: (x, y, zoom = 1) => linked(() => game.tracking().drawing.setCamera(Number(x), Number(y), Number(zoom))),
    frame: (dt = 0) => linked(() => {
      if (!session.isNode || game.hasEngine()) return;
      session.hasSteps = true;
      session.beforeEngine(dt);
      session.survey();
      session.afterEngine();
    }),
    system(name) {
      const source = callerOf(calls.system);
      linked(() => {
        begin();
        session.survey({ name: String(name), source });
      });
    },
    button: (name, isDown) => session.guard(() => begin().button(String(name), Boolean(isDown))) ?? isDown,
    axis: (name, value) => session.guard(() => begin().axis(String(name), Number(value))) ?? value,
    inputs: (buttons, axes = []) => linked(() => {
      controls.willLearnKeys = true;
      controls.learn(buttons.map(String), axes.map(String));
    }),
    damaged: (victim, attacker, amount) => report(() => {
      const [entity, source] = game.freshIds(victim, attacker);
      return { type: "Damaged", entity, source, amount };
    }),
    knockback: (victim, vx, vy, attacker) => report(() => {
      const [entity, other] = game.freshIds(victim, attacker);
      return { type: "KnockbackApplied", entity, other, velocity: [vx, vy] };
    }),
    collision: (one, other, mtvX, mtvY) => linked(() => {
      const [a, b] = game.freshIds(one, other);
      if (!a || !b || !session.isInFrame) return;
      // The MTV was measured on the move that the game has made so far.
      session.writePair(session.system, game.keyOf(one), game.keyOf(other));
      world.event({ type: "Collision", a, b, mtv: [mtvX, mtvY] });
    }),
    contact: (a, b, nx = 0, ny = 0, depth = undefined) => linked(() => world.contact(game.keyOf(a), game.keyOf(b), Number(nx), Number(ny), depth)),
    ray: (x1, y1, x2, y2, hit) => report(() => ({ type: "Ray", from: [x1, y1], to: [x2, y2], hit: game.idOf(hit) })),
    draw: (shapes, color) => report(() => ({ type: "Draw", shapes: [shapes].flat(), color })),
    text: (message, x, y) => report(() => ({ type: "Draw", text: String(message), at: [x, y] })),
    log(message, entity) {
      const source = callerOf(calls.log);
      report(() => ({ type: "Log", message: String(message), entity: game.idOf(entity), source }));
    },
    teleported: (entity) => report(() => ({ type: "Teleported", entity: game.idOf(entity) })),
    picture(isOn = true) { session.pictures.isWanted = isOn; },
  };
  return calls;
}
