/* exported Viewport */

/** How each style is filled: a colour of its own, if it has one, and how opaque. @type {Record<string, [string, number]>} */
const FILLS = {
  solid: ["", 0.22], body: ["", 0.22], projectile: ["", 0.5], sensor: ["", 0.04], hitbox: ["#ff6b6b", 0.3], hurtbox: ["#5fd98a", 0.22],
};
const BACK_TO_FRONT = ["solid", "sensor", "body", "hurtbox", "hitbox", "projectile"];
/** An arrow is drawn at least this many pixels long, and dotted if that is longer than it is. */
const SHORTEST_ARROW = 30;
/** More namesakes than this are told by their looks. */
const MOST_NAMESAKES = 3;

/** Draws the colliders and the arrows, with a camera that the reader pans and zooms. */
class Viewport {
  /** @param {Playhead} head @param {() => void} changed */
  constructor(head, changed) {
    this.head = head;
    this.changed = changed;
    this.canvas = /** @type {HTMLCanvasElement} */ (element("viewport"));
    this.flip = head.doc.yUp ? -1 : 1;
    this.center = [0, 0];
    this.zoom = 1;
    /** @type {Map<Figure, Path2D>} */
    this.paths = new Map();
    /** The boxes of the bodies and the captions so far, which later captions keep clear of. @type {Box[]} */
    this.taken = [];
    this.listen();
  }

