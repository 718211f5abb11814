// The game's own picture, which the inspector shows behind the colliders.

// A picture takes milliseconds to encode, so a game that is being played sends one in every few frames.
const FRAMES_A_PICTURE = 6;
const PNG_PREFIX = "data:image/png;base64,";

export class Pictures {
  isWanted = false;
  /** Whether the user asked for them, and not only the game's code. Then a headless run draws them too. */
  isDemanded = false;
  last = "";

  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
  }

  isDue() {
    const { isHeadless, isHeld, world } = this.session;
    // Someone who steps frame by frame wants to see each one.
    return (this.isDemanded || (this.isWanted && !isHeadless)) && (isHeld || world.frame % FRAMES_A_PICTURE === 1);
  }

  /** A WebGL canvas can be read only just after it is drawn. */
  take() {
    if (!this.isDue()) return;
    const { world, controls } = this.session;
    const view = [...world.sources].map((source) => source.view?.()).find(Boolean), canvas = view?.canvas ?? controls.screen?.canvas();
    const address = canvas?.toDataURL("image/png");
    if (!canvas || !address?.startsWith(PNG_PREFIX)) return;
    const min = view?.min ?? [0, 0], max = view?.max ?? [canvas.width, canvas.height], all = `${min} ${max} ${address}`;
    if (all !== this.last || world.frame % FRAMES_A_PICTURE === 1) world.event({ type: "Picture", png: address.slice(PNG_PREFIX.length), min, max });
    this.last = all;
  }
}
