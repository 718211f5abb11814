// A frame's input as Controls, and as the list of what the player did. The list usually follows from two frames' Controls.
// Where it does not, as with two presses in one frame or a key of another layout, Controls spell it out in a name that starts with "order:".

import { isKey } from "./keys.js";

/** @typedef {{hold: Set<string>, axes: Record<string, number>}} Input */

/**
 * A verb, the input's name, and details. Empty details at the end are left off.
 *   down, up, repeat   KEY [code keyCode key]  |  mouseN [target "bare"]  |  touchN x y [target]  |  any other button
 *   move               mouse x y dx dy ["bare"]  |  touchN x y
 *   wheel              "" deltaX deltaY [deltaMode]
 *   click and the like mouseN, or "" for one by the keyboard [target]
 *   input, change      "" target value
 *   text               "" text
 * A target is a path from the page's root, and without one it is what the pointer is over. A bare event has no pointer event before it.
 * @typedef {string[]} Action
 */

// In the order of MouseEvent.button.
export const MOUSE_BUTTONS = ["mouse1", "mouse3", "mouse2", "mouse4", "mouse5"];
export const MOUSE_AXES = ["mouseX", "mouseY"];
/** States of the page, which are recorded as buttons. */
export const PAGE_STATES = ["unfocused", "hidden", "pointerLock"];
// The wheel's axes count notches, with up and right positive.
export const PIXELS_A_NOTCH = 120;
const ORDER = "order:";

/** @param {string} name */
export const isTouch = (name) => /^touch\d+$/.test(name);

/** Whether events stand for it. A gamepad is polled, and the game reads its own inputs itself. @param {string} name */
const hasEvents = (name) => isKey(name) || isTouch(name) || MOUSE_BUTTONS.includes(name) || PAGE_STATES.includes(name);

/** @param {(string | number)[]} fields @returns {Action} */
export function actionOf(...fields) {
  const action = fields.map(String);
  while (action.length > 2 && action.at(-1) === "") action.pop();
  return action;
}

/** @param {Input} input @param {string} name */
const placeOf = ({ axes }, name) => [axes[name + "X"] ?? 0, axes[name + "Y"] ?? 0];

/** @param {Input} input @param {string} prefix */
const namesAfter = ({ hold }, prefix) => [...hold].filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length)).sort();

/** @param {string} name @param {boolean} isDown @param {Input} input @returns {Action[]} */
function changeOf(name, isDown, input) {
  const change = actionOf(isDown ? "down" : "up", name, ...(isTouch(name) ? placeOf(input, name) : []));
  if (name === "mouse1" && !isDown) return [change, ["click", name]];
  return name === "mouse2" && isDown ? [change, ["contextmenu", name]] : [change];
}

/** What a player most simply does to get from one input to the next. @param {Input} before @param {Input} after @returns {Action[]} */
export function usualActions(before, after) {
  const { mouseDX = 0, mouseDY = 0, wheelX = 0, wheelY = 0 } = after.axes, actions = [];
  const hasMoved = (/** @type {string} */ name) => placeOf(before, name).join() !== placeOf(after, name).join();
  if (hasMoved("mouse") || mouseDX || mouseDY) actions.push(actionOf("move", "mouse", ...placeOf(after, "mouse"), mouseDX, mouseDY));
  const names = [...new Set([...before.hold, ...after.hold])].filter(hasEvents).sort();
  for (const name of names) {
    if (!after.hold.has(name)) actions.push(...changeOf(name, false, isTouch(name) && !(name + "X" in after.axes) ? before : after));
    else if (isTouch(name) && before.hold.has(name) && hasMoved(name)) actions.push(actionOf("move", name, ...placeOf(after, name)));
  }
  for (const name of names) if (!before.hold.has(name)) actions.push(...changeOf(name, true, after));
  for (const name of namesAfter(after, "tap:").filter(hasEvents)) {
    const isDown = after.hold.has(name);
    actions.push(...changeOf(name, !isDown, after), ...changeOf(name, isDown, after));
  }
  for (const name of namesAfter(after, "repeat:")) if (after.hold.has(name)) actions.push(["repeat", name]);
  for (const text of namesAfter(after, "text:")) actions.push(["text", "", text]);
  if (wheelX || wheelY) actions.push(actionOf("wheel", "", Math.round(wheelX * PIXELS_A_NOTCH), Math.round(-wheelY * PIXELS_A_NOTCH)));
  return actions;
}

/** @param {Action[]} actions */
const spell = (actions) => actions.map((action) => action.map((field) => field.replace(/[% ,]/g, encodeURIComponent)).join(",")).join(" ");

/** Adds the order to an input, if it needs one. @param {Input} before @param {Input} after @param {Action[]} actions */
export function addOrder(before, after, actions) {
  const spelled = spell(actions);
  if (spelled !== spell(usualActions(before, after))) after.hold.add(ORDER + spelled);
}

/** @param {Input} before @param {Input} after @returns {Action[]} */
export function actionsBetween(before, after) {
  const [order] = namesAfter(after, ORDER);
  if (order === undefined) return usualActions(before, after);
  // Shrinking takes names out of an input, and then their part of the order goes too.
  const isInPlay = (/** @type {string} */ name) => !name || name === "mouse" || before.hold.has(name) || after.hold.has(name) || after.hold.has("tap:" + name);
  const unescaped = (/** @type {string} */ field) => field.replace(/%(25|20|2C)/g, decodeURIComponent);
  const actions = order.split(" ").filter(Boolean).map((action) => action.split(",").map(unescaped))
    .filter(([, name]) => isInPlay(name));
  const hold = new Set(before.hold);
  for (const [verb, name] of actions) {
    if (verb === "down") hold.add(name);
    if (verb === "up") hold.delete(name);
  }
  const rest = [...new Set([...hold, ...after.hold])].filter((name) => hasEvents(name) && hold.has(name) !== after.hold.has(name));
  return [...actions, ...rest.sort().flatMap((name) => changeOf(name, after.hold.has(name), after))];
}

/** The name of the event that an action is best known by. @param {Action} action */
export function eventOf([verb, name]) {
  if (verb === "text") return "input";
  if (PAGE_STATES.includes(name)) return { unfocused: verb === "down" ? "blur" : "focus", hidden: "visibilitychange" }[name] ?? "pointerlockchange";
  if (!["down", "up", "repeat", "move"].includes(verb)) return verb;
  if (isTouch(name)) return "touch" + ({ down: "start", up: "end" }[verb] ?? verb);
  return (isKey(name) ? "key" : "pointer") + (verb === "repeat" ? "down" : verb);
}
