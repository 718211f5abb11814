// The game's time and random numbers. While linked, time passes only as frames are played, so a pause
// leaves no gap, and a replay runs at full speed with its timers firing in the same frames.

/** The system's own, which the game no longer sees. */
export const real = {
  now: globalThis.performance?.now.bind(performance),
  date: Date.now,
  setTimeout: globalThis.setTimeout?.bind(globalThis),
  clearTimeout: globalThis.clearTimeout?.bind(globalThis),
  requestAnimationFrame: globalThis.requestAnimationFrame?.bind(globalThis),
};

// Times are whole multiples of this, in milliseconds, so their differences are exact. Rounding
// up means that a game which steps every 1/60 s never finds a frame a hair too short.
const GRAIN = 1 / 1024;
// Not zero, which games take for "no time yet".
const FIRST_TIME = 1000;
// Far above the ids of the timers that were set before ours.
const FIRST_TIMER_ID = 1e9;
const SHORTEST_DELAY = 1;
// A game that reads the clock this often in one instant is waiting for it to move.
const BUSY_READS = 10000;
// A seed that we choose is the date in seconds, so a replay sees the same date. Other seeds get the earliest.
const EARLIEST_DATE = 1.7e9, LATEST_DATE = 1e10;

/** @param {number} milliseconds */
export const inGrains = (milliseconds) => Math.ceil(milliseconds / GRAIN) * GRAIN;

export const chooseSeed = () => String(Math.floor(real.date() / 1000));

/** Replaces Math.random with a counter passed through MurmurHash3's mixer. @param {string} seed */
export function seedRandom(seed) {
  let counter = 0;
  for (const digit of seed) counter = Math.imul(counter, 0x01000193) ^ digit.charCodeAt(0);
  Math.random = () => {
    let bits = (counter = (counter + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

/** @typedef {{due: number, wait: number, repeats: boolean, keepsAlive: boolean, run: () => void}} Timer */

export class Clock {
  now = FIRST_TIME;
  reads = 0;
  /** Whether a timer has run in this frame. */
  hasRunTimer = false;
  lastId = FIRST_TIMER_ID;
  /** @type {Map<number, Timer>} */
  timers = new Map();
  /** @type {Map<number, FrameRequestCallback>} */
  paints = new Map();
  /** Called when the game asks for a timer or an animation frame. */
  onRequest = () => {};
  /** Called when the game is waiting in a loop for time to pass. */
  onBusyWait = () => { this.now += SHORTEST_DELAY; };

  /** @param {string} seed @param {boolean} isNode */
  constructor(seed, isNode) {
    this.isNode = isNode;
    const seconds = Number(seed);
    this.epoch = 1000 * (seconds > EARLIEST_DATE && seconds < LATEST_DATE ? seconds : EARLIEST_DATE);
    Date.now = () => Math.floor(this.epoch + this.read());
    globalThis.Date = new Proxy(Date, { construct: (type, values, made) => Reflect.construct(type, values.length ? values : [Date.now()], made) });
  }

  read() {
    if (++this.reads > BUSY_READS) {
      this.reads = 0;
      this.onBusyWait();
    }
    return this.now;
  }

  /** @param {number} time */
  advanceTo(time) {
    this.now = Math.max(this.now, time);
    this.reads = 0;
  }

  /** Takes over a global object's clock and timers. @param {typeof globalThis} host */
  replace(host) {
    /** @param {number | undefined} id */
    const clear = (id) => { if (!this.timers.delete(Number(id))) real.clearTimeout(id); };
    /** @param {boolean} repeats */
    const setter = (repeats) => (/** @type {TimerHandler} */ handler, delay = 0, /** @type {unknown[]} */ ...values) =>
      typeof handler === "function" ? this.addTimer(() => handler(...values), delay, repeats) : real.setTimeout(handler, delay);
    // Node keeps what util.promisify needs on the function.
    const ownKeys = Object.getOwnPropertySymbols(host.setTimeout ?? {}).map((key) => [key, Reflect.get(host.setTimeout, key)]);
    Object.assign(host, {
      setTimeout: Object.assign(setter(false), Object.fromEntries(ownKeys)),
      setInterval: setter(true),
      clearTimeout: clear,
      clearInterval: clear,
    });
    if (host.performance) host.performance.now = () => this.read();
    if (!host.requestAnimationFrame) return;
    host.requestAnimationFrame = (callback) => {
      this.paints.set(++this.lastId, callback);
      this.onRequest();
      return this.lastId;
    };
    host.cancelAnimationFrame = (id) => { this.paints.delete(id); };
  }

  /** @param {() => void} run @param {number} delay @param {boolean} repeats */
  addTimer(run, delay, repeats) {
    const id = ++this.lastId;
    const wait = inGrains(Math.max(Number(delay) || 0, SHORTEST_DELAY));
    const timer = { due: 0, wait, repeats, keepsAlive: true, run };
    const handle = {
      [Symbol.toPrimitive]: () => id,
      hasRef: () => timer.keepsAlive,
      ref: () => { timer.keepsAlive = true; return handle; },
      unref: () => { timer.keepsAlive = false; return handle; },
      refresh: () => {
        timer.due = this.now + wait;
        this.timers.set(id, timer);
        this.onRequest();
        return handle;
      },
    };
    handle.refresh();
    return this.isNode ? handle : id;
  }

  /** @returns {[number, Timer] | undefined} */
  nextTimer() {
    let next;
    for (const entry of this.timers) if (!next || entry[1].due < next[1].due) next = entry;
    return next;
  }

  /** Runs the first timer that is due by then, if there is one. @param {number} time */
  runTimer(time) {
    const next = this.nextTimer();
    if (!next || next[1].due > time) return false;
    const [id, timer] = next;
    this.advanceTo(timer.due);
    if (timer.repeats) timer.due = this.now + timer.wait;
    else this.timers.delete(id);
    this.hasRunTimer = true;
    runGameCode(timer.run);
    return true;
  }

  paint() {
    for (const [id, callback] of [...this.paints]) {
      if (this.paints.delete(id)) runGameCode(() => callback(this.now));
    }
    this.hasRunTimer = false;
  }

  /** Runs timers and animation frames, in order, as this much time passes. @param {number} milliseconds */
  play(milliseconds) {
    const end = this.now + inGrains(milliseconds);
    while (this.runTimer(end));
    this.advanceTo(end);
    this.paint();
  }

  /** Runs timers while the game loads. That takes no game time, since it never takes the same time twice. @param {number} milliseconds */
  idle(milliseconds) {
    for (const timer of this.timers.values()) timer.due -= inGrains(milliseconds);
    while (this.runTimer(this.now));
  }
}

/** An error in one callback is reported as uncaught, and does not stop the others. @param {() => void} code */
function runGameCode(code) {
  try {
    code();
  } catch (error) {
    queueMicrotask(() => { throw error; });
  }
}
