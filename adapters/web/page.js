// The link from a page. A page cannot block, so a frame is an animation frame, which we give the game when it may play.

import { real } from "./clock.js";
import { MOST_UNSENT, Session, TICK_RATE, parseTicket } from "./session.js";

const TICKET_PARAMETER = "hitstop";

export function linkPage() {
  const address = new URL(location.href);
  const ticket = parseTicket(address.searchParams.get(TICKET_PARAMETER));
  if (!ticket) return undefined;

  /** @type {WebSocket | undefined} */
  let socket;
  /** @type {(string | null)[]} */
  const inbox = [];
  let unsent = "", wake = () => {};
  /** @param {string | null} line */
  const deliver = (line) => { inbox.push(line); wake(); };
  /** @param {string} lines */
  const send = (lines) => {
    unsent += lines;
    if (unsent.length + (socket?.bufferedAmount ?? 0) > MOST_UNSENT) return deliver(null);
    if (socket?.readyState !== WebSocket.OPEN) return;
    socket.send(unsent);
    unsent = "";
  };
  // A page that dialled at once could be too busy loading to say hello in time, so it waits until it wants a command.
  const receive = () => {
    try {
      socket ??= Object.assign(new WebSocket(`ws://127.0.0.1:${ticket.port}/`), {
        onopen: () => send(""),
        onmessage: (/** @type {MessageEvent<string>} */ message) => deliver(message.data),
        onclose: () => deliver(null),
      });
    } catch {
      return null; // The browser forbids it.
    }
    return inbox.shift();
  };

  const session = new Session({
    send,
    receive,
    close: () => socket?.close(),
    quit: () => window.close(),
    restart(next) {
      address.searchParams.set(TICKET_PARAMETER, next);
      history.replaceState(history.state, "", address);
      location.reload();
    },
  }, ticket, false);
  session.wantsPicture = address.searchParams.get("hitstop_picture") === "1";
  addEventListener("error", (event) => session.guard(() => session.crash(event.error ?? event.message)));

  /** @returns {Promise<number>} How long it waited, in milliseconds. */
  const nextPaint = () => new Promise((resolve) => {
    // A message ends the wait only if it holds the game: a hidden page is never painted, but must obey.
    wake = () => { if (inbox.some((line) => line?.includes('"step"') || line?.includes('"pause"'))) resolve(1000 / TICK_RATE); };
    const before = lastPaint;
    real.requestAnimationFrame((time) => {
      lastPaint = time;
      resolve(before === undefined ? 1000 / TICK_RATE : Math.max(0, time - before));
    });
  });
  /** @type {number | undefined} */
  let lastPaint;

  (async () => {
    for (;;) {
      if (!session.isPlaying()) {
        await new Promise((resolve) => real.setTimeout(resolve, 1000 / TICK_RATE));
        if (!session.isPlaying()) session.clock.idle(1000 / TICK_RATE);
        continue;
      }
      session.guard(() => session.start());
      const waited = session.isHeld ? undefined : await nextPaint();
      const step = session.poll();
      if (session.isHeld) lastPaint = undefined;
      if (step) await playFrame(session, step, step.do ? undefined : waited);
      else await new Promise((resolve) => { wake = () => resolve(undefined); });
    }
  })();
  return session;
}

/**
 * @param {Session} session
 * @param {import("./session.js").Command} step
 * @param {number} [waited] The real length of a free frame, in milliseconds.
 */
async function playFrame(session, step, waited) {
  const { world } = session;
  for (const source of world.sources) if (waited !== undefined && source.smooth) waited = source.smooth(waited);
  world.dt = waited === undefined ? (step.dt ?? 1 / TICK_RATE) : waited / 1000;
  session.beginFrame(step);
  session.clock.play(world.dt * 1000);
  session.guard(() => session.takePicture());
  // A loop written with await does its work after its callback has returned.
  await nextTask();
  session.guard(() => session.survey());
  session.endFrame();
}

/** @type {MessageChannel | undefined} */
let tasks;

/** Unlike a timer, a message has no least delay. */
function nextTask() {
  const channel = (tasks ??= new MessageChannel());
  return new Promise((resolve) => {
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(0);
  });
}
