// Notes what the player does. The game gets the real events, unless the inspector is giving the input.

import { MOUSE_BUTTONS, PIXELS_A_NOTCH, actionOf } from "./actions.js";
import { nameOfKey, usualKey } from "./keys.js";

/** @typedef {import("./actions.js").Action} Action */

const CLICKS = ["click", "dblclick", "auxclick", "contextmenu"];
// A replay makes these from the others, so they are only kept from a game that is being driven.
const CONSEQUENCES = ["keypress", "beforeinput", "pointerover", "pointerout", "mouseover", "mouseout", "pointercancel"];
const HEARD = [
  "keydown", "keyup", "pointerdown", "pointerup", "pointermove", "mousedown", "mouseup", "mousemove", "wheel", "input", "change",
  "touchstart", "touchmove", "touchend", "touchcancel", "blur", "focus", "visibilitychange", "pointerlockchange", ...CLICKS, ...CONSEQUENCES,
];
// A game that is paused for an hour must not hand in an hour's input as one frame's.
const MOST_ACTIONS = 256;

export class Hearing {
  /** What the player holds now. @type {Set<string>} */
  hold = new Set();
  /** @type {Record<string, number>} */
  axes = {};
  /** The axes that count within a frame. @type {Record<string, number>} */
  sums = {};
  /** @type {Action[]} */
  actions = [];
  /** Where among the actions those begin that the game has yet to get. */
  withheldFrom = Infinity;
  /** The browser's ids of the fingers, by their numbers. @type {(number | undefined)[]} */
  fingers = [];
  /** The last pointer event of the mouse, which the mouse event after it only repeats. @type {PointerEvent | undefined} */
  lastPointer = undefined;
  /** @type {Event | undefined} */
  lastEvent = undefined;

  /** @param {import("./controls.js").Controls} controls @param {import("./screen.js").PageScreen} screen */
  constructor(controls, screen) {
    this.controls = controls;
    this.session = controls.session;
    this.screen = screen;
    for (const type of HEARD) screen.window.addEventListener(type, (event) => this.session.guard(() => this.hear(event)), { capture: true, passive: false });
  }

  /** @param {Event} event */
  hear(event) {
    const { controls } = this, outer = this.lastEvent?.eventPhase ? this.lastEvent : undefined;
    // Games compare an event's time with the clock's.
    Object.defineProperty(event, "timeStamp", { value: this.session.clock.now, configurable: true });
    this.lastEvent = outer ?? event;
    if (controls.playing?.isDispatching || this.isGamesOwn(event, outer)) return;
    // The game would get it at a time that no replay can match, so it waits for the next frame.
    const isWithheld = controls.isWaiting || this.session.isInFrame || this.withheldFrom < Infinity;
    if (isWithheld) this.withheldFrom = Math.min(this.withheldFrom, this.actions.length);
    if (isWithheld || controls.isDriven) event.stopImmediatePropagation();
    if ((isWithheld || controls.isDriven) && (event.type === "click" || event.type === "beforeinput")) event.preventDefault();
    this.note(event);
  }

  /** What the game sends itself, it sends again in a replay. Keys from a script count as the player's, unless they answer another event.
   * @param {Event} event @param {Event | undefined} outer */
  isGamesOwn(event, outer) {
    if (event.type === "blur" || event.type === "focus") return event.target !== this.screen.window;
    return !event.isTrusted && (Boolean(outer) || !event.type.startsWith("key"));
  }

  /** @param {Event} event */
  note(event) {
    const { type } = event, { document } = this.screen.window;
    if (CONSEQUENCES.includes(type) || Reflect.get(event.target ?? {}, "type") === "password") return;
    if (type.startsWith("key")) this.noteKey(/** @type {KeyboardEvent} */ (event));
    else if (type.startsWith("touch")) this.noteTouches(/** @type {TouchEvent} */ (event));
    else if (type === "wheel") this.noteWheel(/** @type {WheelEvent} */ (event));
    else if (type === "input" || type === "change") this.noteValue(/** @type {InputEvent} */ (event));
    else if (type === "blur" || type === "focus") this.change("unfocused", type === "blur");
    else if (type === "visibilitychange") this.change("hidden", this.controls.withoutOverruling(() => document.hidden));
    else if (type === "pointerlockchange") this.change("pointerLock", this.controls.withoutOverruling(() => Boolean(document.pointerLockElement)));
    else if (CLICKS.includes(type)) this.noteClick(/** @type {MouseEvent} */ (event));
    else this.noteMouse(/** @type {PointerEvent} */ (event));
  }

  /** @param {(string | number)[]} fields */
  add(...fields) {
    if (this.actions.length < MOST_ACTIONS) this.actions.push(actionOf(...fields));
  }

  /** @param {string} name @param {boolean} isDown @param {(string | number)[]} details */
  change(name, isDown, ...details) {
    if (isDown) this.hold.add(name);
    else this.hold.delete(name);
    this.add(isDown ? "down" : "up", name, ...details);
  }

  /** @param {KeyboardEvent} event */
  noteKey(event) {
    const name = nameOfKey(event), details = [event.code ?? "", String(event.keyCode ?? 0), event.key ?? ""];
    const unusual = details.join() === usualKey(name, this.hold.has("shift")).join() ? [] : details;
    if (event.repeat && this.hold.has(name)) this.add("repeat", name, ...unusual);
    else this.change(name, event.type === "keydown", ...unusual);
  }

