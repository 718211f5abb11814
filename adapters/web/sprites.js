// Phaser's game objects and scenes: which of their fields are the game's, and where they are drawn.

import { Entity, fold } from "./entity.js";
import { opaqueBounds, transformed } from "./pixels.js";
import { classOf, dataOf, isObject } from "./vars.js";

/** @typedef {import("./entity.js").Bounds} Bounds */
/** @typedef {Phaser.GameObjects.Sprite} Sprite Or any other game object, which may lack its fields. */

const wordsOf = (/** @type {string} */ text) => new Set(text.trim().split(/\s+/));

// What Phaser's constructors set. The rest of its fields have defaults in its prototypes, and are known by those.
const SPRITE_FIELDS = wordsOf(`scene displayList type state parentContainer name active tabIndex data renderFlags cameraFilter input body
  ignoreDestroy isDestroyed anims vertexRoundMode world renderer hasPostPipeline pipelineData postPipelines postPipelineData renderNodeData
  customRenderNodes defaultRenderNodes _events _eventsCount _crop _renderSteps _sysEvents _sortKey _tempVec2 _text _textureKey`);
/** @type {[string, Set<string>][]} A field that marks a kind of object, and the others that it has. */
const FIELDS_OF_KINDS = [
  ["pathData", wordsOf(`geom pathData pathIndexes fillColor fillAlpha strokeColor strokeAlpha lineWidth isFilled isStroked closePath isRounded
    radius width height _tempLine _anticlockwise _startAngle _endAngle _iterations _smoothness _points _innerRadius _outerRadius
    fillGradient strokeGradient hardEdges miterLimit lineJoin strokeOutside strokeOutsideIncomplete`)],
  ["tempTransformMatrix", wordsOf("list exclusive maxSize position localTransform tempTransformMatrix scrollFactorX scrollFactorY")],
  ["_tilePosition", wordsOf(`_tilePosition _tileScale _tileRotation _displayTextureKey dirty canvas context displayTexture displayFrame potWidth
    potHeight fillCanvas fillContext fillPattern currentFrame tileRotation`)],
  ["splitRegExp", wordsOf("canvas context style autoRound splitRegExp padding lineSpacing letterSpacing dirty")],
  ["renderFlags", wordsOf("width height blendMode")],
];
const SCENE_FIELDS = wordsOf(`sys game renderer anims cache plugins registry scale sound textures events cameras add make scene children lights
  data input load time tweens physics matter`);
// A wrapper with more members than this in one list is not searched for sprites.
const MOST_WRAPPERS = 500;

/** @type {WeakMap<object, object>} */
const enginePrototypes = new WeakMap();

/** The prototype of the class of Phaser's that a sprite's class extends. @param {object} sprite @returns {object} */
function enginePrototypeOf(sprite) {
  const own = Object.getPrototypeOf(sprite);
  let type = enginePrototypes.get(own) ?? own;
  const isEngines = () => ["renderCanvas", "setVelocity", "setDataEnabled"].some((key) => Object.hasOwn(type, key) && Object.keys(type).includes(key));
  while (Object.getPrototypeOf(type) && !isEngines()) type = Object.getPrototypeOf(type);
  enginePrototypes.set(own, type);
  return type;
}

/** @param {object} sprite @returns {string | undefined} Nothing unless the class is the game's own. */
export const gameClassOf = (sprite) => (enginePrototypeOf(sprite) === Object.getPrototypeOf(sprite) ? undefined : classOf(sprite));

/** The variables and art of a body's sprite. */
export class SpriteReader {
  /** What the engine knows of it that a game would otherwise keep in variables. @type {Record<string, unknown>} */
  shown = {};
  /** What its art was last worked out from. */
  print = NaN;
  /** @type {unknown} */
  frame = undefined;

  /** @param {Entity} entity @param {Sprite} sprite */
  constructor(entity, sprite) {
    const prototype = enginePrototypeOf(sprite), kinds = FIELDS_OF_KINDS.filter(([mark]) => Object.hasOwn(sprite, mark));
    this.entity = entity;
    this.sprite = sprite;
    this.isContainer = Object.hasOwn(sprite, "tempTransformMatrix");
    entity.watch(sprite, { isEngines: (key) => SPRITE_FIELDS.has(key) || key in prototype || kinds.some(([, fields]) => fields.has(key)) });
  }

