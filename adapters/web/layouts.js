// What all objects with the same variables share: their names, and the code that compares them with their last values.

/** @typedef {import("./vars.js").Links} Links */
/** @typedef {{addChange: (changes: string, place: number, value: unknown, links: Links) => string}} Listener It is told of each value that differs. */
/** @typedef {(changes: string, object: Record<string, unknown>, values: unknown[], listener: Listener, links: Links) => string} Comparer */

// An object that keeps gaining fields of new names must not have layouts kept, and code compiled, for ever.
const MOST_LAYOUTS = 500;

/** @type {Map<string, Layout>} */
const layouts = new Map();
let mayCompile = true;

/** Joins two lists of an object's members. Cutting off a first comma later would copy the text. @param {string} a @param {string} b */
export const joined = (a, b) => (a && b ? `${a},${b}` : a || b);

export class Layout {
  /** @type {Comparer | undefined} */
  comparer = undefined;

  /** @param {string[]} names @param {boolean} isShared */
  constructor(names, isShared) {
    this.names = names;
    this.isShared = isShared;
    // How each begins as an object's first member, and as a later one.
    this.firstHeads = names.map((name) => `${JSON.stringify(name)}:`);
    this.laterHeads = names.map((name) => `,${JSON.stringify(name)}:`);
  }

  /** @param {string[]} names */
  static of(names) {
    const key = JSON.stringify(names), layout = layouts.get(key) ?? new Layout(names, layouts.size < MOST_LAYOUTS);
    if (layout.isShared) layouts.set(key, layout);
    return layout;
  }

  /** @param {string} changes @param {number} place @param {string} text */
  add(changes, place, text) {
    return (changes ? changes + this.laterHeads[place] : this.firstHeads[place]) + text;
  }

  /** @type {Comparer} */
  compare(changes, object, values, listener, links) {
    if (!this.comparer && this.isShared && mayCompile) this.comparer = compileComparer(this.names);
    return this.comparer ? this.comparer(changes, object, values, listener, links) : this.compareInLoop(changes, object, values, listener, links);
  }

  /** @type {Comparer} */
  compareInLoop(changes, object, values, listener, links) {
    for (let place = 0; place < this.names.length; place++) {
      const value = object[this.names[place]];
      if (value !== values[place]) changes = listener.addChange(changes, place, value, links);
    }
    return changes;
  }
}

/** Code that spells the names out reads an object several times as fast as a loop does. @param {string[]} names @returns {Comparer | undefined} */
function compileComparer(names) {
  const tests = names.map((name, place) => `
    const value${place} = object[${JSON.stringify(name)}];
    if (value${place} !== values[${place}]) changes = listener.addChange(changes, ${place}, value${place}, links);`);
  try {
    return /** @type {Comparer} */ (new Function("changes", "object", "values", "listener", "links", `${tests.join("")}\nreturn changes;`));
  } catch {
    // The page's content security policy forbids it.
    mayCompile = false;
    return undefined;
  }
}
