/* exported drawMeter, frameAt */

const LANE_HEIGHT = 19;
/** The room for the lanes' names, and that which the scrubber's thumb takes at each end. */
const GUTTER = 88;
const MARGIN = 8;
/** In the order of meter.Kind. */
const LANE_COLORS = ["#6cb8ff", "#919baa", "#ffd166", "#dfe4eb", "#7ed999", "#ffd166", "#ff7a7a", "#e08ce6"];

/** @param {Playhead} head */
function frameWidth(head) {
  return (element("meter").clientWidth - GUTTER - MARGIN) / (head.lastFrame + 1 - head.firstFrame);
}

/** @param {Playhead} head @param {number} x */
function frameAt(head, x) {
  return head.firstFrame + Math.floor(Math.max(0, x - GUTTER) / frameWidth(head));
}

/** Draws the findings and the selection's lanes, or its owner's. @param {Playhead} head */
function drawMeter(head) {
  const { doc, selected } = head;
  const meters = new Map(Object.entries(doc.meters));
  const marked = (doc.findings ?? []).map((f) => ({ from: doc.steps[f.step].frame, to: doc.steps[f.step].frame, text: f.check }));
  const own = meters.get(selected) ?? meters.get(head.bodies.get(selected)?.owner ?? "") ?? [];
  const lanes = [{ name: "findings", kind: 6, spans: marked.sort((a, b) => a.from - b.from) }, ...own];
  const canvas = /** @type {HTMLCanvasElement} */ (element("meter"));
  canvas.style.height = `${lanes.length * LANE_HEIGHT}px`;
  const pen = fitCanvas(canvas);
  const width = frameWidth(head);
  /** @param {number} frame */
  const edge = (frame) => GUTTER + (Math.max(head.firstFrame, Math.min(frame, head.lastFrame + 1)) - head.firstFrame) * width;
  lanes.forEach((lane, row) => drawLane(pen, lane, row * LANE_HEIGHT, edge));
  pen.fillStyle = "#6cb8ff";
  pen.fillRect(edge(head.step.frame) + width / 2, 0, 1, canvas.clientHeight);
}

/** @param {CanvasRenderingContext2D} pen @param {Lane} lane @param {number} top @param {(frame: number) => number} edge */
function drawLane(pen, lane, top, edge) {
  const middle = top + LANE_HEIGHT / 2;
  pen.fillStyle = "#919baa";
  pen.fillText(lane.name, 0, middle, GUTTER - MARGIN);
  pen.fillStyle = "#12161c";
  pen.fillRect(GUTTER, top + 1, edge(Infinity) - GUTTER, LANE_HEIGHT - 2);
  lane.spans.forEach((span, i) => {
    const left = edge(span.from);
    const width = Math.max(edge(span.to + 1) - left - 1, 3);
    const color = span.missing ? "#ff7a7a" : LANE_COLORS[lane.kind];
    pen.fillStyle = width < 14 ? color : color + "60";
    pen.fillRect(left, top + 1, width, LANE_HEIGHT - 2);
    const length = span.text && span.to === span.from ? "" : `${span.to - span.from + 1}f`;
    const words = span.missing ? `no ${span.missing}` : `${span.text} ${length}`.trim();
    const needed = pen.measureText(words).width + 8;
    if (needed <= width) {
      pen.fillStyle = "#dfe4eb";
      pen.fillText(words, left + 4, middle);
    } else if (left + width + needed <= edge(lane.spans[i + 1]?.from ?? Infinity)) {
      pen.fillStyle = color;
      pen.fillText(words, left + width + 4, middle);
    }
  });
}
