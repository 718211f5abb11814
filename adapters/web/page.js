// The link from a page. A page cannot block, so a frame is an animation frame, which we give the game when it may play.

import { real } from "./clock.js";
import { Loads } from "./loads.js";
import { overrule } from "./patch.js";
import { MOST_UNSENT, Session, TICK_RATE, helloFor, parseTicket } from "./session.js";
import { readStorage, shieldStorage } from "./storage.js";

/** @typedef {import("./session.js").Ticket} Ticket */
/** @typedef {{throwaway: boolean, storage?: import("./storage.js").Stored, window?: number[], picture?: boolean}} Terms */
/** @typedef {Pick<PageWire, "inbox" | "onLine">} Mailbox */

const TICKET_PARAMETER = "hitstop";
const FRAME_MILLISECONDS = 1000 / TICK_RATE;
// A page that has had no loop for so many frames' time is waiting for a click on its menu.
const IDLE_FRAMES_OF_A_MENU = 90;
// An engine that loads for longer than this may be waiting for one of the game's timers.
const IDLE_FRAMES_OF_A_LOAD = 120;
// A loop written with await does its work within so many turns of the queue of promises.
const PROMISE_TURNS = 32;

/** @param {{protocol: string, hostname: string}} address */
export const isOnThisMachine = ({ protocol, hostname }) => protocol === "file:" || /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

export function linkPage() {
  const address = new URL(location.href), ticket = parseTicket(address.searchParams.get(TICKET_PARAMETER));
  const terms = ticket && knock(ticket);
  if (!ticket || !terms) return undefined;
  if (terms.throwaway) shieldStorage(terms.storage ?? readStorage(), ticket.token);
  // Many games size their world by the window.
  overrule(window, "innerWidth", () => terms.window?.[0]);
  overrule(window, "innerHeight", () => terms.window?.[1]);

  const wire = new PageWire(ticket, address), session = new Session(wire, ticket, false);
  session.pictures.isDemanded = Boolean(terms.picture) || address.searchParams.get("hitstop_picture") === "1";
  playPage(session, wire);
  return session;
}

/** @param {Session} session @param {Mailbox} wire */
export function playPage(session, wire) {
  session.setup = { window: [innerWidth, innerHeight] };
  reportErrors(session);
  new PageLoop(session, wire).run();
}

/**
 * Asks whether an inspector made this ticket. The answer is needed before the game's first line, and only this request can be waited for.
 * @param {Ticket} ticket
 * @returns {Terms | undefined}
 */
function knock({ port, token }) {
  try {
    const request = new XMLHttpRequest();
    request.open("POST", `http://127.0.0.1:${port}/?token=${encodeURIComponent(token)}`, false);
    request.send(JSON.stringify(readStorage()));
    const terms = JSON.parse(request.responseText);
    if (typeof terms.throwaway === "boolean") return terms;
  } catch {
    // A refusal by the browser looks the same as no answer.
  }
  const blocked = isOnThisMachine(location) ? "its Content-Security-Policy forbids 127.0.0.1" : "the browser has not been allowed to reach the local network";
  console.warn(`hitstop: no inspector accepted this page. Its ticket is old, or ${blocked}`);
  return undefined;
}

/** @param {Session} session */
function reportErrors(session) {
  // The browser's own complaints, as when it declines to play a sound, are not the game's crashes, and differ from run to run.
  addEventListener("error", ({ error, message }) => {
    if (error || !message?.startsWith("ResizeObserver")) session.guard(() => session.crash(error ?? message));
  });
  addEventListener("unhandledrejection", ({ reason }) => {
    if (!(reason instanceof DOMException)) session.guard(() => session.crash(reason));
  });
}

class PageWire {
  /** @type {WebSocket | undefined} */
  socket = undefined;
  /** @type {(string | null)[]} */
  inbox = [];
  /** Called when a line has come. */
  onLine = () => {};

  /** @param {Ticket} ticket @param {URL} address */
  constructor(ticket, address) {
    this.port = ticket.port;
    this.address = address;
    this.unsent = helloFor(ticket, ["restart"]);
  }

  /** @param {string | null} line */
  deliver(line) {
    this.inbox.push(line);
    this.onLine();
  }

  /** @param {string} lines */
  send(lines) {
    this.unsent += lines;
    if (this.unsent.length + (this.socket?.bufferedAmount ?? 0) > MOST_UNSENT) return this.deliver(null);
    if (this.socket?.readyState !== WebSocket.OPEN) return;
    this.socket.send(this.unsent);
    this.unsent = "";
  }

