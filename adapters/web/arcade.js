// The bodies, tile layers and bounds of Phaser's Arcade physics.

import { Entity, fold } from "./entity.js";
import { RowPicker } from "./rows.js";
import { SpriteReader, worldScaleOf } from "./sprites.js";

/** @typedef {Phaser.Physics.Arcade.Body} ArcadeBody */
/** @typedef {{layer: number, mask: number, isOverlapped: boolean, signals?: string[]}} Filter */
/**
 * What the entities need to know about their scene.
 * @typedef {object} Surroundings
 * @property {(object: object) => string} nameOf
 * @property {(object: object) => Filter} filterOf
 * @property {import("./world.js").World} world
 * @property {{isStepping: boolean, isBetweenFrames: boolean}} stepping Between frames, every sprite has caught up with its body.
 */

const STATIC_BODY = 1;
const UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8, ALL_SIDES = 15;
/** The outward normal of a side that blocks alone. @type {Record<number, number[]>} */
const LONE_SIDES = { [UP]: [0, -1], [DOWN]: [0, 1], [LEFT]: [-1, 0], [RIGHT]: [1, 0], [UP | LEFT | RIGHT]: [0, -1] };
// A tile that is there and blocks on no side.
const OPEN_TILE = 16;
const ROUNDING = 1e-6;

/** @param {{up: boolean, down: boolean, left: boolean, right: boolean}} sides */
const sidesOf = ({ up, down, left, right }) => (up ? UP : 0) | (down ? DOWN : 0) | (left ? LEFT : 0) | (right ? RIGHT : 0);

/** @param {Phaser.Tilemaps.Tile | null} tile */
const sidesOfTile = (tile) => !tile || tile.index < 0 ? 0
  : (tile.collideUp ? UP : 0) | (tile.collideDown ? DOWN : 0) | (tile.collideLeft ? LEFT : 0) | (tile.collideRight ? RIGHT : 0)
    || (tile.visible && tile.alpha ? OPEN_TILE : 0);

/** @param {number} print @param {Filter} filter */
const foldFilter = (print, { layer, mask, isOverlapped, signals }) => fold(fold(fold(fold(print, layer), mask), isOverlapped), signals?.length ?? 0);

export class ArcadeEntity extends Entity {
  /** @type {ArcadeBody} */
  body;
  /** Where Phaser last had the body. */
  bodyX = NaN;
  bodyY = NaN;
  /** How far setOffset has moved the body within its sprite since it was first seen. That moves the shape, and not the position. */
  shiftX = 0;
  shiftY = 0;

  /** @param {ArcadeBody} body @param {Surroundings} scene */
  constructor(body, scene) {
    super();
    this.body = body;
    this.scene = scene;
    this.isStill = body.physicsType === STATIC_BODY;
    this.offsetX = body.offset.x;
    this.offsetY = body.offset.y;
    this.reader = body.gameObject && new SpriteReader(this, /** @type {Phaser.GameObjects.Sprite} */ (body.gameObject));
  }

  /** @override */
  identity() { return this.reader?.identity() ?? { type: "Body" }; }

  /** @override */
  inspect() {
    const { body, reader } = this;
    if (!reader?.sprite.scene) return;
    const { sprite } = reader, { scaleX, scaleY } = worldScaleOf(sprite);
    // A moving body leads its sprite within a frame. A static one stays where it was last refreshed, which may be the bug.
    const x = scaleX * (sprite.displayOriginX - this.offsetX) + this.shiftX, y = scaleY * (sprite.displayOriginY - this.offsetY) + this.shiftY;
    if (!this.isStill) reader.inspect(x, y, sprite.rotation);
    else if (sprite.parentContainer) reader.inspect(NaN, NaN, 0);
    else reader.inspect(sprite.x - body.x, sprite.y - body.y, sprite.rotation);
  }

  /** @override */
  label() { return this.scene.nameOf(this.body.gameObject ?? this.body); }

