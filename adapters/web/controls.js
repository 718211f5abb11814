// The keyboard and the mouse: recorded as the player uses them, and played back as events.

/** @typedef {{hold?: string[], axes?: Record<string, number>}} Input */
/** @typedef {{name: string, code: string, key: string, keyCode: number}} Key */

/** @type {(name: string, code: string, key: string, keyCode: number) => Key} */
const keyOf = (name, code, key, keyCode) => ({ name, code, key, keyCode });

const KEYS = [
  keyOf("left", "ArrowLeft", "ArrowLeft", 37),
  keyOf("up", "ArrowUp", "ArrowUp", 38),
  keyOf("right", "ArrowRight", "ArrowRight", 39),
  keyOf("down", "ArrowDown", "ArrowDown", 40),
  keyOf("space", "Space", " ", 32),
  keyOf("enter", "Enter", "Enter", 13),
  keyOf("tab", "Tab", "Tab", 9),
  keyOf("backspace", "Backspace", "Backspace", 8),
  keyOf("escape", "Escape", "Escape", 27),
  keyOf("shift", "ShiftLeft", "Shift", 16),
  keyOf("ctrl", "ControlLeft", "Control", 17),
  keyOf("alt", "AltLeft", "Alt", 18),
  ...Array.from("ABCDEFGHIJKLMNOPQRSTUVWXYZ", (c) => keyOf(c.toLowerCase(), "Key" + c, c.toLowerCase(), c.charCodeAt(0))),
  ...Array.from("0123456789", (c) => keyOf(c, "Digit" + c, c, c.charCodeAt(0))),
];
const USUAL_KEYS = ["left", "right", "up", "down", "space", "w", "a", "s", "d"];
// In the order of MouseEvent.button, and of the bits of MouseEvent.buttons.
const MOUSE_BUTTONS = ["mouse1", "mouse3", "mouse2"], MOUSE_BITS = ["mouse1", "mouse2", "mouse3"];
export const MOUSE_AXES = ["mouseX", "mouseY"];

/** @param {number} keyCode */
export const keyName = (keyCode) => KEYS.find((key) => key.keyCode === keyCode)?.name;

export class Controls {
  /** What the game acts on in this frame. @type {Set<string>} */
  hold = new Set();
  /** @type {Record<string, number>} */
  axes = {};
  /** Whether the inspector gives the input, and the player is ignored. */
  isDriven = false;
  isDispatching = false;
  /** What the player holds now. @type {Set<string>} */
  playerHold = new Set();
  /** What the player pressed since the last frame, even if it is up again. @type {Set<string>} */
  playerTaps = new Set();
  /** @type {Record<string, number>} */
  playerAxes = {};
  /** @type {Set<string>} */
  knownButtons = new Set();
  /** @type {Set<string>} */
  knownAxes = new Set();
  hasNews = false;
  /** Whether something will say which keys the game reads. */
  willLearnKeys = false;
  /** @type {(Window & typeof globalThis) | undefined} */
  window = undefined;

  /** @param {() => number} now */
  constructor(now) {
    this.now = now;
  }

  /** @param {Iterable<string>} buttons @param {Iterable<string>} [axes] */
  learn(buttons, axes = []) {
    const before = this.knownButtons.size + this.knownAxes.size;
    for (const name of buttons) this.knownButtons.add(name);
    for (const name of axes) this.knownAxes.add(name);
    this.hasNews ||= this.knownButtons.size + this.knownAxes.size > before;
  }

  guessKeys() {
    if (this.window && !this.willLearnKeys) this.learn(USUAL_KEYS);
  }

  /** @param {Window & typeof globalThis} window */
  listen(window) {
    if (this.window === window || !window.addEventListener) return;
    this.window = window;
    for (const type of ["keydown", "keyup", "mousedown", "mouseup", "mousemove", "pointerdown", "pointerup", "pointermove", "click", "blur"]) {
      window.addEventListener(type, (event) => this.hear(event), true);
    }
  }

  /** @param {Event} event */
  hear(event) {
    // Games compare an event's time with the clock's.
    Object.defineProperty(event, "timeStamp", { value: this.now(), configurable: true });
    if (this.isDispatching) return;
    if (this.isDriven) event.stopImmediatePropagation();
    let name;
    if (event.type === "blur") {
      if (event.target === this.window) this.playerHold.clear();
    } else if (event.type.startsWith("key")) {
      const { code, key, keyCode } = /** @type {KeyboardEvent} */ (event);
      name = KEYS.find((each) => each.code === code)?.name ?? keyName(keyCode) ?? KEYS.find((each) => each.key === key)?.name ?? code;
    } else {
      const { button, clientX, clientY } = /** @type {MouseEvent} */ (event);
      const { left, top, width, height } = this.area();
      this.playerAxes = { mouseX: (2 * (clientX - left)) / width - 1, mouseY: (2 * (clientY - top)) / height - 1 };
      name = MOUSE_BUTTONS[button];
    }
    if (name && event.type.endsWith("down")) {
      this.playerHold.add(name);
      this.playerTaps.add(name);
    } else if (name && event.type.endsWith("up")) {
      this.playerHold.delete(name);
    }
  }

