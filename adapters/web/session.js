// One run of the game: its frames, and the commands of the link (docs/link.md).

import { Clock, chooseSeed, seedChance } from "./clock.js";
import { Controls } from "./controls.js";
import { World } from "./world.js";

/** @typedef {{port: number, token: string, mode: string, seed: string}} Ticket */

/**
 * The way to the inspector, or to a trace file.
 * @typedef {object} Wire
 * @property {(lines: string) => void} send
 * @property {() => string | null | undefined} receive The next line; undefined if there is none yet, and null once closed.
 * @property {() => void} close
 * @property {() => void} quit Ends the game.
 * @property {(ticket: string) => void} [restart]
 */

/**
 * @typedef {object} Command
 * @property {string} [do]
 * @property {import("./controls.js").Input} [input]
 * @property {number} [dt]
 * @property {string} [entity]
 * @property {string} [component]
 * @property {string} [field]
 * @property {unknown} [value]
 * @property {string} [ticket]
 * @property {string} [error]
 */

export const TICK_RATE = 60;
/** Past this many unsent bytes, the inspector has stopped listening. */
export const MOST_UNSENT = 64 << 20;
const GAME_SYSTEM = "Game";
const FRAMES_A_PICTURE = 6, PICTURE_QUALITY = 0.6;

/** @param {string | null | undefined} text @returns {Ticket | undefined} */
export function parseTicket(text) {
  const [port, token, mode, seed = ""] = (text ?? "").trim().split(":");
  return Number(port) > 0 && token && mode ? { port: Number(port), token, mode, seed } : undefined;
}

export class Session {
  hasStarted = false;
  isInFrame = false;
  isClosed = false;
  wantsPicture = false;
  /** Whether an engine, or the game with hitstop.frame, marks its steps. If not, a frame in Node is an animation frame. */
  hasSteps = false;
  /** @type {{name: string, source?: string}} */
  system = { name: GAME_SYSTEM };
  /** @type {Command} The step being played. */
  step = {};
  /** @type {Record<string, string>} */
  sentInput = {};
  /** @type {Set<string>} */
  warnings = new Set();
  /** Called before an engine's step, with its length in seconds. In Node that step is the frame. @type {(dt: number) => void} */
  beforeEngine = () => {};
  afterEngine = () => {};

  /** @param {Wire} wire @param {Ticket | undefined} ticket None for a trace file. @param {boolean} isNode */
  constructor(wire, ticket, isNode) {
    this.wire = wire;
    this.ticket = ticket;
    this.isNode = isNode;
    this.isHeadless = ticket?.mode === "headless";
    this.isHeld = this.isHeadless || ticket?.mode === "held";
    this.seed = ticket?.seed || chooseSeed();
    this.clock = new Clock(this.seed, isNode);
    this.controls = new Controls(() => this.clock.now);
    this.world = new World((work) => this.guard(work));
    seedChance(this.seed);
    this.adoptGlobals();
    this.say({ link: "hello", version: 1, token: ticket?.token, can: ["set", "destroy", ...(wire.restart ? ["restart"] : [])] });
    this.flush();
  }

  /** A game in Node may make its window at any time. */
  adoptGlobals() {
    this.clock.replace(globalThis);
    if (typeof window === "undefined") return;
    this.clock.replace(window);
    this.controls.listen(window);
  }

  /** @param {import("./world.js").Source} source */
  add(source) {
    this.world.sources.add(source);
    if (this.isNode) this.adoptGlobals();
  }

  /**
   * Runs the adapter's own code, whose errors must not reach the game.
   * @template T
   * @param {() => T} work
   */
  guard(work) {
    try {
      return this.isClosed ? undefined : work();
    } catch (error) {
      const message = `hitstop: ${error instanceof Error ? error.message : String(error)}`;
      if (this.warnings.has(message)) return undefined;
      this.warnings.add(message);
      console.warn(message);
      this.world.event({ type: "Log", level: "error", message });
      return undefined;
    }
  }

  isLoading() {
    for (const source of this.world.sources) if (this.guard(() => source.isLoading?.())) return true;
    return false;
  }

  /** Whether the game's loop is running, so that time passes and frames count. */
  isPlaying() {
    const hasLoop = this.clock.paints.size > 0 || (this.clock.timers.size > 0 && this.world.sources.size > 0);
    return (this.hasStarted || hasLoop) && !this.isLoading();
  }

  /** Sends the header and frame 0, the first time. */
  start() {
    if (this.hasStarted) return;
    this.hasStarted = true;
    const isUpward = [...this.world.sources].some((source) => this.guard(() => source.isUpward?.()));
    this.world.lines += JSON.stringify({ trace: 1, tickRate: TICK_RATE, roles: { up: isUpward ? "+y" : "-y" } }) + "\n";
    this.world.resource("Setup", { seed: this.seed });
    this.world.survey("(start)");
    this.controls.guessKeys();
    this.sendFrame();
  }

