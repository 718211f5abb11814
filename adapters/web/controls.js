// Each frame's input: the player's, which is recorded, or the inspector's, which is played.

import { PAGE_STATES, actionsBetween, addOrder, eventOf, usualActions } from "./actions.js";
import { Hearing } from "./hearing.js";
import { Pads } from "./pads.js";
import { Playing } from "./playing.js";
import { PageScreen } from "./screen.js";

/** @typedef {{hold?: string[], axes?: Record<string, number>}} GivenInput */
/** @typedef {import("./actions.js").Input} Input */

const USUAL_KEYS = ["left", "right", "up", "down", "space", "w", "a", "s", "d"];
// These say how an input was given, and are no inputs for a hunt to try.
const MANNER = /^(tap|repeat|text|order):/;

/** @param {GivenInput} given @returns {Input} */
const inputFrom = ({ hold, axes }) => ({ hold: new Set(hold), axes: { ...axes } });

export class Controls {
  /** What the game acts on in this frame. */
  input = inputFrom({});
  /** The same without what the game has read by itself. */
  fromDevices = inputFrom({});
  /** Whether the game is loading, so that no frame is under way or about to be. */
  isWaiting = false;
  isAskingThePage = false;
  /** Whether the game passes any input through button or axis. */
  hasOwnInputs = false;
  /** @type {Set<string>} */
  knownButtons = new Set();
  /** @type {Set<string>} */
  knownAxes = new Set();
  hasNews = false;
  /** Whether something will say which keys the game reads. */
  willLearnKeys = false;
  /** @type {PageScreen | undefined} */
  screen = undefined;

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
    /** Whether the inspector gives the input, and the player is ignored. */
    this.isDriven = session.isHeld;
  }

  /** @param {Iterable<string>} buttons @param {Iterable<string>} [axes] */
  learn(buttons, axes = []) {
    const before = this.knownButtons.size + this.knownAxes.size;
    for (const name of buttons) this.knownButtons.add(name);
    for (const name of axes) this.knownAxes.add(name);
    this.hasNews ||= this.knownButtons.size + this.knownAxes.size > before;
  }

  guessKeys() {
    if (this.screen && !this.willLearnKeys) this.learn(USUAL_KEYS);
  }

  /** @param {import("./screen.js").Page} window */
  listen(window) {
    if (this.screen?.window === window || !window.addEventListener) return;
    this.screen = new PageScreen(window);
    this.hearing = new Hearing(this, this.screen);
    this.playing = new Playing(this, this.screen);
    this.pads = new Pads(this, window);
  }

  /** Whether the page's focus and visibility are to be those of the played input. */
  overrules() { return (this.isDriven || Boolean(this.playing?.isDispatching)) && !this.isAskingThePage; }

  /** @param {() => boolean} ask */
  withoutOverruling(ask) {
    this.isAskingThePage = true;
    const answer = ask();
    this.isAskingThePage = false;
    return answer;
  }

  /** Sets the frame's input: the inspector's, or else the player's. @param {GivenInput} [given] @returns {string} The names of its events. */
  begin(given) {
    const before = this.fromDevices, heard = this.hearing?.take(before) ?? { input: inputFrom({}), actions: [], withheld: [] };
    let { input, actions, withheld: unsent } = heard;
    if (given) {
      input = inputFrom(given);
      actions = unsent = actionsBetween(before, input);
    } else if (this.isDriven) {
      // The player takes over, and the game missed what they did until now.
      input = this.hearing?.held() ?? input;
      actions = unsent = usualActions(before, input);
    } else {
      addOrder(before, input, actions);
    }
    if (!given) {
      this.pads?.read(input);
      this.learn([...input.hold].map((name) => name.replace(/^tap:/, "")).filter((name) => !MANNER.test(name) && !PAGE_STATES.includes(name)), Object.keys(input.axes));
    }
    this.isDriven = Boolean(given);
    this.fromDevices = input;
    this.input = { hold: new Set(input.hold), axes: { ...input.axes } };
    this.pads?.show(input);
    this.playing?.play(before, unsent);
    return this.screen ? [...new Set(actions.map(eventOf))].join(", ") : "";
  }

  /** Gives the game back to its player. */
  release() {
    if (this.isDriven) this.begin();
  }

  /** @param {string} name @param {boolean} isDown */
  button(name, isDown) {
    this.hasOwnInputs = true;
    this.learn([name]);
    if (this.isDriven) return this.input.hold.has(name);
    if (isDown) this.input.hold.add(name);
    else this.input.hold.delete(name);
    return isDown;
  }

  /** @param {string} name @param {number} value */
  axis(name, value) {
    this.hasOwnInputs = true;
    this.learn([], [name]);
    if (this.isDriven) return this.input.axes[name] ?? 0;
    this.input.axes[name] = value;
    return value;
  }

  toJSON() {
    const axes = Object.entries(this.input.axes).filter(([, value]) => value).sort();
    return { hold: [...this.input.hold].sort(), axes: Object.fromEntries(axes) };
  }
}