  /** Sets the frame's input: the inspector's, or else the player's. @param {Input} [input] */
  begin(input) {
    const hold = new Set(input ? input.hold : [...this.playerHold, ...this.playerTaps]);
    const axes = { ...(input ? input.axes : this.playerAxes) };
    const before = this.hold, hasMoved = MOUSE_AXES.some((name) => axes[name] !== this.axes[name]);
    const mustTell = Boolean(input) || this.isDriven;
    this.playerTaps.clear();
    this.isDriven = Boolean(input);
    this.hold = hold;
    this.axes = axes;
    if (!input) this.learn(hold, Object.keys(axes));
    if (!mustTell || !this.window) return;
    if (hasMoved) this.sendMouse("move", 0);
    for (const name of before) if (!hold.has(name)) this.send(name, "up");
    for (const name of hold) if (!before.has(name)) this.send(name, "down");
  }

  /** @param {string} name @param {boolean} isDown */
  button(name, isDown) {
    this.learn([name]);
    if (this.isDriven) return this.hold.has(name);
    if (isDown) this.hold.add(name);
    else this.hold.delete(name);
    return isDown;
  }

  /** @param {string} name @param {number} value */
  axis(name, value) {
    this.learn([], [name]);
    if (this.isDriven) return this.axes[name] ?? 0;
    this.axes[name] = value;
    return value;
  }

  toJSON() {
    const axes = Object.entries(this.axes).filter(([, value]) => value).sort();
    return { hold: [...this.hold].sort(), axes: Object.fromEntries(axes) };
  }

  canvas() {
    return this.window?.document?.querySelector?.("canvas") ?? undefined;
  }

  /** The part of the page over which the mouse's axes run from -1 to 1. */
  area() {
    const area = this.canvas()?.getBoundingClientRect();
    return area?.width && area.height ? area : { left: 0, top: 0, width: this.window?.innerWidth || 1, height: this.window?.innerHeight || 1 };
  }

  /** @param {string} name @param {"down" | "up"} way */
  send(name, way) {
    if (MOUSE_BUTTONS.includes(name)) return this.sendMouse(way, MOUSE_BUTTONS.indexOf(name));
    const { code, key, keyCode } = KEYS.find((each) => each.name === name || each.code === name) ?? keyOf(name, name, name, 0);
    const modifiers = { shiftKey: this.hold.has("shift"), ctrlKey: this.hold.has("ctrl"), altKey: this.hold.has("alt") };
    this.dispatch(this.window?.KeyboardEvent, "key" + way, { code, key, keyCode, which: keyCode, ...modifiers });
  }

  /** @param {"down" | "up" | "move"} way @param {number} button */
  sendMouse(way, button) {
    const { left, top, width, height } = this.area();
    const fields = {
      button,
      buttons: MOUSE_BITS.reduce((bits, name, bit) => bits | (Number(this.hold.has(name)) << bit), 0),
      clientX: Math.round(left + (((this.axes.mouseX ?? 0) + 1) * width) / 2),
      clientY: Math.round(top + (((this.axes.mouseY ?? 0) + 1) * height) / 2),
    };
    this.dispatch(this.window?.PointerEvent, "pointer" + way, { ...fields, pointerType: "mouse", isPrimary: true });
    this.dispatch(this.window?.MouseEvent, "mouse" + way, fields);
    if (way === "up" && button === 0) this.dispatch(this.window?.MouseEvent, "click", fields);
  }

  /** @param {(new (type: string, fields: EventInit) => Event) | undefined} kind @param {string} type @param {object} fields */
  dispatch(kind, type, fields) {
    // A page that is simulated in Node may lack any of these.
    const event = kind
      ? new kind(type, { ...fields, bubbles: true, cancelable: true })
      : Object.assign(new (this.window?.Event ?? Event)(type, { bubbles: true }), fields);
    const target = [this.canvas(), this.window?.document?.body, this.window].find((each) => each?.dispatchEvent);
    this.isDispatching = true;
    try {
      target?.dispatchEvent(event);
    } finally {
      this.isDispatching = false;
    }
  }
}
