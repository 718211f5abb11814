// One run of the game: its frames, and the commands of the link (docs/link.md).

import { Clock, chooseSeed, seedRandom } from "./clock.js";
import { Controls } from "./controls.js";
import { obeyEdit } from "./edits.js";
import { plainStack } from "./patch.js";
import { Pictures } from "./picture.js";
import { World, messageOf } from "./world.js";

/** @typedef {import("./world.js").System} System */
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
 * @property {import("./controls.js").GivenInput} [input]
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
/** @type {System} */
const GAME_SYSTEM = { name: "Game" };
const ADAPTER_VERSION = 2;

/** @param {string | null | undefined} text @returns {Ticket | undefined} */
export function parseTicket(text) {
  const [port, token, mode, seed = ""] = (text ?? "").trim().split(":");
  return Number(port) > 0 && token && mode ? { port: Number(port), token, mode, seed } : undefined;
}

/** @param {Ticket} ticket @param {string[]} abilities Beyond those of every game. @param {boolean} [welcome] */
export const helloFor = ({ token }, abilities, welcome) =>
  JSON.stringify({ link: "hello", version: 1, token, can: ["set", "destroy", ...abilities], welcome }) + "\n";

/** It changes the game's globals, so there is none until an inspector has accepted the game. */
export class Session {
  hasStarted = false;
  isInFrame = false;
  isClosed = false;
  /** Whether the game has crashed or been refused, so that it may never have a loop. */
  hasFailed = false;
  /** What a replay needs to start alike, besides the seed. @type {Record<string, unknown>} */
  setup = {};
  /** Whether an engine, or the game with hitstop.frame, marks its steps. If not, a frame in Node is an animation frame. */
  hasSteps = false;
  system = GAME_SYSTEM;
  /** @type {Command} The step being played. */
  step = {};
  isInputWritten = false;
  /** @type {Record<string, string>} */
  sentInput = {};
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
    this.world = new World();
    this.controls = new Controls(this);
    this.pictures = new Pictures(this);
    seedRandom(this.seed);
    this.adoptGlobals();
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

  /** Runs the adapter's own code, whose errors must not reach the game. @template T @param {() => T} work */
  guard(work) {
    return this.isClosed ? undefined : this.world.attempt(work);
  }

  isLoading() {
    for (const source of this.world.sources) if (this.guard(() => source.isLoading?.())) return true;
    return false;
  }

  /** Whether the game's loop is running, so that time passes and frames count. */
  isPlaying() {
    const hasLoop = this.clock.paints.size > 0 || (this.clock.timers.size > 0 && this.world.sources.size > 0);
    return this.hasFailed || ((this.hasStarted || hasLoop) && !this.isLoading());
  }

  /** Sends the header and frame 0, the first time. */
  start() {
    if (this.hasStarted) return;
    this.hasStarted = true;
    const sources = [...this.world.sources], isUpward = sources.some((source) => this.guard(() => source.isUpward?.()));
    const adapter = { name: "web", version: ADAPTER_VERSION, engine: sources.find((source) => source.engine)?.engine ?? "JavaScript" };
    this.world.lines += JSON.stringify({ trace: 1, tickRate: TICK_RATE, roles: { up: isUpward ? "+y" : "-y" }, adapter }) + "\n";
    this.world.resource("Setup", { seed: this.seed, ...this.setup });
    this.world.survey({ name: "(start)" });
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
        else obeyEdit(this.world, command);
        this.say({ link: "reply" });
      } catch (error) {
        this.say({ link: "reply", error: messageOf(error) });
      }
    }
  }

  close() {
    this.wire.close();
    this.guard(() => this.controls.release());
    this.isClosed = true;
    this.isHeld = false;
  }

  /** @param {Command} step @returns {string | undefined} The names of the input events that the game has been given. */
  beginFrame(step) {
    this.step = step;
    this.isInFrame = true;
    this.isInputWritten = false;
    this.world.frame++;
    return this.guard(() => this.controls.begin(step.input));
  }

  /** Writes what the game's handlers of these events did. @param {string | undefined} events */
  afterInput(events) {
    if (!events) return;
    this.system = { name: events };
    this.guard(() => this.survey());
  }

  /** Writes the input and the frame's length, if they have changed. */
  writeInput() {
    // Only a game in Node, or one that reads inputs of its own, changes them within a frame.
    if (this.isInputWritten && !this.isNode && !this.controls.hasOwnInputs) return;
    this.isInputWritten = true;
    for (const [name, value] of Object.entries({ Controls: this.controls, Time: { dt: this.world.dt } })) {
      const text = JSON.stringify(value);
      if (text !== this.sentInput[name]) this.world.lines += `{"frame":${this.world.frame},"system":"(input)","resources":{"${name}":${text}}}\n`;
      this.sentInput[name] = text;
    }
  }

  /** Writes what the game's own code has done, and names the system that runs next. @param {System} [next] */
  survey(next = GAME_SYSTEM) {
    if (this.isInFrame) {
      this.writeInput();
      this.world.survey(this.system);
    }
    this.system = next;
  }

  /** Like survey, but reads only how bodies move. */
  follow() {
    if (this.isInFrame) {
      this.writeInput();
      this.world.follow(this.system.name);
    }
    this.system = GAME_SYSTEM;
  }

  /** @param {System} system @param {unknown} a @param {unknown} b */
  writePair(system, a, b) {
    this.writeInput();
    this.world.writePair(system, a, b);
  }

  endFrame() {
    this.isInFrame = false;
    for (const source of this.world.sources) this.guard(() => source.finish?.());
    this.guard(() => this.pictures.take());
    this.world.write(GAME_SYSTEM, true);
    this.guard(() => this.sendFrame());
  }

  sendFrame() {
    const { controls } = this;
    if (controls.hasNews) this.say({ link: "inputs", buttons: [...controls.knownButtons], axes: [...controls.knownAxes] });
    controls.hasNews = false;
    this.say({ link: "end", frame: this.world.frame });
    this.flush();
  }

  /** Records an error that the game did not catch. @param {unknown} error */
  crash(error) {
    this.hasFailed = true;
    this.world.event({ type: "Panic", message: String(error), stack: error instanceof Error ? plainStack(error.stack ?? "") : undefined });
    if (!this.hasStarted && this.isNode) this.start();
    if (!this.hasStarted) return;
    // There may be no other frame to carry it.
    this.world.survey(this.system);
    this.flush();
  }

  /** Fails the run, which would otherwise pass having seen nothing. @param {string} message @param {string} fix */
  refuse(message, fix) {
    this.hasFailed = true;
    this.world.problem(message, fix, "error");
    if (this.isNode) this.start();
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