  listen() {
    /** @type {Map<number, Point>} */
    const fingers = new Map();
    let travel = 0;
    this.canvas.onpointerdown = (event) => {
      this.canvas.setPointerCapture(event.pointerId);
      fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
      travel = 0;
    };
    this.canvas.onpointermove = (event) => {
      const last = fingers.get(event.pointerId);
      if (!last) return;
      /** @type {Point} */
      const now = [event.offsetX, event.offsetY];
      const other = [...fingers.values()].find((finger) => finger !== last);
      fingers.set(event.pointerId, now);
      travel += Math.hypot(now[0] - last[0], now[1] - last[1]);
      if (other) {
        this.zoomAt(other, Math.hypot(now[0] - other[0], now[1] - other[1]) / Math.max(1, Math.hypot(last[0] - other[0], last[1] - other[1])));
      } else {
        this.center = [this.center[0] - (now[0] - last[0]) / this.zoom, this.center[1] - (this.flip * (now[1] - last[1])) / this.zoom];
      }
      this.draw();
    };
    this.canvas.onpointercancel = (event) => fingers.delete(event.pointerId);
    this.canvas.onpointerup = (event) => {
      fingers.delete(event.pointerId);
      if (travel < 5) this.pick([event.offsetX, event.offsetY]);
    };
    this.canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoomAt([event.offsetX, event.offsetY], event.deltaY < 0 ? 1.2 : 1 / 1.2);
      this.draw();
    };
  }

  /** @returns {Point} */
  middle() {
    return [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
  }

  /** @param {number[]} p @returns {Point} */
  toScreen(p) {
    const [x, y] = this.middle();
    return [x + (p[0] - this.center[0]) * this.zoom, y + this.flip * (p[1] - this.center[1]) * this.zoom];
  }

  /** @param {Point} pixel @returns {Point} */
  toWorld(pixel) {
    const [x, y] = this.middle();
    return [this.center[0] + (pixel[0] - x) / this.zoom, this.center[1] + (this.flip * (pixel[1] - y)) / this.zoom];
  }

  /** @param {Point} pixel @param {number} factor */
  zoomAt(pixel, factor) {
    const before = this.toWorld(pixel);
    this.zoom = Math.min(1e6, Math.max(1e-6, this.zoom * factor));
    const after = this.toWorld(pixel);
    this.center = [this.center[0] + before[0] - after[0], this.center[1] + before[1] - after[1]];
  }

  /** @param {Box} box */
  fit([left, top, right, bottom]) {
    this.center = [(left + right) / 2, (top + bottom) / 2];
    this.zoom = 0.9 * Math.min(this.canvas.clientWidth / (right - left || 100), this.canvas.clientHeight / (bottom - top || 100));
  }

  /** Pans to the selection if it is out of sight. */
  reveal() {
    const body = this.head.bodies.get(this.head.selected);
    if (!body?.style || body.style === "solid") return;
    const [x, y] = this.toScreen(body.at);
    if (x < 0 || y < 0 || x > this.canvas.clientWidth || y > this.canvas.clientHeight) this.center = body.at;
  }

  /** @param {PageBody} body */
  figuresOf(body) {
    return this.head.doc.colliders?.[body.collider] ?? [];
  }

  /** Returns a body's bounds on the screen. @param {PageBody} body @returns {Box} */
  boxOf(body) {
    /** @type {Box} */
    const box = [Infinity, Infinity, -Infinity, -Infinity];
    for (const { points, radius = 0 } of this.figuresOf(body)) {
      for (const p of points) {
        const [x, y] = this.toScreen([body.at[0] + p[0], body.at[1] + p[1]]);
        const reach = radius * this.zoom;
        box.splice(0, 4, Math.min(box[0], x - reach), Math.min(box[1], y - reach), Math.max(box[2], x + reach), Math.max(box[3], y + reach));
      }
    }
    return box;
  }

  /** @param {Figure} figure */
  pathOf(figure) {
    let path = this.paths.get(figure);
    if (path) return path;
    path = new Path2D();
    const { points, radius } = figure;
    /** @param {Point} from @param {Point} to */
    const outward = (from, to) => Math.atan2(from[0] - to[0], to[1] - from[1]);
    for (const [dx, dy] of figure.offsets) {
      const piece = new Path2D();
      points.forEach((p, i) => {
        if (!radius) piece.lineTo(p[0] + dx, p[1] + dy);
        else if (points.length === 1) piece.arc(p[0] + dx, p[1] + dy, radius, 0, 2 * Math.PI);
        else piece.arc(p[0] + dx, p[1] + dy, radius, outward(points[(i || points.length) - 1], p), outward(p, points[(i + 1) % points.length]));
      });
      piece.closePath();
      path.addPath(piece);
    }
    this.paths.set(figure, path);
    return path;
  }

  /** @param {Point} pixel */
  pick(pixel) {
    const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
    const [x, y] = this.toWorld(pixel);
    const under = [...this.head.bodies].filter(([, body]) => this.figuresOf(body).some((f) => pen.isPointInPath(this.pathOf(f), x - body.at[0], y - body.at[1])));
    const [id] = under.find(([, body]) => body.style === "body") ?? under[under.length - 1] ?? [""];
    this.head.selected = id;
    this.changed();
  }

  draw() {
    const pen = fitCanvas(this.canvas);
    pen.fillStyle = "#12161d";
    pen.fillRect(0, 0, this.canvas.clientWidth, this.canvas.clientHeight);
    const { bodies, finding, step, selected } = this.head;
    const movers = [...bodies.values()].filter((body) => body.collider >= 0 && !["solid", "sensor"].includes(body.style));
    this.taken = movers.map((body) => this.boxOf(body));
    for (const style of BACK_TO_FRONT) {
      for (const [id, body] of bodies) {
        if (body.style === style) this.drawBody(pen, body, id === selected ? "#ffffff" : body.color);
      }
    }
    const evidence = finding && this.head.doc.steps[finding.step].frame === step.frame ? finding : undefined;
    for (const outline of evidence?.outlines ?? []) this.drawBody(pen, { ...outline, style: "sensor", color: "#ff7a45" }, "#ff7a45");
    const marks = [...(evidence?.marks ?? []), ...(step.marks ?? [])];
    for (const mark of marks) this.drawMark(pen, mark, marks.length <= 12);
    this.drawLabels(pen);
  }

  /** @param {CanvasRenderingContext2D} pen @param {PageBody} body @param {string} line */
  drawBody(pen, body, line) {
    const [fill, opacity] = FILLS[body.style];
    pen.save();
    pen.translate(...this.toScreen(body.at));
    pen.scale(this.zoom, this.flip * this.zoom);
    pen.lineWidth = (body.style === "solid" ? 1 : 1.5) / this.zoom;
    for (const figure of this.figuresOf(body)) {
      pen.fillStyle = fill || body.color;
      pen.globalAlpha = figure.disabled ? 0 : opacity;
      pen.fill(this.pathOf(figure));
      pen.globalAlpha = figure.disabled ? 0.3 : 1;
      pen.setLineDash(figure.sensor || figure.disabled || body.style === "sensor" ? [4 / this.zoom, 3 / this.zoom] : []);
      pen.strokeStyle = line;
      pen.stroke(this.pathOf(figure));
    }
    if (body.art) {
      const [left, top, right, bottom] = body.art;
      pen.globalAlpha = 0.35;
      pen.strokeStyle = "#ffffff";
      pen.setLineDash([2 / this.zoom, 3 / this.zoom]);
      pen.strokeRect(left - body.at[0], top - body.at[1], right - left, bottom - top);
    }
    pen.restore();
  }

  /** @param {CanvasRenderingContext2D} pen @param {Mark} mark @param {boolean} captioned */
  drawMark(pen, { from, by, color, label }, captioned) {
    const [x, y] = this.toScreen(from);
    const trueLength = Math.hypot(...by) * this.zoom;
    const length = trueLength && Math.max(trueLength, SHORTEST_ARROW);
    const angle = Math.atan2(this.flip * by[1], by[0]);
    pen.save();
    pen.translate(x, y);
    pen.rotate(angle);
    pen.strokeStyle = pen.fillStyle = color;
    pen.lineWidth = 2.5;
    pen.setLineDash(trueLength < length ? [3, 2] : []);
    pen.stroke(new Path2D(length ? `M0 0H${length - 8}` : "M-8 -8L8 8M-8 8L8 -8"));
    if (length) pen.fill(new Path2D(`M${length} 0l-10 -5v10z`));
    pen.restore();
    if (captioned && label) this.caption(pen, label, color, [x + length * Math.cos(angle), y + length * Math.sin(angle) + 22], 22);
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawLabels(pen) {
    const movers = [...this.head.bodies].filter(([, body]) => ["body", "projectile", "sensor"].includes(body.style) && !body.owner);
    /** @type {Map<string, number>} */
    const namesakes = new Map();
    for (const [, body] of movers) namesakes.set(body.label, (namesakes.get(body.label) ?? 0) + 1);
    for (const [id, body] of movers) {
      if (body.collider < 0 || (id !== this.head.selected && (namesakes.get(body.label) ?? 0) > MOST_NAMESAKES)) continue;
      const [left, top, right] = this.boxOf(body);
      this.caption(pen, body.label, body.color, [(left + right) / 2, top - 13], -20);
    }
  }

  /**
   * Writes some words about a point, or shifted up or down from it if that place is taken.
   * @param {CanvasRenderingContext2D} pen @param {string} words @param {string} color @param {Point} at @param {number} shift
   */
  caption(pen, words, color, [x, y], shift) {
    const half = pen.measureText(words).width / 2 + 4;
    if (x < 0 || x > this.canvas.clientWidth) return;
    x = Math.max(half, Math.min(x, this.canvas.clientWidth - half));
    const free = [0, 1, 2, 3, 4, 5, 6].map((rows) => y + rows * shift).find((row) => this.taken.every((b) => b[0] > x + half || b[2] < x - half || b[1] > row + 9 || b[3] < row - 9));
    if (free === undefined) return;
    this.taken.push([x - half, free - 9, x + half, free + 9]);
    pen.fillStyle = "#0a0d12dc";
    pen.fillRect(x - half, free - 9, 2 * half, 18);
    pen.fillStyle = color;
    pen.fillText(words, x - half + 4, free);
  }
}