  /** @returns {import("./entity.js").Identity} */
  identity() {
    const { name, type } = this.sprite;
    return { class: gameClassOf(this.sprite), type: type || undefined, ...(name ? { name } : {}) };
  }

  /** @param {number} x @param {number} y Its origin, from the entity's position, or NaN. @param {number} turn How far it is turned from its body. */
  inspect(x, y, turn) {
    const { sprite, entity, shown } = this, { anims, data, state } = sprite;
    if (data?.list) entity.watch(data.list);
    if (anims?.currentAnim) {
      if (!Object.hasOwn(sprite, "animation")) shown.animation = anims.currentAnim.key;
      shown.animationFrame = anims.currentFrame?.index;
    }
    if (state || "state" in shown) shown.state = state;
    if (sprite.flipX || "flipX" in shown) shown.flipX = sprite.flipX;
    if (anims?.currentAnim || state || sprite.flipX) entity.watch(shown, { isCopy: true });
    this.showArt(x, y, turn);
  }

  /** @param {number} x @param {number} y @param {number} turn */
  showArt(x, y, turn) {
    const { sprite } = this, { frame } = sprite, isDrawn = isVisible(sprite), { scaleX, scaleY } = worldScaleOf(sprite);
    // Most frames change none of this. A sprite's size goes with its frame.
    const place = fold(fold(fold(fold(fold(fold(x, y), turn), scaleX), scaleY), sprite.displayOriginX), sprite.displayOriginY);
    const print = fold(fold(fold(place, isDrawn), frame ? sprite.flipX : sprite.width), frame ? sprite.flipY : sprite.height);
    if (print === this.print && frame === this.frame && !this.isContainer) return;
    this.print = print;
    this.frame = frame;
    const own = Number.isNaN(x) ? undefined : artOf(sprite);
    if (!own || !isDrawn) return this.entity.show(own && false);
    const cos = Math.cos(turn), sin = Math.sin(turn);
    this.entity.show(transformed(own, { a: cos * scaleX, b: sin * scaleX, c: -sin * scaleY, d: cos * scaleY, e: x, f: y }));
  }
}

/** @param {Sprite} sprite @returns {{scaleX: number, scaleY: number}} */
export function worldScaleOf(sprite) {
  if (!sprite.parentContainer) return sprite;
  const outer = worldScaleOf(/** @type {Sprite} */ (/** @type {unknown} */ (sprite.parentContainer)));
  return { scaleX: sprite.scaleX * outer.scaleX, scaleY: sprite.scaleY * outer.scaleY };
}

/** @param {Sprite} sprite @returns {boolean} */
function isVisible(sprite) {
  if (!sprite.visible || sprite.alpha === 0) return false;
  const outer = /** @type {Sprite | null} */ (/** @type {unknown} */ (sprite.parentContainer));
  return outer ? isVisible(outer) : Boolean(sprite.displayList);
}

/** @type {WeakMap<object, Bounds | false | undefined>} */
const frameBounds = new WeakMap();

/** Within the whole frame, of which an atlas may have trimmed the edges. @param {Phaser.Textures.Frame} frame */
function opaqueIn(frame) {
  if (frameBounds.has(frame)) return frameBounds.get(frame);
  const { cutX, cutY, cutWidth, cutHeight, x, y } = frame, image = /** @type {CanvasImageSource} */ (frame.source?.image);
  const part = frame.rotated ? [0, 0, cutWidth, cutHeight] : image && opaqueBounds(image, cutX, cutY, cutWidth, cutHeight);
  // What is drawn into a texture on the graphics card is not in its image.
  const bounds = frame.source?.isRenderTexture ? undefined : part && [part[0] + x, part[1] + y, part[2] + x, part[3] + y];
  frameBounds.set(frame, bounds);
  return bounds;
}