  /** @override */
  read() {
    const { position, velocity, immovable, blocked, bounce } = this.body;
    const isLed = (this.scene.stepping.isBetweenFrames || !this.isPlaced) && this.followSprite();
    if (!isLed && (position.x !== this.bodyX || position.y !== this.bodyY)) this.place(position.x - this.shiftX, position.y - this.shiftY, 0);
    this.bodyX = position.x;
    this.bodyY = position.y;
    if (this.isStill) return;
    this.speed(velocity.x, velocity.y);
    // Phaser forgets what a body stands on as it steps, and finds it again. One that bounces is never said to stand.
    if (!immovable && !this.scene.stepping.isStepping && (!bounce.y || this.grounded)) this.stand(blocked.down && !bounce.y);
  }

  /** A body whose sprite the game has moved stays behind until its next step, so it is shown where it will be. */
  followSprite() {
    const { body } = this, sprite = /** @type {Phaser.GameObjects.Sprite | undefined} */ (body.gameObject);
    if (this.isStill || !sprite || sprite.parentContainer) return false;
    const x = sprite.x + sprite.scaleX * (body.offset.x - sprite.displayOriginX);
    const y = sprite.y + sprite.scaleY * (body.offset.y - sprite.displayOriginY);
    const isApart = Math.abs(x - body.x) + Math.abs(y - body.y) > ROUNDING;
    if (isApart) this.place(x - this.shiftX, y - this.shiftY, 0);
    return isApart;
  }

  /** A new offset takes effect between two steps. */
  followOffset() {
    const { offset } = this.body, sprite = this.reader?.sprite;
    if ((offset.x === this.offsetX && offset.y === this.offsetY) || !this.scene.stepping.isBetweenFrames) return;
    if (sprite && !this.isStill && !sprite.parentContainer && this.isPlaced) {
      this.shiftX += sprite.scaleX * (offset.x - this.offsetX);
      this.shiftY += sprite.scaleY * (offset.y - this.offsetY);
      this.bodyX = NaN;
    }
    this.offsetX = offset.x;
    this.offsetY = offset.y;
  }

  /** @override */
  fingerprint() {
    const { body } = this;
    this.followOffset();
    const shape = fold(fold(fold(fold(fold(fold(this.shiftX, this.shiftY), body.width), body.height), body.isCircle), body.immovable), body.enable);
    return foldFilter(fold(fold(shape, sidesOf(body.checkCollision)), body.checkCollision.none), this.scene.filterOf(body));
  }

  /** @override */
  describe() {
    const { body } = this, { width, height, halfWidth, halfHeight } = body;
    const { layer, mask, isOverlapped, signals } = this.scene.filterOf(body);
    this.parent ??= this.scene.world.entityOf(body.gameObject?.parentContainer);
    const sides = body.checkCollision.none || !body.enable ? 0 : sidesOf(body.checkCollision), solid = this.isStill || body.immovable;
    const from = (/** @type {number} */ x, /** @type {number} */ y) => [this.shiftX + x, this.shiftY + y];
    const shape = body.isCircle ? { circle: halfWidth, offset: from(halfWidth, halfHeight) } : { box: [width, height], offset: from(width / 2, height / 2) };
    // A moving body with a side switched off passes through things on that side, which no role can say.
    const disabled = !sides || (!solid && sides !== ALL_SIDES) || undefined;
    return { shapes: [{ ...shape, disabled }], solid, sensor: isOverlapped, oneWay: solid ? LONE_SIDES[sides] : undefined, layer, mask, signals };
  }

  /** @override @param {number} positionX @param {number} positionY */
  setPosition(positionX, positionY) {
    const { body } = this, sprite = /** @type {Phaser.GameObjects.Sprite | undefined} */ (body.gameObject);
    const x = positionX + this.shiftX, y = positionY + this.shiftY;
    if (sprite) sprite.setPosition(sprite.x + x - body.x, sprite.y + y - body.y);
    const tree = this.isStill ? Object(body.world.staticTree) : undefined;
    tree?.remove(body);
    body.position.set(x, y);
    body.prevFrame?.set(x, y);
    body.updateCenter();
    tree?.insert(body);
  }

  /** @override @param {number} x @param {number} y */
  setVelocity(x, y) {
    if (this.isStill) throw new Error("a static body has no velocity");
    this.body.setVelocity(x, y);
  }

  /** @override */
  destroy() {
    // The game may still use the sprite, so it is put away as a pooled one would be.
    const sprite = /** @type {Phaser.GameObjects.Sprite | undefined} */ (this.body.gameObject);
    sprite?.setActive(false).setVisible?.(false);
    this.body.enable = false;
  }
}

