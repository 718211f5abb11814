// What a game calls: docs/engines.md describes it. With no inspector, every call does nothing.

import { MatterSource, isMatterEngine } from "./matter.js";
import { linkNode } from "./node.js";
import { ObjectSource, engineBodyOf } from "./objects.js";
import { linkPage } from "./page.js";
import { PhaserSource, phaserGameOf } from "./phaser.js";
import { PlanckSource, isPlanckWorld } from "./planck.js";

function link() {
  try {
    // A page has a real location. One that is simulated in Node has the program's variables to go by.
    const isPage = typeof location !== "undefined" && (typeof process === "undefined" || !process.versions?.node || "type" in process);
    return isPage ? linkPage() : typeof process === "undefined" ? undefined : linkNode();
  } catch (error) {
    console.warn(`hitstop: ${String(error)}`);
    return undefined;
  }
}

/** The game's line that called the adapter, such as "player.js:41". @param {Function} call */
function callerOf(call) {
  const holder = { stack: "" };
  Error.captureStackTrace?.(holder, call);
  const place = /([^/\\\s(?]+)(?:\?[^:\s]*)?:(\d+):\d+\)?$/m.exec(holder.stack);
  return place ? `${place[1]}:${place[2]}` : undefined;
}

/** @param {import("./session.js").Session | undefined} session @returns {Hitstop} */
function makeCalls(session) {
  /** @type {ObjectSource | undefined} */
  let objects;
  /** @type {PhaserSource | undefined} */
  let phaser;
  /** @type {MatterSource | undefined} */
  let matter;
  /** @type {PlanckSource | undefined} */
  let planck;

  /** @template T @param {(session: import("./session.js").Session) => T} work */
  const linked = (work) => session?.guard(() => work(session));
  /** @param {(objects: ObjectSource) => void} work */
  const withObjects = (work) => linked((session) => {
    if (!objects) {
      objects = new ObjectSource(session.world);
      // It may name and mark an engine's bodies, so it looks first.
      session.world.sources = new Set([objects, ...session.world.sources]);
      session.add(objects);
    }
    work(objects);
  });
  /** @param {object | string} object */
  const bodyOf = (object) => (typeof object === "string" ? (objects?.grids.get(object) ?? {}) : (engineBodyOf(object) ?? object));
  /** @param {object | string} [object] */
  const idOf = (object) => (object ? session?.world.entities.get(bodyOf(object))?.id : undefined);
  /** @param {() => Record<string, unknown>} describe */
  const report = (describe) => { linked(({ world }) => world.event(describe())); };
  /** In Node, the first frame must begin before the game reads its input. */
  const begin = () => {
    if (session && !session.hasStarted && session.world.sources.size > 0) session.beforeEngine(0);
    return session;
  };

  /** @type {Hitstop} */
  const calls = {
    attach(engine) {
      linked((session) => {
        const game = phaserGameOf(engine);
        if (game) {
          if (phaser?.game !== game) session.add((phaser = new PhaserSource(session, game)));
        } else if (isMatterEngine(engine)) {
          if (matter) session.world.sources.delete(Object.assign(matter, { isAttached: false }));
          session.add((matter = new MatterSource(session, engine, !phaser)));
        } else if (isPlanckWorld(engine)) {
          if (planck) planck.physics = engine;
          else session.add((planck = new PlanckSource(session, engine, !phaser)));
        } else {
          throw new Error("attach takes a Phaser game or scene, a Matter engine or a planck world");
        }
        session.hasSteps = true;
      });
      return engine;
    },
    track(name, things, options = {}) { withObjects((objects) => objects.track(String(name), things, options)); },
    tiles(name, rows, tileSize, options = {}) { withObjects((objects) => objects.tiles(String(name), { rows, tileSize, options })); },
    frame(dt = 0) {
      linked((session) => {
        if (!session.isNode || phaser || matter || planck) return;
        session.hasSteps = true;
        session.beforeEngine(dt);
        session.survey();
        session.afterEngine();
      });
    },
    system(name) {
      const source = session && callerOf(calls.system);
      linked((session) => {
        begin();
        session.survey(String(name), source);
      });
    },
    button: (name, isDown) => linked(() => begin()?.controls.button(String(name), Boolean(isDown))) ?? isDown,
    axis: (name, value) => linked(() => begin()?.controls.axis(String(name), Number(value))) ?? value,
    inputs(buttons, axes = []) {
      linked(({ controls }) => {
        controls.willLearnKeys = true;
        controls.learn(buttons.map(String), axes.map(String));
      });
    },
    contact(a, b, nx = 0, ny = 0, depth = undefined) {
      linked(({ world }) => world.contact(bodyOf(a), bodyOf(b), Number(nx), Number(ny), depth));
    },
    ray: (x1, y1, x2, y2, hit) => report(() => ({ type: "Ray", from: [x1, y1], to: [x2, y2], hit: idOf(hit) })),
    draw: (shapes, color) => report(() => ({ type: "Draw", shapes: [shapes].flat(), color })),
    text: (message, x, y) => report(() => ({ type: "Draw", text: String(message), at: [x, y] })),
    log(message, entity) {
      const source = session && callerOf(calls.log);
      report(() => ({ type: "Log", message: String(message), entity: idOf(entity), source }));
    },
    teleported: (entity) => report(() => ({ type: "Teleported", entity: idOf(entity) })),
    picture(isOn = true) { if (session) session.wantsPicture = isOn; },
  };
  return calls;
}

// A page may load this file twice, as when its modules are reloaded.
globalThis.hitstop ??= makeCalls(link());
if (typeof module === "object" && module?.exports) module.exports = globalThis.hitstop;