  /** A page that dialled at once could be too busy loading to say hello in time, so it waits until it wants a command. */
  receive() {
    try {
      this.socket ??= Object.assign(new WebSocket(`ws://127.0.0.1:${this.port}/`), {
        onopen: () => this.send(""),
        onmessage: (/** @type {MessageEvent<string>} */ message) => this.deliver(message.data),
        onclose: () => this.deliver(null),
      });
    } catch (error) {
      console.warn(`hitstop: the browser forbids a WebSocket to the inspector: ${String(error)}`);
      return null;
    }
    return this.inbox.shift();
  }

  close() { this.socket?.close(); }

  quit() { window.close(); }

  /** @param {string} ticket */
  restart(ticket) {
    this.address.searchParams.set(TICKET_PARAMETER, ticket);
    history.replaceState(history.state, "", this.address);
    location.reload();
  }
}

class PageLoop {
  /** @type {number | undefined} */
  lastPaint = undefined;
  tasks = new MessageChannel();

  /** @param {Session} session @param {Mailbox} wire */
  constructor(session, wire) {
    this.session = session;
    this.wire = wire;
    this.loads = new Loads();
  }

  async run() {
    const { session } = this;
    for (;;) {
      // Unlike a timer, a message has no least delay.
      await new Promise((resolve) => {
        this.tasks.port1.onmessage = resolve;
        this.tasks.port2.postMessage(0);
      });
      await this.untilPlaying();
      session.guard(() => session.start());
      const waited = session.isHeld ? undefined : await this.nextPaint();
      const step = session.poll();
      if (session.isHeld) this.lastPaint = undefined;
      if (step) await this.playFrame(step, step.do ? undefined : waited);
      else await new Promise((resolve) => { this.wire.onLine = () => resolve(undefined); });
    }
  }

  /** Loading takes no frames, since it never takes the same time twice. */
  async untilPlaying() {
    const { session, loads } = this;
    if (session.isClosed || (!loads.isBusy() && session.isPlaying())) return;
    session.controls.isWaiting = true;
    let idleFrames = 0, loadingFrames = 0;
    while (loads.isBusy() || !session.isPlaying()) {
      await loads.rest(FRAME_MILLISECONDS);
      if (loads.isBusy() || session.isPlaying()) continue;
      if (session.isLoading()) loadingFrames++;
      else idleFrames++;
      if (!session.isLoading() || loadingFrames > IDLE_FRAMES_OF_A_LOAD) session.clock.idle(FRAME_MILLISECONDS);
      if (idleFrames > IDLE_FRAMES_OF_A_MENU && !session.isLoading() && document.querySelector("canvas, button, [onclick]")) break;
    }
    session.controls.isWaiting = false;
    this.lastPaint = undefined;
  }

  /** @returns {Promise<number>} How long it waited, in milliseconds. */
  nextPaint() {
    const { wire, lastPaint } = this;
    return new Promise((resolve) => {
      // A message ends the wait only if it holds the game: a hidden page is never painted, but must obey.
      wire.onLine = () => {
        if (wire.inbox.some((line) => line?.includes('"step"') || line?.includes('"pause"'))) resolve(FRAME_MILLISECONDS);
      };
      real.requestAnimationFrame((time) => {
        this.lastPaint = time;
        resolve(lastPaint === undefined ? FRAME_MILLISECONDS : Math.max(0, time - lastPaint));
      });
    });
  }

  /**
   * All of a frame is one task, so that no input comes in the middle of it.
   * @param {import("./session.js").Command} step
   * @param {number} [waited] The real length of a free frame, in milliseconds.
   */
  async playFrame(step, waited) {
    const { session } = this, { world } = session;
    for (const source of world.sources) if (waited !== undefined && source.smooth) waited = source.smooth(waited);
    world.dt = waited === undefined ? (step.dt ?? 1 / TICK_RATE) : waited / 1000;
    const events = session.beginFrame(step);
    if (events) await settlePromises();
    // In play, what a handler starts to load may arrive before its frame, so it must in a replay.
    if (events) await this.untilPlaying();
    session.afterInput(events);
    session.clock.play(world.dt * 1000);
    await settlePromises();
    session.guard(() => session.survey());
    session.endFrame();
  }
}

async function settlePromises() {
  for (let turn = 0; turn < PROMISE_TURNS; turn++) await undefined;
}
