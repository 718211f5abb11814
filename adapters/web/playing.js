// Gives the game a frame's actions, as the events that the browser would have sent.

import { MOUSE_BUTTONS, PAGE_STATES, eventOf, isTouch } from "./actions.js";
import { isKey, usualKey } from "./keys.js";
import { overrule, surround } from "./patch.js";

/** @typedef {import("./actions.js").Action} Action */

// In the order of the bits of MouseEvent.buttons.
const MOUSE_BITS = ["mouse1", "mouse2", "mouse3", "mouse4", "mouse5"];
// Chromium's id for the mouse. Fingers come after it.
const MOUSE_POINTER = 1;
const FOCUSABLE = "input, textarea, select, button, a[href], [tabindex]";

export class Playing {
  isDispatching = false;
  /** What is down as the actions are played. @type {Set<string>} */
  hold = new Set();
  mouse = [0, 0];
  /** @type {Element | undefined} */
  hovered = undefined;
  /** What each mouse button went down on. @type {Map<string, Element | undefined>} */
  pressed = new Map();
  /** What has asked for all of the mouse's events. @type {Element | undefined} */
  captor = undefined;
  /** @type {Element | undefined} */
  locker = undefined;
  /** @type {Map<string, Touch>} */
  touches = new Map();
  /** Says whether an engine heard a key's event, and if not, where it listens. @type {(event: Event) => EventTarget | undefined} */
  findDeafListener = () => undefined;

  /** @param {import("./controls.js").Controls} controls @param {import("./screen.js").PageScreen} screen */
  constructor(controls, screen) {
    this.world = controls.session.world;
    this.screen = screen;
    this.window = screen.window;
    if (this.window.document && this.window.Element) this.answerForThePage(controls);
  }

  /** While the game is driven, the real pointer and the real focus are not its own. @param {import("./controls.js").Controls} controls */
  answerForThePage(controls) {
    const { document, Element } = this.window;
    /** @param {string} name @param {() => unknown} answer */
    const whileDriven = (name, answer) => overrule(document, name, () => (controls.overrules() ? answer() : undefined));
    whileDriven("hidden", () => this.hold.has("hidden"));
    whileDriven("visibilityState", () => (this.hold.has("hidden") ? "hidden" : "visible"));
    whileDriven("pointerLockElement", () => (this.hold.has("pointerLock") ? (this.locker ?? this.screen.canvas()) : undefined));
    surround(document, "hasFocus", (call) => (controls.isDriven ? !this.hold.has("unfocused") : call()));
    surround(Element.prototype, "requestPointerLock", (call, _, element) => {
      this.locker = element;
      return controls.isDriven ? Promise.resolve() : call();
    });
    surround(Element.prototype, "setPointerCapture", (call, _, element) => {
      if (!this.isDispatching) return call();
      this.captor = element;
      return undefined;
    });
    surround(Element.prototype, "releasePointerCapture", (call) => (this.isDispatching ? undefined : call()));
  }

  /** @param {import("./actions.js").Input} before @param {Action[]} actions */
  play(before, actions) {
    this.hold = new Set(before.hold);
    this.mouse = [before.axes.mouseX ?? 0, before.axes.mouseY ?? 0];
    this.isDispatching = true;
    try {
      for (const action of actions) this.act(action);
    } finally {
      this.isDispatching = false;
    }
  }

  /** @param {Action} action */
  act(action) {
    const [verb, name, ...details] = action, { window } = this;
    if (verb === "down") this.hold.add(name);
    if (verb === "up") this.hold.delete(name);
    if (PAGE_STATES.includes(name)) (name === "unfocused" ? window : window.document)?.dispatchEvent(this.make("Event", eventOf(action), { bubbles: name !== "unfocused" }));
    else if (isKey(name)) this.playKey(verb, name, details);
    else if (isTouch(name)) this.playTouch(verb, name, details);
    else if (verb === "move") this.playMove(details);
    else if (verb === "down" || verb === "up") this.playButton(verb, name, details);
    else if (verb === "wheel") this.sendMouse("WheelEvent", verb, this.underMouse(), { deltaX: Number(details[0]), deltaY: Number(details[1]), deltaMode: Number(details[2] ?? 0) });
    else if (verb === "text") this.playText(details[0]);
    else if (verb === "input" || verb === "change") this.playValue(verb, details[0], details[1] ?? "");
    else this.playClick(verb, name, details[0]);
  }

