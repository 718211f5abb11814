// Finds the inspector. With none, nothing is patched and every call does nothing.

import { callsFor } from "./calls.js";
import { linkNode } from "./node.js";
import { isOnThisMachine, linkPage } from "./page.js";

/** @param {Hitstop} off The calls that do nothing. @returns {Hitstop} */
export function connect(off) {
  // A page has a real location. One that is simulated in Node has the program's variables to go by.
  const isPage = typeof location !== "undefined" && (typeof process === "undefined" || !process.versions?.node || "type" in process);
  let calls = off, hasTried = false;
  const link = () => {
    if (hasTried) return;
    hasTried = true;
    try {
      const session = isPage ? linkPage() : typeof process === "undefined" ? undefined : linkNode();
      if (session) calls = { ...off, ...callsFor(session) };
    } catch (error) {
      console.warn(`hitstop: ${String(error)}`);
    }
  };
  if (!isPage || isOnThisMachine(location)) {
    link();
    return calls;
  }
  // The game may keep any of these before it opts in, so each looks up the call anew.
  const late = Object.keys(off).map((name) => [name, (/** @type {unknown[]} */ ...values) => Reflect.get(calls, name)(...values)]);
  return { ...off, ...Object.fromEntries(late), allowInRelease: link };
}
