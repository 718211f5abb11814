// Runs the scripts of ./index.html in Node, on a simulated page whose canvas draws nothing.
// With PHASER=phaser4, the page gets that package in place of Phaser 3.

const { readFileSync } = require("node:fs");
const { runInThisContext } = require("node:vm");
const { JSDOM } = require("jsdom");

const { window } = new JSDOM(readFileSync("index.html", "utf8"), { pretendToBeVisual: true, url: "http://localhost/" });

/** @this {HTMLCanvasElement} */
function getContext(/** @type {string} */ kind) {
  const pixels = () => ({ data: new Uint8ClampedArray(4) });
  /** @type {Record<string | symbol, unknown>} */
  const context = { canvas: this, getImageData: pixels, createImageData: pixels, measureText: () => ({ width: 1 }) };
  return kind === "2d" ? new Proxy(context, { get: (known, name) => known[name] ?? (() => {}) }) : null;
}
Object.assign(window.HTMLCanvasElement.prototype, { getContext });
Object.assign(window, { CanvasRenderingContext2D: class {}, focus() {} });
// Phaser waits for its built-in images, which jsdom does not load.
Object.defineProperty(window.HTMLImageElement.prototype, "src", {
  set() {
    this.width = this.height = 32;
    setImmediate(() => this.dispatchEvent(new window.Event("load")));
  },
});

for (const name of Object.getOwnPropertyNames(window)) {
  if (!name.startsWith("_") && !(name in globalThis)) Reflect.set(globalThis, name, Reflect.get(window, name));
}
for (const { src } of window.document.querySelectorAll("script")) {
  const filename = new URL(src).pathname.slice(1).replace("/phaser/", `/${process.env.PHASER ?? "phaser"}/`);
  runInThisContext(readFileSync(filename, "utf8"), { filename });
}
