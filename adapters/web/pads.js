// Gamepads. They are read once a frame, and the game gets stand-ins that answer from the frame's Controls, so a replay needs no real one.

import { surround } from "./patch.js";

/** @typedef {import("./actions.js").Input} Input */

// The standard layout's.
const MOST_PADS = 4, PAD_BUTTONS = 17, PAD_AXES = 4;

export class Pads {
  /** @type {(Gamepad | null)[]} */
  standIns = Array(MOST_PADS).fill(null);

  /** @param {import("./controls.js").Controls} controls @param {import("./screen.js").Page} window */
  constructor({ session }, window) {
    const { navigator } = window;
    this.session = session;
    this.window = window;
    this.realPads = navigator?.getGamepads?.bind(navigator) ?? (() => []);
    surround(navigator, "getGamepads", (call) => (session.isClosed ? call() : [...this.standIns]));
    for (const type of ["gamepadconnected", "gamepaddisconnected"]) {
      window.addEventListener(type, (event) => { if (event.isTrusted && !session.isClosed) event.stopImmediatePropagation(); }, true);
    }
  }

  /** Adds the real pads to the player's input. @param {Input} input */
  read({ hold, axes }) {
    for (const pad of this.realPads()) {
      if (!pad?.connected) continue;
      const name = `pad${pad.index + 1}`;
      hold.add(name);
      pad.axes.forEach((value, i) => { axes[`${name}:axis${i}`] = value; });
      pad.buttons.forEach(({ pressed, value }, i) => {
        if (pressed) hold.add(`${name}:button${i}`);
        if (value !== Number(pressed)) axes[`${name}:button${i}`] = value;
      });
    }
  }

  /** @param {Input} input */
  show(input) {
    const names = [...input.hold, ...Object.keys(input.axes)].filter((name) => name.startsWith("pad"));
    this.standIns.forEach((old, index) => {
      const name = `pad${index + 1}`, isConnected = names.some((each) => each.startsWith(name));
      const pad = isConnected ? this.standIn(index, name, input) : null;
      this.standIns[index] = pad;
      if (Boolean(pad) === Boolean(old)) return;
      const gamepad = pad ?? { ...old, connected: false };
      this.window.dispatchEvent(Object.assign(new this.window.Event(pad ? "gamepadconnected" : "gamepaddisconnected"), { gamepad }));
    });
  }

  /** @param {number} index @param {string} name @param {Input} input */
  standIn(index, name, { hold, axes }) {
    const real = this.realPads()[index];
    const buttons = Array.from({ length: Math.max(real?.buttons.length ?? 0, PAD_BUTTONS) }, (_, i) => {
      const pressed = hold.has(`${name}:button${i}`), value = axes[`${name}:button${i}`] ?? Number(pressed);
      return { pressed, value, touched: pressed || value > 0 };
    });
    return /** @type {Gamepad} */ ({
      id: real?.id ?? "Hitstop", mapping: real?.mapping ?? "standard", vibrationActuator: real?.vibrationActuator,
      index, connected: true, timestamp: this.session.clock.now, buttons,
      axes: Array.from({ length: Math.max(real?.axes.length ?? 0, PAD_AXES) }, (_, i) => axes[`${name}:axis${i}`] ?? 0),
    });
  }
}
