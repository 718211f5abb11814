// Keeps a page's run, and has the browser download it when a tester presses a key.

import { real } from "./clock.js";
import { isKey, nameOfKey } from "./keys.js";
import { playPage } from "./page.js";
import { Session } from "./session.js";

// The browser keeps blobs outside the page's own memory, and may move them to disk.
const MOST_KEPT = 256 << 20, CHARACTERS_A_BLOB = 1 << 20;
const NOTICE_MILLISECONDS = 8000;
// A download that asks where to save needs its address for a while.
const DOWNLOAD_MILLISECONDS = 60000;
const NOTICE_STYLE = "position:fixed;left:0;right:0;top:0;z-index:2147483647;padding:6px;background:#000d;color:#fff;font:14px sans-serif;pointer-events:none";

/** @param {string} key */
export function linkTester(key) {
  if (!isKey(key)) throw new Error(`there is no key ${key}, so testers cannot save runs`);
  const wire = new TesterWire();
  // This comes before the session's own listener, which may keep an event from the others. The game gets the key too, as it will in a replay.
  addEventListener("keydown", (event) => {
    if (!event.repeat && nameOfKey(event) === key) session.guard(() => wire.save());
  }, { capture: true });
  const session = new Session(wire, undefined, false);
  wire.frameNow = () => session.world.frame;
  playPage(session, wire);
  return session;
}

/** Stands in for a trace file. */
class TesterWire {
  /** @type {(string | null)[]} */
  inbox = [];
  onLine = () => {};
  frameNow = () => 0;
  /** The last frame that has been sent. */
  frame = 0;
  /** The trace, less the header's opening brace, is these and then the rest. @type {Blob[]} */
  blobs = [];
  rest = "";
  size = 0;

  /** @param {string} lines */
  send(lines) {
    this.rest += this.size ? lines : lines.slice(1);
    this.size += lines.length;
    this.frame = this.frameNow();
    if (this.size > MOST_KEPT) {
      this.blobs = [];
      this.rest = "";
    } else if (this.rest.length > CHARACTERS_A_BLOB) {
      this.blobs.push(new Blob([this.rest]));
      this.rest = "";
    }
  }

  receive() { return undefined; }

  close() {}

  quit() {}

  save() {
    if (!this.size) return tellTester("The run cannot be saved: the game has not started");
    if (this.size > MOST_KEPT) return tellTester("The run cannot be saved: it is over 256 MB. Load the page again");
    const opening = `{"bookmarks":${JSON.stringify([{ frame: this.frame, text: "Saved by a tester" }])},`;
    const stamp = new Date(real.date()).toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
    const link = document.createElement("a");
    link.download = `hitstop-${document.title.replace(/\W+/g, "-") || "game"}-${stamp}.jsonl`;
    link.href = URL.createObjectURL(new Blob([opening, ...this.blobs, this.rest], { type: "application/jsonl" }));
    link.click();
    real.setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MILLISECONDS);
    tellTester(`The run is in your downloads as ${link.download}`);
  }
}

/** @param {string} message */
function tellTester(message) {
  console.info(`hitstop: ${message}`);
  const notice = document.createElement("div");
  notice.textContent = message;
  notice.style.cssText = NOTICE_STYLE;
  // Outside the body, it does not change the paths by which clicks are recorded.
  document.documentElement.append(notice);
  real.setTimeout(() => notice.remove(), NOTICE_MILLISECONDS);
}
