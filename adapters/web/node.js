// The link from Node. A frame is one step of the engine, and a held game blocks, so a plain for loop can be driven too.

import { inGrains, real } from "./clock.js";
import { MOST_UNSENT, Session, TICK_RATE, helloFor, parseTicket } from "./session.js";

// The places in the memory shared with the socket's thread.
const NEWS = 0, STATE = 1;
const CONNECTING = 0, CONNECTED = 1, CLOSED = 2;
// How long the game's start or exit may wait for that thread, in milliseconds.
const PATIENCE = 10000;
// How long an inspector has to accept the game: one that started it, and one that may be long gone.
const WELCOME_IF_STARTED = 20000, WELCOME_IF_FOUND = 2000;
const LONGEST_FRAME = 50;

export function linkNode() {
  const { env } = process;
  // Unlike require and import, this is not seen by bundlers.
  if (!process.getBuiltinModule) {
    if (env.HITSTOP_LINK || env.HITSTOP_TRACE) console.warn("hitstop: the adapter needs Node 20.16 or later");
    return undefined;
  }
  if (!process.getBuiltinModule("node:worker_threads").isMainThread) return undefined;
  const isTracing = !env.HITSTOP_LINK && env.HITSTOP_TRACE;
  const ticket = isTracing ? undefined : parseTicket(env.HITSTOP_LINK || savedTicket());
  const wire = isTracing ? openFile(isTracing) : ticket && openSocket(ticket.port);
  if (!wire || (ticket && !isWelcomed(wire, ticket, env.HITSTOP_LINK ? WELCOME_IF_STARTED : WELCOME_IF_FOUND))) return undefined;

  const session = new Session(wire, ticket, true);
  session.pictures.isDemanded = env.HITSTOP_PICTURE === "1";
  process.on("uncaughtExceptionMonitor", (error) => session.guard(() => session.crash(error)));
  process.on("exit", () => session.guard(() => { session.flush(); wire.close(); }));
  new NodeLoop(session, wire.wait).install();
  return session;
}

/** @param {BlockingWire} wire @param {import("./session.js").Ticket} ticket @param {number} milliseconds */
function isWelcomed(wire, ticket, milliseconds) {
  const deadline = real.now() + milliseconds;
  wire.send(helloFor(ticket, [], true));
  let line = wire.receive();
  while (line === undefined && real.now() < deadline) {
    wire.wait(deadline - real.now());
    line = wire.receive();
  }
  if (/"do":\s*"welcome"/.test(line ?? "")) return true;
  wire.close();
  return false;
}

function savedTicket() {
  try {
    return process.getBuiltinModule("node:fs").readFileSync(`${process.env.HOME || process.env.USERPROFILE}/.hitstop/link`, "utf8");
  } catch {
    return undefined;
  }
}

/** @typedef {import("./session.js").Wire & {wait: (milliseconds?: number) => void}} BlockingWire */

/** @param {string} path @returns {BlockingWire} */
function openFile(path) {
  const fs = process.getBuiltinModule("node:fs");
  // An earlier run is kept, and a crash may have left half of its last line.
  const file = fs.openSync(path, "a");
  if (fs.fstatSync(file).size > 0) fs.writeFileSync(file, "\n");
  return { send: (lines) => fs.writeFileSync(file, lines), receive: () => undefined, wait() {}, close() {}, quit() {} };
}

/** @param {number} port @returns {BlockingWire | undefined} */
function openSocket(port) {
  const threads = process.getBuiltinModule("node:worker_threads");
  const shared = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
  const { port1: ours, port2: theirs } = new threads.MessageChannel();
  const workerData = { port, shared, game: theirs, NEWS, STATE, CONNECTED, CLOSED, MOST_UNSENT };
  new threads.Worker(`(${carry})()`, { eval: true, execArgv: [], env: {}, workerData, transferList: [theirs] }).on("error", () => {}).unref();
  Atomics.wait(shared, STATE, CONNECTING, PATIENCE);
  if (Atomics.load(shared, STATE) === CONNECTING || (Atomics.load(shared, STATE) === CLOSED && !Atomics.load(shared, NEWS))) return undefined;
  let news = 0;
  return {
    send: (lines) => ours.postMessage(lines),
    receive() {
      news = Atomics.load(shared, NEWS);
      return threads.receiveMessageOnPort(ours)?.message;
    },
    wait: (milliseconds) => { Atomics.wait(shared, NEWS, news, milliseconds); },
    close() {
      ours.postMessage(null);
      Atomics.wait(shared, STATE, CONNECTED, PATIENCE);
    },
    quit: () => process.exit(0),
  };
}