  /** @param {PointerEvent} event A pointer event or a mouse event. */
  noteMouse(event) {
    const isPointer = event.type.startsWith("pointer"), last = this.lastPointer;
    this.lastPointer = isPointer && event.pointerType !== "touch" ? event : undefined;
    if (isPointer && !this.lastPointer) return;
    // A second button that changes while one is down comes as a move.
    const verb = isPointer && event.type === "pointermove" && event.button >= 0 ? this.wayOf(event.button) : event.type.replace(/^(pointer|mouse)/, "");
    // A mouse event has whole pixels, and its pointer event must agree with it for one pair of axes to give both.
    const clientX = Math.floor(event.clientX), clientY = Math.floor(event.clientY);
    this.screen.put(event, /** @type {Element} */ (event.target), clientX, clientY);
    if (!isPointer && last) return;
    const [x, y] = this.screen.axesAt(clientX, clientY), bare = isPointer ? "" : "bare";
    if (verb === "move") this.move(x, y, event.movementX ?? 0, event.movementY ?? 0, bare);
    else if (x !== this.axes.mouseX || y !== this.axes.mouseY) this.move(x, y, 0, 0, bare);
    const name = MOUSE_BUTTONS[event.button];
    if (verb !== "move" && name) this.change(name, verb === "down", this.screen.pathOf(event.target), bare);
  }

  /** @param {number} button */
  wayOf(button) { return this.hold.has(MOUSE_BUTTONS[button]) ? "up" : "down"; }

  /** @param {number} x @param {number} y @param {number} dx @param {number} dy @param {string} bare */
  move(x, y, dx, dy, bare) {
    Object.assign(this.axes, { mouseX: x, mouseY: y });
    this.sum("mouseDX", dx);
    this.sum("mouseDY", dy);
    this.add("move", "mouse", x, y, dx, dy, bare);
  }

  /** @param {string} axis @param {number} amount */
  sum(axis, amount) { this.sums[axis] = (this.sums[axis] ?? 0) + amount; }

  /** @param {MouseEvent} event */
  noteClick(event) {
    const [verb, , path] = this.actions.at(-1) ?? [], label = verb === "click" && this.screen.elementAt(path)?.closest("label");
    // A click on a label makes this one again.
    if (label && label.control === event.target && this.screen.elementAt(path) !== event.target) return;
    const isByPointer = event.detail > 0 || event.type === "contextmenu";
    this.add(event.type, isByPointer ? (MOUSE_BUTTONS[event.button] ?? "") : "", this.screen.pathOf(event.target));
  }

  /** @param {WheelEvent} event */
  noteWheel({ deltaX, deltaY, deltaMode }) {
    this.sum("wheelX", deltaX / PIXELS_A_NOTCH);
    this.sum("wheelY", -deltaY / PIXELS_A_NOTCH);
    this.add("wheel", "", deltaX, deltaY, deltaMode || "");
  }

  /** @param {InputEvent} event */
  noteValue({ type, target }) {
    const field = /** @type {HTMLInputElement} */ (target);
    // A box is ticked by its click.
    if (typeof field.value === "string" && !["checkbox", "radio", "file"].includes(field.type)) this.add(type, "", this.screen.pathOf(field), field.value);
  }

  /** @param {TouchEvent} event */
  noteTouches({ type, changedTouches }) {
    for (const { identifier, clientX, clientY, target } of Array.from(changedTouches)) {
      if (!this.fingers.includes(identifier)) this.fingers[[...this.fingers, undefined].indexOf(undefined)] = identifier;
      const number = this.fingers.indexOf(identifier), name = `touch${number + 1}`, [x, y] = this.screen.axesAt(clientX, clientY);
      Object.assign(this.axes, { [name + "X"]: x, [name + "Y"]: y });
      if (type === "touchmove") this.add("move", name, x, y);
      else this.change(name, type === "touchstart", x, y, type === "touchstart" ? this.screen.pathOf(target) : "");
      if (type === "touchend" || type === "touchcancel") this.fingers[number] = undefined;
    }
  }

  /**
   * Ends a frame's input.
   * @param {import("./actions.js").Input} before
   * @returns {{input: import("./actions.js").Input, actions: Action[], withheld: Action[]}}
   */
  take(before) {
    const { actions } = this, withheld = actions.slice(this.withheldFrom), input = this.held();
    Object.assign(input.axes, this.sums);
    for (const [verb, name] of actions) {
      if (verb === "repeat") input.hold.add("repeat:" + name);
      if ((verb === "down" || verb === "up") && before.hold.has(name) === this.hold.has(name)) input.hold.add("tap:" + name);
    }
    for (const axis of Object.keys(this.axes)) if (axis.startsWith("touch") && !this.hold.has(axis.slice(0, -1))) delete this.axes[axis];
    this.actions = [];
    this.sums = {};
    this.withheldFrom = Infinity;
    return { input, actions, withheld };
  }

  /** What lasts from frame to frame. */
  held() { return { hold: new Set(this.hold), axes: { ...this.axes } }; }
}
