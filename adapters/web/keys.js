// The names of keys, and what their events hold on a US keyboard.

/** @typedef {{name: string, code: string, key: string, keyCode: number}} Key */

/** @type {(name: string, code: string, key: string, keyCode: number) => Key} */
const keyOf = (name, code, key, keyCode) => ({ name, code, key, keyCode });

/** The keys that go by their code. @type {[string, number, string?][]} */
const CODED_KEYS = [
  ["Semicolon", 186, ";"], ["Equal", 187, "="], ["Comma", 188, ","], ["Minus", 189, "-"], ["Period", 190, "."], ["Slash", 191, "/"],
  ["Backquote", 192, "`"], ["BracketLeft", 219, "["], ["Backslash", 220, "\\"], ["BracketRight", 221, "]"], ["Quote", 222, "'"],
  ["Pause", 19], ["CapsLock", 20], ["PageUp", 33], ["PageDown", 34], ["End", 35], ["Home", 36], ["Insert", 45], ["Delete", 46],
  ["MetaLeft", 91, "Meta"], ["NumpadMultiply", 106, "*"], ["NumpadAdd", 107, "+"], ["NumpadSubtract", 109, "-"],
  ["NumpadDecimal", 110, "."], ["NumpadDivide", 111, "/"],
];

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
  ...Array.from("0123456789", (c, i) => keyOf("Numpad" + c, "Numpad" + c, c, 96 + i)),
  ...Array.from({ length: 12 }, (_, i) => keyOf(`F${i + 1}`, `F${i + 1}`, `F${i + 1}`, 112 + i)),
  ...CODED_KEYS.map(([code, keyCode, key]) => keyOf(code, code, key ?? code, keyCode)),
];
const KEYS_BY_NAME = new Map(KEYS.flatMap((key) => [[key.code, key], [key.name, key]]));
const KEYS_BY_NUMBER = new Map(KEYS.map((key) => [key.keyCode, key]));
// Any other key goes by its code, which has a capital, or else by its number.
const OTHER_KEY = /^[A-Z]\w*$|^key(\d+)$/;

/** @param {number} keyCode */
export const keyName = (keyCode) => KEYS_BY_NUMBER.get(keyCode)?.name ?? `key${keyCode}`;

/** A key is named by what is printed on it, as Phaser names it, and not by its place. @param {KeyboardEvent} event */
export function nameOfKey({ code, key, keyCode }) {
  const known = KEYS_BY_NUMBER.get(keyCode) ?? (keyCode ? undefined : (KEYS_BY_NAME.get(code) ?? KEYS.find((each) => each.key === key)));
  return known?.name ?? (keyCode || !code ? keyName(keyCode) : code);
}

/** @param {string} name */
export const isKey = (name) => KEYS_BY_NAME.has(name) || OTHER_KEY.test(name);

/** @param {string} name @param {boolean} isShifted @returns {string[]} Its usual code, keyCode and key. */
export function usualKey(name, isShifted) {
  const { code, keyCode, key } = KEYS_BY_NAME.get(name) ?? keyOf(name, name, name, Number(OTHER_KEY.exec(name)?.[1] ?? 0));
  return [code, String(keyCode), isShifted && key.length === 1 ? key.toUpperCase() : key];
}
