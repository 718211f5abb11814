// Which rows of a tile map to compare in one survey.

// A smaller map is compared whole. Of a larger one, the rows near moving bodies are, and so many cells of the rest in turn.
const MOST_CELLS_WHOLE = 5000, CELLS_IN_TURN = 500;
// A body's position may be its top, its middle or its feet.
const ROWS_NEAR = 3;

export class RowPicker {
  next = 0;
  height = -1;

  /**
   * @param {{width: number, height: number, top: number, rowHeight: number}} map Its size in cells, and its place in the world.
   * @param {{y: number}[]} bodies
   * @returns {Uint8Array} 1 for each row to compare.
   */
  pick({ width, height, top, rowHeight }, bodies) {
    const picked = new Uint8Array(height), isNew = height !== this.height;
    this.height = height;
    if (isNew || width * height <= MOST_CELLS_WHOLE) return picked.fill(1);
    for (const { y } of bodies) {
      const row = Math.floor((y - top) / rowHeight), last = Math.min(row + ROWS_NEAR, height - 1);
      for (let near = Math.max(row - ROWS_NEAR, 0); near <= last; near++) picked[near] = 1;
    }
    for (let cells = 0; cells < CELLS_IN_TURN; cells += width) {
      this.next = (this.next + 1) % height;
      picked[this.next] = 1;
    }
    return picked;
  }
}