/** @param {Sprite} sprite @returns {Bounds | false | undefined} From its origin, before it is scaled or turned. */
function artOf(sprite) {
  const { frame, displayOriginX, displayOriginY, width, height } = sprite;
  if (sprite.scrollFactorX !== 1 || sprite.scrollFactorY !== 1) return undefined;
  if ("tempTransformMatrix" in sprite) return artOfChildren(Reflect.get(sprite, "list"));
  const isWhole = "pathData" in sprite ? Reflect.get(sprite, "isFilled") && Reflect.get(sprite, "fillAlpha") > 0 : "_tilePosition" in sprite || "splitRegExp" in sprite;
  if (isWhole) return [-displayOriginX, -displayOriginY, width - displayOriginX, height - displayOriginY];
  if (!frame?.source || frame.texture.key === "__DEFAULT" || frame.texture.key === "__MISSING") return undefined;
  const part = opaqueIn(frame);
  if (!part) return part;
  // A flip mirrors the picture within its frame, or about its pivot if the atlas gives one.
  const acrossX = frame.customPivot ? 2 * displayOriginX : frame.realWidth, acrossY = frame.customPivot ? 2 * displayOriginY : frame.realHeight;
  return transformed(part, {
    a: sprite.flipX ? -1 : 1, b: 0, c: 0, d: sprite.flipY ? -1 : 1,
    e: (sprite.flipX ? acrossX : 0) - displayOriginX, f: (sprite.flipY ? acrossY : 0) - displayOriginY,
  });
}

/** @param {Sprite[]} children @returns {Bounds | undefined} */
function artOfChildren(children) {
  // A child with a body has its own art, and a name or a health bar is not part of the figure.
  const parts = children.filter((child) => child.visible && !child.body && child.frame && !("splitRegExp" in child)).flatMap((child) => {
    const own = artOf(child), cos = Math.cos(child.rotation), sin = Math.sin(child.rotation), { scaleX, scaleY } = child;
    return own ? [transformed(own, { a: cos * scaleX, b: sin * scaleX, c: -sin * scaleY, d: cos * scaleY, e: child.x, f: child.y })] : [];
  });
  if (parts.length === 0) return undefined;
  return [0, 1, 2, 3].map((edge) => (edge < 2 ? Math.min : Math.max)(...parts.map((part) => part[edge])));
}

/** A scene, or the game's registry: variables with no position. */
export class SceneEntity extends Entity {
  /** @param {Phaser.Scene} scene */
  constructor(scene) {
    super();
    this.scene = scene;
  }

  /** @override */
  label() { return `${this.scene.sys.settings.key} scene`; }

  /** @override */
  identity() { return { type: "Scene", name: this.scene.sys.settings.key, root: true }; }

  /** @override */
  inspect() {
    const { scene } = this;
    // Plugins put themselves on the scene.
    this.watch(scene, { isEngines: (key) => SCENE_FIELDS.has(key) || Object.hasOwn(scene.sys, key) && Reflect.get(scene.sys, key) === dataOf(scene, key) });
    const data = Reflect.get(scene.sys, "data");
    if (data?.list) this.watch(data.list);
  }
}

export class RegistryEntity extends Entity {
  /** @param {Phaser.Data.DataManager} registry */
  constructor(registry) {
    super();
    this.watch(registry.list);
  }

  /** @override */
  label() { return "registry"; }

  /** @override */
  identity() { return { type: "DataManager", root: true }; }
}

/**
 * Finds the game's own objects that wrap a sprite, as in scene.player.sprite.
 * @param {Phaser.Scene} scene
 * @param {(body: object, wrapper: object) => void} found
 */
export function findWrappers(scene, found) {
  for (const name of Object.keys(scene)) {
    const value = SCENE_FIELDS.has(name) ? undefined : dataOf(scene, name);
    for (const wrapper of Array.isArray(value) ? value.slice(0, MOST_WRAPPERS) : [value]) {
      const sprite = isObject(wrapper) && !("renderFlags" in wrapper) ? (dataOf(wrapper, "sprite") ?? dataOf(wrapper, "gameObject") ?? dataOf(wrapper, "image")) : undefined;
      const body = isObject(sprite) && dataOf(sprite, "body");
      if (isObject(body) && body !== wrapper) found(body, wrapper);
    }
  }
}
