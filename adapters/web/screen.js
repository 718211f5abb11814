// Places and elements of a page, in forms that hold in another run and at another size.

/** @typedef {Window & typeof globalThis} Page */

// Less than this, in pixels, is the error of a round trip through an axis.
const PIXEL_NOISE = 1e-6;

/** @param {number} pixels */
const snapped = (pixels) => (Math.abs(pixels - Math.round(pixels)) < PIXEL_NOISE ? Math.round(pixels) : pixels);

/** A page that is simulated in Node may lack any part of a real one. */
export class PageScreen {
  /** @param {Page} window */
  constructor(window) {
    this.window = window;
  }

  canvas() { return this.window.document?.querySelector?.("canvas") ?? undefined; }

  /** The part of the page over which a pointer's axes run from -1 to 1. */
  area() {
    const area = this.canvas()?.getBoundingClientRect();
    return area?.width && area.height ? area : { left: 0, top: 0, width: this.window.innerWidth || 1, height: this.window.innerHeight || 1 };
  }

  /** @param {number} clientX @param {number} clientY */
  axesAt(clientX, clientY) {
    const { left, top, width, height } = this.area();
    return [(2 * (clientX - left)) / width - 1, (2 * (clientY - top)) / height - 1];
  }

  /** @param {number[]} axes */
  pointAt([x, y]) {
    const { left, top, width, height } = this.area();
    return { clientX: snapped(left + ((x + 1) * width) / 2), clientY: snapped(top + ((y + 1) * height) / 2) };
  }

  /** Gives an event a place to the fraction, which its constructor would not. @param {MouseEvent} event @param {Element} target @param {number} x @param {number} y */
  put(event, target, x, y) {
    const { left, top } = target.getBoundingClientRect?.() ?? { left: 0, top: 0 }, { scrollX = 0, scrollY = 0 } = this.window;
    const fields = {
      clientX: x, clientY: y, x, y, pageX: x + scrollX, pageY: y + scrollY,
      offsetX: x - left - (target.clientLeft ?? 0), offsetY: y - top - (target.clientTop ?? 0),
    };
    for (const [name, value] of Object.entries(fields)) Object.defineProperty(event, name, { value, configurable: true });
  }

  /** Such as "#menu/0/2": an id, or else the root, and each child's number. The canvas has none. @param {EventTarget | null} target @returns {string} */
  pathOf(target) {
    if (target === this.canvas() || !(target && "children" in target)) return "";
    const steps = [];
    let element = /** @type {Element} */ (target);
    for (; !/^[\w-]+$/.test(element.id) && element.parentElement; element = element.parentElement) {
      steps.unshift([...element.parentElement.children].indexOf(element));
    }
    return ["#" + (element.parentElement ? element.id : ""), ...steps].join("/");
  }

  /** @param {string | undefined} path @returns {Element | undefined} */
  elementAt(path) {
    if (!path) return undefined;
    const [id, ...steps] = path.slice(1).split("/"), { document } = this.window;
    /** @type {Element | null | undefined} */
    let element = id ? document.getElementById(id) : document.documentElement;
    for (const step of steps) element = element?.children[Number(step)];
    return element ?? undefined;
  }

  /** @param {{clientX: number, clientY: number}} point @returns {Element | undefined} */
  elementUnder({ clientX, clientY }) {
    const { document } = this.window, element = document?.elementFromPoint?.(clientX, clientY);
    // A scripted click beside a small canvas is still meant for the game.
    return element && element !== document.body && element !== document.documentElement ? element : (this.canvas() ?? document?.body);
  }
}
