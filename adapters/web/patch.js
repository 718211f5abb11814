// Getting between a game and what it calls.

/**
 * Replaces a method, if it is there, with one that is given the original call to make. Changes to the arguments count.
 * @template {object} T
 * @param {T | undefined} object
 * @param {string} name
 * @param {(call: () => unknown, values: unknown[], self: T) => unknown} around
 */
export function surround(object, name, around) {
  const method = object && Reflect.get(object, name);
  if (!object || typeof method !== "function") return;
  Reflect.set(object, name, /** @this {T} */ function (/** @type {unknown[]} */ ...values) {
    return around(() => method.apply(this, values), values, this);
  });
}

/** Makes a property give another answer for as long as there is one. @param {object} object @param {string} name @param {() => unknown} answer */
export function overrule(object, name, answer) {
  let holder = object;
  while (holder && !Object.hasOwn(holder, name)) holder = Object.getPrototypeOf(holder);
  const original = holder && Object.getOwnPropertyDescriptor(holder, name);
  if (!original?.get) return;
  Object.defineProperty(object, name, { ...original, get: () => answer() ?? original.get?.call(object) });
}

/** Takes from a stack what differs between runs: the server's port, and the ticket or a bundler's stamp. @param {string} stack */
export const plainStack = (stack) => stack.replace(/\?\S*?(?=:\d+:\d+\)?$)/gm, "").replace(/\bhttps?:\/\/[^/\s]+/g, "");

/** The game's line that made a call, such as "player.js:41". @param {Function} call @returns {string | undefined} */
export function callerOf(call) {
  const holder = { stack: "" };
  Error.captureStackTrace?.(holder, call);
  const place = /([^/\\\s(]*):(\d+):\d+\)?$/m.exec(plainStack(holder.stack));
  return place ? `${place[1] || "index.html"}:${place[2]}` : undefined;
}
