// What a page is loading from its own server. Frames wait for it, so that a level arrives in the same frame in every run.

import { real } from "./clock.js";
import { surround } from "./patch.js";

// In milliseconds. What takes longer is a stream or a poll, and is not waited for again.
const LONGEST_LOAD = 5000;

export class Loads {
  /** @type {Set<{name: string, deadline: number}>} */
  pending = new Set();
  /** @type {Set<string>} */
  endless = new Set();
  onDone = () => {};

  constructor() {
    if (document.readyState !== "complete") addEventListener("load", this.begin("the page"));
    this.followPromise(window, "fetch", ([asked]) => this.nameOf(asked instanceof Request ? asked.url : asked));
    for (const name of ["json", "text", "blob", "arrayBuffer"]) this.followPromise(Response.prototype, name, (_, answer) => this.nameOf(answer.url));
    this.followPromise(window, "createImageBitmap", () => "a bitmap");
    this.followPromise(HTMLImageElement.prototype, "decode", (_, image) => this.nameOf(image.src));
    this.followRequests();
    this.followImages();
  }

  /** @param {unknown} address @returns {string | undefined} Nothing if it is another site's. */
  nameOf(address) {
    if (!address || !URL.canParse(String(address), document.baseURI)) return undefined;
    const { origin, protocol, pathname } = new URL(String(address), document.baseURI);
    if (protocol === "data:" || protocol === "blob:") return protocol;
    return origin === location.origin ? pathname : undefined;
  }

  /** @param {string | undefined} name @returns {() => void} To call when it is done. */
  begin(name) {
    if (!name || this.endless.has(name)) return () => {};
    const load = { name, deadline: real.now() + LONGEST_LOAD };
    this.pending.add(load);
    return () => {
      this.pending.delete(load);
      if (this.pending.size === 0) this.onDone();
    };
  }

  /** @template {object} T @param {T} object @param {string} method @param {(values: unknown[], self: T) => string | undefined} nameOf */
  followPromise(object, method, nameOf) {
    surround(object, method, (call, values, self) => {
      const promise = call();
      return promise instanceof Promise ? promise.finally(this.begin(nameOf(values, self))) : promise;
    });
  }

  followRequests() {
    /** @type {WeakMap<XMLHttpRequest, string | undefined>} */
    const names = new WeakMap();
    surround(XMLHttpRequest.prototype, "open", (call, [, address, isAsync = true], request) => {
      names.set(request, isAsync ? this.nameOf(address) : undefined);
      return call();
    });
    surround(XMLHttpRequest.prototype, "send", (call, _, request) => {
      call();
      request.addEventListener("loadend", this.begin(names.get(request)), { once: true });
    });
  }

  followImages() {
    const source = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "src"), loads = this;
    Object.defineProperty(HTMLImageElement.prototype, "src", {
      ...source,
      /** @this {HTMLImageElement} */
      set(address) {
        source?.set?.call(this, address);
        const done = loads.begin(this.loading === "lazy" ? undefined : loads.nameOf(address));
        for (const type of ["load", "error"]) this.addEventListener(type, done, { once: true });
      },
    });
  }

  isBusy() {
    for (const load of this.pending) {
      if (load.deadline > real.now()) continue;
      this.pending.delete(load);
      this.endless.add(load.name);
    }
    return this.pending.size > 0;
  }

  /** Waits so long, or until all is loaded and the game has been told. @param {number} milliseconds @returns {Promise<void>} */
  rest(milliseconds) {
    return new Promise((resolve) => {
      this.onDone = () => real.setTimeout(resolve);
      real.setTimeout(resolve, milliseconds);
    });
  }
}