  /**
   * Obeys the commands that have arrived.
   * @returns {Command | undefined} The step to play, which is empty for a free game; nothing if the game must wait.
   */
  poll() {
    while (!this.isClosed) {
      const line = this.wire.receive();
      if (line === undefined) return this.isHeld ? undefined : {};
      /** @type {Command | undefined} */
      const command = line === null ? { do: "bye" } : this.guard(() => JSON.parse(line));
      if (command?.do === "step") {
        this.isHeld = true;
        return command;
      }
      this.obey(command ?? {});
      this.flush();
    }
    return this.isHeadless ? undefined : {};
  }

  /** @param {Command} command */
  obey(command) {
    if (command.do === "play") {
      this.isHeld = false;
    } else if (command.do === "bye") {
      if (command.error) console.error(`hitstop: ${command.error}`);
      this.close();
      if (this.isHeadless) this.wire.quit();
    } else if (command.do === "restart" && this.wire.restart) {
      this.close();
      this.isHeadless = true; // It plays no more frames while the page unloads.
      this.wire.restart(command.ticket ?? "");
    } else {
      try {
        if (command.do === "pause") this.isHeld = true;
        else this.edit(command);
        this.say({ link: "reply" });
      } catch (error) {
        this.say({ link: "reply", error: error instanceof Error ? error.message : String(error) });
      }
    }
  }

  /** @param {Command} command */
  edit(command) {
    if (command.do !== "set" && command.do !== "destroy") throw new Error(`the game cannot ${command.do}`);
    const entity = [...this.world.entities.values()].find((each) => String(each.id) === command.entity);
    if (!entity) throw new Error(command.entity ? `there is no entity ${command.entity}` : "resources cannot be set");
    if (command.do === "destroy") entity.destroy();
    else if (command.component === "Transform") entity.setPosition(...vectorIn(command, "position"));
    else if (command.component === "Velocity") entity.setVelocity(...vectorIn(command, "linear"));
    else throw new Error("only a position or a velocity can be set");
    entity.hasChanged = true;
    this.world.survey("(edit)");
  }

  close() {
    this.wire.close();
    this.guard(() => this.controls.begin());
    this.isClosed = true;
    this.isHeld = false;
  }

  /** @param {Command} step */
  beginFrame(step) {
    this.step = step;
    this.isInFrame = true;
    this.world.frame++;
    this.guard(() => this.controls.begin(step.input));
  }

  /** Writes the input and the frame's length, if they have changed. */
  writeInput() {
    for (const [name, value] of Object.entries({ Controls: this.controls, Time: { dt: this.world.dt } })) {
      const text = JSON.stringify(value);
      if (text !== this.sentInput[name]) this.world.lines += `{"frame":${this.world.frame},"system":"(input)","resources":{"${name}":${text}}}\n`;
      this.sentInput[name] = text;
    }
  }

  /** Writes what the game's own code has done, and names the system that runs next. @param {string} [next] @param {string} [source] */
  survey(next = GAME_SYSTEM, source = undefined) {
    if (this.isInFrame) {
      this.writeInput();
      this.world.survey(this.system.name, this.system.source);
    }
    this.system = { name: next, source };
  }

  endFrame() {
    this.isInFrame = false;
    this.guard(() => this.sendFrame());
  }

  sendFrame() {
    const { controls } = this;
    if (controls.hasNews) this.say({ link: "inputs", buttons: [...controls.knownButtons], axes: [...controls.knownAxes] });
    controls.hasNews = false;
    this.say({ link: "end", frame: this.world.frame });
    this.flush();
  }

  /** Adds the game's picture to every few frames. A WebGL canvas can be read only just after it is drawn. */
  takePicture() {
    if (!this.wantsPicture || this.isHeadless || this.world.frame % FRAMES_A_PICTURE !== 1) return;
    const view = [...this.world.sources].map((source) => source.view?.()).find(Boolean);
    const canvas = view?.canvas ?? this.controls.canvas();
    const jpeg = canvas?.toDataURL("image/jpeg", PICTURE_QUALITY)?.split("data:image/jpeg;base64,")[1];
    if (canvas && jpeg) this.world.event({ type: "Picture", jpeg, min: view?.min ?? [0, 0], max: view?.max ?? [canvas.width, canvas.height] });
  }

  /** Records an error that the game did not catch. @param {unknown} error */
  crash(error) {
    if (!this.hasStarted) return;
    this.isInFrame = true;
    this.world.event({ type: "Panic", message: String(error), stack: error instanceof Error ? error.stack : undefined });
    this.survey();
    this.flush();
  }

  /** @param {Record<string, unknown>} message */
  say(message) {
    if (this.ticket) this.world.lines += JSON.stringify(message) + "\n";
  }

  flush() {
    if (this.world.lines && !this.isClosed) this.wire.send(this.world.lines);
    this.world.lines = "";
  }
}

/** @param {Command} command @param {string} field The one that can be set. @returns {[number, number]} */
function vectorIn(command, field) {
  if (command.field && command.field !== field) throw new Error(`only the ${field} of ${command.component} can be set`);
  const value = command.field ? command.value : Object(command.value)[field];
  if (!Array.isArray(value) || !Number.isFinite(value[0]) || !Number.isFinite(value[1])) throw new Error(`${field} must be two numbers`);
  return [value[0], value[1]];
}