/** Carries lines between the game and the socket. It runs from its text in another thread, so it can use nothing outside itself. */
function carry() {
  const { port, shared, game, NEWS, STATE, CONNECTED, CLOSED, MOST_UNSENT } = process.getBuiltinModule("node:worker_threads").workerData;
  const socket = process.getBuiltinModule("node:net").connect({ host: "127.0.0.1", port, noDelay: true }).setEncoding("utf8");
  /** @param {number} state */
  const become = (state) => { Atomics.store(shared, STATE, state); Atomics.notify(shared, STATE); };
  /** @param {(string | null)[]} lines */
  const deliver = (lines) => {
    for (const line of lines) game.postMessage(line);
    Atomics.add(shared, NEWS, 1);
    Atomics.notify(shared, NEWS);
  };
  let rest = "";
  socket.on("connect", () => { deliver([]); become(CONNECTED); });
  socket.on("data", (text) => {
    const lines = (rest + text).split("\n");
    rest = lines.pop() ?? "";
    deliver(lines);
  });
  socket.on("error", () => {});
  socket.on("close", () => {
    if (Atomics.load(shared, STATE) === CONNECTED) deliver([null]);
    become(CLOSED);
  });
  game.on("message", (/** @type {string | null} */ lines) => {
    if (lines === null) socket.end(() => become(CLOSED));
    else if (socket.writableLength > MOST_UNSENT) socket.destroy();
    else socket.write(lines);
  });
}

/** Makes frames of the engine's steps, and runs the game's timers: in real time if it is free, and at once if it is held. */
class NodeLoop {
  isScheduled = false;

  /** @param {Session} session @param {() => void} wait Blocks until a line has come. */
  constructor(session, wait) {
    this.session = session;
    this.clock = session.clock;
    this.wait = wait;
    this.lastPaint = this.lastFrame = this.clock.now;
    /** The real time less the game's, while it is free. */
    this.offset = real.now() - this.clock.now;
  }

  install() {
    const { session, clock } = this;
    clock.onRequest = () => this.schedule();
    clock.onBusyWait = () => this.pass(1);
    session.beforeEngine = (dt) => {
      if (session.isLoading()) return;
      if (!session.isInFrame) this.beginFrame();
      if (dt > 0) session.world.dt = dt;
    };
    session.afterEngine = () => {
      if (!session.isInFrame) return;
      session.endFrame();
      // A loop that uses no timers has its time pass here.
      if (clock.now === this.lastFrame) this.pass(session.world.dt * 1000);
      this.lastFrame = clock.now;
      // The game reads its input before its next step, so that frame begins now.
      if (!session.isLoading()) this.beginFrame();
    };
  }

  beginFrame() {
    const { session } = this;
    session.start();
    let step;
    while (!(step = session.poll())) this.wait();
    if (step.do) this.offset = real.now() - this.clock.now;
    session.afterInput(session.beginFrame(step));
  }

  /** @param {number} milliseconds How much passes for a held game. */
  pass(milliseconds) {
    this.clock.advanceTo(inGrains(this.session.isHeld ? this.clock.now + milliseconds : real.now() - this.offset));
  }

  nextPaint() {
    return this.clock.paints.size ? Math.max(this.clock.now, this.lastPaint + inGrains(1000 / TICK_RATE)) : Infinity;
  }

  schedule() {
    if (this.isScheduled) return;
    this.isScheduled = true;
    setImmediate(() => {
      const { session, clock } = this;
      const isAlive = clock.paints.size > 0 || [...clock.timers.values()].some((timer) => timer.keepsAlive);
      const due = Math.min(this.nextPaint(), clock.nextTimer()?.[1].due ?? Infinity);
      this.isScheduled = false;
      if (!isAlive) return;
      if (!session.isPlaying()) return this.later(1000 / TICK_RATE, () => this.idle());
      const early = session.isHeld ? 0 : due + this.offset - real.now();
      if (early >= 1) return this.later(Math.min(early, 1000 / TICK_RATE), () => {});
      // A game that falls behind does not rush to catch up.
      this.offset -= Math.min(0, early + 1000 / TICK_RATE);
      this.run(due);
      this.schedule();
    });
  }

  /** @param {number} milliseconds @param {() => void} work */
  later(milliseconds, work) {
    this.isScheduled = true;
    real.setTimeout(() => {
      work();
      this.isScheduled = false;
      this.schedule();
    }, milliseconds);
  }

  idle() {
    if (!this.session.isPlaying()) this.clock.idle(1000 / TICK_RATE);
    this.offset = real.now() - this.clock.now;
  }

  /** Runs the timer or the animation frame that is due then. @param {number} due */
  run(due) {
    const { session, clock } = this;
    const next = clock.nextTimer()?.[1], timer = next && next.due <= due ? next : undefined;
    // With no engine and no animation frames, a quick timer is the game's loop.
    const isFrame = !session.hasSteps && (!timer || (!clock.paints.size && timer.wait <= LONGEST_FRAME));
    if (isFrame && timer) session.world.dt = timer.wait / 1000;
    if (isFrame && !session.isInFrame) session.guard(() => this.beginFrame());
    if (!clock.runTimer(due)) {
      clock.advanceTo(due);
      this.lastPaint = due;
      clock.paint();
    }
    if (!isFrame || session.hasSteps) return;
    session.guard(() => session.survey());
    session.endFrame();
  }
}
