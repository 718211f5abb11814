// Keeps a headless Phaser game from drawing, which takes most of its time. All that play depends on still runs:
// cameras follow, objects are sorted, and each camera lists what the pointer can hit.

import { surround } from "./patch.js";

/** @param {Phaser.Cameras.Scene2D.Camera} camera @param {Phaser.GameObjects.GameObject[]} children */
function listAsDrawn(camera, children) {
  for (const child of children) {
    camera.addToRenderList?.(child);
    const inner = /** @type {Phaser.GameObjects.GameObject[] | undefined} */ ("list" in child ? child.list : undefined);
    if (Array.isArray(inner)) listAsDrawn(camera, inner.filter((each) => each.willRender?.(camera)));
  }
}

/** @param {Phaser.Game["renderer"] | null} renderer @param {() => boolean} isSeen Whether anyone will see this frame. */
export function skipDrawing(renderer, isSeen) {
  if (!renderer) return;
  let draws = true;
  surround(renderer, "preRender", (call) => {
    // A game that has asked for a snapshot reads its own pixels.
    draws = isSeen() || Boolean(Reflect.get(renderer, "snapshotCallback") ?? Reflect.get(renderer, "snapshotState")?.callback);
    return draws ? call() : undefined;
  });
  surround(renderer, "render", (call, [, children, camera]) =>
    (draws ? call() : listAsDrawn(/** @type {Phaser.Cameras.Scene2D.Camera} */ (camera), /** @type {Phaser.GameObjects.GameObject[]} */ (children))));
  surround(renderer, "postRender", (call) => (draws ? call() : undefined));
}