export class TileLayerEntity extends Entity {
  /** @type {number[][]} */
  cells = [];
  changeCount = 0;
  picker = new RowPicker();

  /** @param {Phaser.Tilemaps.TilemapLayer} layer @param {Surroundings} scene */
  constructor(layer, scene) {
    super();
    this.layer = layer;
    this.scene = scene;
    this.isStill = true;
  }

  /** @override */
  label() { return this.scene.nameOf(this.layer); }

  /** @override */
  identity() { return { type: "TilemapLayer", name: this.layer.layer.name }; }

  /** @override */
  read() { this.place(this.layer.x, this.layer.y, 0); }

  /** @override */
  fingerprint() {
    const { data, width, baseTileHeight } = this.layer.layer;
    const map = { width, height: data.length, top: this.layer.y, rowHeight: baseTileHeight * this.layer.scaleY };
    const picked = this.picker.pick(map, this.scene.world.moving);
    this.cells.length = data.length;
    for (let row = 0; row < data.length; row++) if (picked[row]) this.compareRow(data[row], row);
    return foldFilter(fold(fold(fold(this.changeCount, this.layer.scaleX), this.layer.scaleY), this.layer.visible), this.scene.filterOf(this.layer));
  }

  /** @param {Phaser.Tilemaps.Tile[]} tiles @param {number} row */
  compareRow(tiles, row) {
    this.cells[row] ??= [];
    const cells = this.cells[row];
    for (let column = 0; column < tiles.length; column++) {
      const sides = sidesOfTile(tiles[column]);
      if (sides === cells[column]) continue;
      cells[column] = sides;
      this.changeCount++;
    }
  }

  /** @override */
  describe() {
    const { layer: { baseTileWidth, baseTileHeight }, scaleX, scaleY } = this.layer;
    const tileSize = [baseTileWidth * scaleX, baseTileHeight * scaleY];
    const { layer, mask, isOverlapped } = this.scene.filterOf(this.layer);
    /** @param {number} sides */
    const letter = (sides) => (!sides ? "." : sides === OPEN_TILE ? "o" : LONE_SIDES[sides] ? sides.toString(16) : "#");
    const kinds = Object.fromEntries([ALL_SIDES, ...Object.keys(LONE_SIDES).map(Number)]
      .map((sides) => [letter(sides), [{ box: tileSize, oneWay: LONE_SIDES[sides] }]]));
    const rows = this.cells.map((row) => row.map(letter).join("")), drawn = this.layer.visible ? [...Object.keys(kinds), letter(OPEN_TILE)] : [];
    return { tileMap: { rows, tileSize, kinds, drawn }, sensor: isOverlapped, layer, mask };
  }
}

export class BoundsEntity extends Entity {
  /** @param {Phaser.Physics.Arcade.World} physics @param {Surroundings} scene */
  constructor(physics, scene) {
    super();
    this.physics = physics;
    this.scene = scene;
    this.isStill = true;
  }

  /** @override */
  label() { return "world bounds"; }

  /** @override */
  identity() { return { type: "World" }; }

  /** @override */
  read() { this.place(this.physics.bounds.x, this.physics.bounds.y, 0); }

  /** @override */
  fingerprint() {
    const { bounds, checkCollision } = this.physics;
    return foldFilter(fold(fold(bounds.width, bounds.height), sidesOf(checkCollision)), this.scene.filterOf(this.physics));
  }

  /** @override */
  describe() {
    const { bounds: { width, height }, checkCollision: { up, down, left, right } } = this.physics;
    const { layer, mask } = this.scene.filterOf(this.physics);
    // Each side blocks from within, so a body that starts outside is let in.
    const shapes = [
      up && { chain: [[0, 0], [width, 0]], oneWay: [0, 1] },
      down && { chain: [[0, height], [width, height]], oneWay: [0, -1] },
      left && { chain: [[0, 0], [0, height]], oneWay: [1, 0] },
      right && { chain: [[width, 0], [width, height]], oneWay: [-1, 0] },
    ].filter((side) => side !== false);
    return { shapes, solid: true, layer, mask };
  }
}
