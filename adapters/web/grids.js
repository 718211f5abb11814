// The game's own tile grids.

import { Entity, fold } from "./entity.js";
import { RowPicker } from "./rows.js";

/** @typedef {{rows: HitstopRows | (() => HitstopRows), tileSize: number | number[], options: HitstopTileOptions}} Grid */

export class GridEntity extends Entity {
  /** Each row as last compared. @type {unknown[][]} */
  copies = [];
  picker = new RowPicker();
  changeCount = 0;
  /** The values of the cells that have been seen drawn. @type {Set<unknown>} */
  drawn = new Set();

  /** @param {Grid} grid @param {import("./world.js").World} world */
  constructor(grid, world) {
    super();
    this.world = world;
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
    const rows = this.rows(), { columns, y = 0 } = this.grid.options, width = columns ?? rows[0]?.length ?? 0;
    const height = columns ? Math.ceil(rows[0].length / columns) : rows.length;
    const picked = this.picker.pick({ width, height, top: y, rowHeight: this.cellSize()[1] }, this.world.moving);
    for (let row = 0; row < height; row++) {
      if (!picked[row]) continue;
      if (columns) this.compare(row, rows[0], row * columns, columns);
      else if (typeof rows[row] === "string") this.compare(row, rows, row, 1);
      else this.compare(row, rows[row], 0, rows[row].length);
    }
    return fold(fold(this.changeCount, height), this.drawn.size);
  }

  /** @param {number} row @param {ArrayLike<unknown>} cells @param {number} first @param {number} count */
  compare(row, cells, first, count) {
    const copy = (this.copies[row] ??= []);
    if (copy.length !== count) {
      copy.length = count;
      this.changeCount++;
    }
    for (let i = 0; i < count; i++) {
      if (copy[i] === cells[first + i]) continue;
      copy[i] = cells[first + i];
      this.changeCount++;
    }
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
    for (const grid of this.grids.values()) this.world.see(grid, () => new GridEntity(grid, this.world));
  }
}
