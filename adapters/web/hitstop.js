// Finds the inspector. With none, nothing is patched and every call does nothing.

import { callsFor } from "./calls.js";
import { linkNode } from "./node.js";
import { isOnThisMachine, linkPage } from "./page.js";
import { linkTester } from "./tester.js";

/** @param {Hitstop} off The calls that do nothing. @returns {Hitstop} */
export function connect(off) {
  // A page has a real location. One that is simulated in Node has the program's variables to go by.
  const isPage = typeof location !== "undefined" && (typeof process === "undefined" || !process.versions?.node || "type" in process);
  let calls = off, hasTried = false;
  /** @param {() => import("./session.js").Session | undefined} find */
  const adopt = (find) => {
    try {
      const session = calls === off && find();
      if (session) calls = { ...off, ...callsFor(session) };
    } catch (error) {
      console.warn(`hitstop: ${String(error)}`);
    }
  };
  const link = () => {
    if (!hasTried) adopt(() => (isPage ? linkPage() : typeof process === "undefined" ? undefined : linkNode()));
    hasTried = true;
  };
  if (!isPage || isOnThisMachine(location)) link();
  if (!isPage || calls !== off) return calls;
  // The game may keep any of these before it opts in, so each looks up the call anew.
  const late = Object.keys(off).map((name) => [name, (/** @type {unknown[]} */ ...values) => Reflect.get(calls, name)(...values)]);
  return { ...off, ...Object.fromEntries(late), allowInRelease: link, letTestersSave: (key = "F8") => adopt(() => linkTester(key)) };
}