  /** @param {string} kind A class of event. @param {string} type @param {object} fields @returns {Event} */
  make(kind, type, fields) {
    const { hold } = this, all = {
      bubbles: true, cancelable: true, composed: true,
      shiftKey: hold.has("shift"), ctrlKey: hold.has("ctrl"), altKey: hold.has("alt"), metaKey: hold.has("MetaLeft"), ...fields,
    };
    const event = new (Reflect.get(this.window, kind) ?? this.window.Event ?? Event)(type, all);
    // A constructor ignores what it does not know, such as keyCode in some browsers.
    for (const [name, value] of Object.entries(fields)) if (event[name] === undefined || name === "keyCode" || name === "which") Object.defineProperty(event, name, { value });
    return event;
  }

  /** @param {Element | undefined} element @returns {EventTarget} */
  targetOr(element) { return element ?? this.screen.canvas() ?? this.window.document?.body ?? this.window; }

  focused() {
    const { document } = this.window;
    return (document?.activeElement !== document?.body && document?.activeElement) || undefined;
  }

  /** @param {string} verb @param {string} name @param {string[]} details */
  playKey(verb, name, details) {
    const [code, keyCode, key = ""] = details.length > 0 ? details : usualKey(name, this.hold.has("shift"));
    const fields = { code, key, keyCode: Number(keyCode), which: Number(keyCode), repeat: verb === "repeat" };
    const send = (/** @type {EventTarget} */ target) => this.sendKey(target, verb === "up" ? "keyup" : "keydown", fields);
    const event = send(this.targetOr(this.focused())), deaf = event && this.findDeafListener(event);
    const again = deaf && send(deaf);
    if (again && this.findDeafListener(again)) {
      this.world.problem(`the key ${name} was played, but Phaser did not take it`, "check the keyboard's target in the game's input settings", "error");
    }
    const character = key === "Enter" ? "\r" : key;
    if (verb !== "up" && event && character.length === 1 && !this.hold.has("ctrl")) this.sendCharacter(character, { code, key });
  }

  /** @param {EventTarget} target @param {string} type @param {object} fields @returns {Event | undefined} Nothing if a listener held it back. */
  sendKey(target, type, fields) {
    const event = this.make("KeyboardEvent", type, fields);
    let isStopped = false;
    for (const name of ["stopPropagation", "stopImmediatePropagation"]) {
      surround(event, name, (call) => {
        isStopped = true;
        return call();
      });
    }
    return target.dispatchEvent(event) && !isStopped ? event : undefined;
  }

  /** @param {string} character @param {{key: string, code?: string}} fields */
  sendCharacter(character, fields) {
    const number = character.charCodeAt(0);
    this.sendKey(this.targetOr(this.focused()), "keypress", { ...fields, keyCode: number, charCode: number, which: number });
  }

  /** @param {string} text */
  playText(text) {
    for (const key of text) this.sendCharacter(key, { key });
    const field = this.focused();
    if (field && "value" in field) this.playValue("input", this.screen.pathOf(field), field.value + text);
  }

  /** @param {string} type @param {string} path @param {string} value */
  playValue(type, path, value) {
    const field = this.screen.elementAt(path);
    if (!field) return this.missed(path);
    // React notices only a value that was set past its own property.
    Reflect.set(Object.getPrototypeOf(field), "value", value, field);
    field.dispatchEvent(this.make(type === "input" ? "InputEvent" : "Event", type, {}));
  }

  /** @param {string} path */
  missed(path) {
    this.world.problem(`the recording uses the page's element ${path}, which is not there now`, "give the element an id, and record again");
  }

  underMouse() {
    return this.hold.has("pointerLock") ? this.locker : (this.captor ?? this.screen.elementUnder(this.screen.pointAt(this.mouse)));
  }

  /** @param {string} kind @param {string} type @param {Element | undefined} element @param {object} fields @param {number[]} [place] */
  sendMouse(kind, type, element, fields, place = this.mouse) {
    const buttons = MOUSE_BITS.reduce((bits, name, bit) => bits | (Number(this.hold.has(name)) << bit), 0);
    const pointer = kind === "PointerEvent" ? { pointerId: MOUSE_POINTER, pointerType: "mouse", isPrimary: true } : {};
    const point = this.screen.pointAt(place), target = this.targetOr(element);
    const event = /** @type {MouseEvent} */ (this.make(kind, type, { buttons, ...point, ...pointer, ...fields }));
    this.screen.put(event, /** @type {Element} */ (target), point.clientX, point.clientY);
    return target.dispatchEvent(event);
  }

