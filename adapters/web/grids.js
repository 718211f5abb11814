// The game's own tile grids.

import { Entity, fold } from "./entity.js";

/** @typedef {{rows: HitstopRows | (() => HitstopRows), tileSize: number | number[], options: HitstopTileOptions}} Grid */

export class GridEntity extends Entity {
  /** @type {unknown[]} */
  copy = [];
  changeCount = 0;
  /** The values of the cells that have been seen drawn. @type {Set<unknown>} */
  drawn = new Set();

  /** @param {Grid} grid */
  constructor(grid) {
    super();
    this.grid = grid;
    this.isStill = true;
  }

  /** @override */
  identity() { return { type: "grid" }; }

  /** @override */
  read() { this.place(this.grid.options.x ?? 0, this.grid.options.y ?? 0, 0); }

  /** A flat list is one row. @returns {ArrayLike<unknown>[]} */
  rows() {
    const rows = typeof this.grid.rows === "function" ? this.grid.rows() : this.grid.rows;
    if (this.grid.options.columns) return [rows];
    if (typeof rows[0] === "number") throw new Error("its tiles are a flat list, which needs the option columns");
    return /** @type {ArrayLike<unknown>[]} */ (rows);
  }

  cellSize() {
    const { tileSize } = this.grid;
    return typeof tileSize === "number" ? [tileSize, tileSize] : tileSize;
  }

  /** @param {number} column @param {number} row */
  valueAt(column, row) {
    const { columns } = this.grid.options;
    if (!columns) return this.rows()[row]?.[column];
    return column >= 0 && column < columns ? this.rows()[0][row * columns + column] : undefined;
  }

  /** @override */
  fingerprint() {
    const { copy } = this;
    let at = 0;
    for (const row of this.rows()) {
      const cells = typeof row === "string" ? [row] : row;
      for (let column = 0; column < cells.length; column++, at++) {
        if (copy[at] === cells[column]) continue;
        copy[at] = cells[column];
        this.changeCount++;
      }
    }
    return fold(fold(this.changeCount, at), this.drawn.size);
  }

  /** @override */
  describe() {
    const { tileSize, options: { solid, sensor, oneWay, layer, mask, columns } } = this.grid, box = this.cellSize();
    const boxes = Array.isArray(solid) ? Object.fromEntries(solid.map((value) => [value, [{ box }]])) : undefined;
    const kinds = boxes ? { ...boxes, ...this.grid.options.kinds } : this.grid.options.kinds;
    const rows = columns ? Array.from(this.rows()[0]) : this.rows().map((row) => (typeof row === "string" ? row : Array.from(row)));
    const drawn = this.drawn.size > 0 ? [...this.drawn].sort() : undefined;
    return { tileMap: { rows, columns, tileSize, kinds, drawn }, sensor, oneWay, layer, mask };
  }
}

export class GridSource {
  /** @type {Map<string, Grid>} */
  grids = new Map();

  /** @param {import("./world.js").World} world */
  constructor(world) {
    this.world = world;
  }

  /** @param {string} name @param {Grid} grid */
  tiles(name, grid) {
    if (this.grids.get(name)?.rows === grid.rows) return;
    this.grids.set(name, grid);
    this.world.mark(grid, { name, label: name });
  }

  look() {
    for (const grid of this.grids.values()) this.world.see(grid, () => new GridEntity(grid));
  }
}