  /** @param {string} verb @param {Element | undefined} element @param {object} fields */
  sendBoth(verb, element, fields) {
    this.sendMouse("PointerEvent", "pointer" + verb, element, { button: -1, ...fields });
    this.sendMouse("MouseEvent", "mouse" + verb, element, fields);
  }

  /** @param {string[]} details */
  playMove([x, y, dx, dy, bare]) {
    this.mouse = [Number(x), Number(y)];
    const element = this.underMouse(), left = this.hovered, fields = { movementX: Number(dx), movementY: Number(dy) };
    this.hovered = element;
    if (element !== left) {
      if (left) this.sendBoth("out", left, { relatedTarget: element });
      if (left && !left.contains(element ?? null)) this.sendBoth("leave", left, { relatedTarget: element, bubbles: false });
      this.sendBoth("over", element, { relatedTarget: left });
      if (!element?.contains(left ?? null)) this.sendBoth("enter", element, { relatedTarget: left, bubbles: false });
    }
    if (bare) this.sendMouse("MouseEvent", "mousemove", element, fields);
    else this.sendBoth("move", element, fields);
  }

  /** @param {string} verb @param {string} name @param {string[]} details */
  playButton(verb, name, [path, bare]) {
    const element = this.screen.elementAt(path) ?? this.underMouse(), fields = { button: MOUSE_BUTTONS.indexOf(name), detail: 1 };
    const isChord = MOUSE_BITS.some((other) => other !== name && this.hold.has(other));
    if (verb === "down") this.pressed.set(name, element);
    if (!bare) this.sendMouse("PointerEvent", isChord ? "pointermove" : "pointer" + verb, element, fields);
    const hasDefault = this.sendMouse("MouseEvent", "mouse" + verb, element, fields);
    if (verb === "up") this.captor = undefined;
    if (verb !== "down" || !hasDefault) return;
    const focusable = /** @type {HTMLElement | null | undefined} */ (element?.closest(FOCUSABLE));
    if (focusable) focusable.focus();
    else /** @type {HTMLElement | undefined} */ (this.focused())?.blur();
  }

  /** @param {string} type @param {string} name @param {string | undefined} path */
  playClick(type, name, path) {
    const named = this.screen.elementAt(path), element = named ?? this.underMouse();
    if (path && !named) return this.missed(path);
    // A press on one thing and a release on another is no click on either.
    if (!named && type === "click" && this.pressed.has(name) && this.pressed.get(name) !== element) return;
    this.sendMouse("MouseEvent", type, element, { button: Math.max(MOUSE_BUTTONS.indexOf(name), 0), detail: name ? 1 : 0 });
  }

  /** @param {string} verb @param {string} name @param {string[]} details */
  playTouch(verb, name, [x, y, path]) {
    const { window } = this, place = [Number(x), Number(y)], point = this.screen.pointAt(place), identifier = Number(name.slice("touch".length)) - 1;
    const element = /** @type {Element | undefined} */ (this.touches.get(name)?.target) ?? this.screen.elementAt(path) ?? this.screen.elementUnder(point);
    const fields = { identifier, target: this.targetOr(element), ...point, pageX: point.clientX + window.scrollX, pageY: point.clientY + window.scrollY };
    const touch = window.Touch ? new window.Touch(fields) : /** @type {Touch} */ (fields);
    if (verb === "up") this.touches.delete(name);
    else this.touches.set(name, touch);
    const pointer = { pointerId: MOUSE_POINTER + 1 + identifier, pointerType: "touch", isPrimary: !identifier, buttons: Number(verb !== "up") };
    this.sendMouse("PointerEvent", "pointer" + verb, element, pointer, place);
    const touches = [...this.touches.values()], targetTouches = touches.filter(({ target }) => target === touch.target);
    touch.target.dispatchEvent(this.make("TouchEvent", eventOf([verb, name]), { touches, targetTouches, changedTouches: [touch] }));
  }
}
