/* exported element, readDocument, Playhead, fitCanvas */

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @returns {Promise<PageDocument>} */
function readDocument() {
  const packed = Uint8Array.from(atob(element("data").textContent ?? ""), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/**
 * Gives a canvas a pixel for each of the screen's, and a context that counts in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
function fitCanvas(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "13px system-ui, sans-serif";
  pen.textBaseline = "middle";
  return pen;
}

/** The entities at one step, and what the reader has chosen. */
class Playhead {
  /** @param {PageDocument} doc */
  constructor(doc) {
    this.doc = doc;
    this.index = -1;
    /** @type {Map<string, PageBody>} */
    this.bodies = new Map();
    /** @type {Map<string, Map<string, string>>} */
    this.fields = new Map();
    this.selected = doc.selected;
    /** @type {Finding | undefined} */
    this.finding = undefined;
    this.firstFrame = doc.steps[0].frame;
    this.lastFrame = doc.steps[doc.steps.length - 1].frame;
  }

  get step() {
    return this.doc.steps[this.index];
  }

  /** @param {number} index */
  seek(index) {
    index = Math.max(0, Math.min(index, this.doc.steps.length - 1));
    if (index < this.index) {
      this.index = -1;
      this.bodies.clear();
      this.fields.clear();
    }
    while (this.index < index) {
      this.index++;
      this.apply(this.step);
    }
  }

  /** @param {Step} step */
  apply(step) {
    for (const [id, body] of Object.entries(step.bodies ?? {})) {
      if (body) {
        this.bodies.set(id, body);
      } else {
        this.bodies.delete(id);
        this.fields.delete(id);
      }
    }
    for (const [id, changes] of Object.entries(step.fields ?? {})) {
      const fields = this.fields.get(id) ?? new Map();
      this.fields.set(id, fields);
      for (const [path, words] of Object.entries(changes)) {
        if (words === null) fields.delete(path);
        else fields.set(path, words);
      }
    }
  }

  /** Goes to the end of a frame, or of the last before it. @param {number} frame */
  seekFrame(frame) {
    const after = this.doc.steps.findIndex((step) => step.frame > frame);
    this.seek(after < 0 ? Infinity : after - 1);
  }

  /** Goes to the end of the next frame that has steps. */
  nextFrame() {
    this.seekFrame((this.doc.steps[this.index + 1] ?? this.step).frame);
  }

  /** @param {Finding} finding */
  show(finding) {
    this.seek(finding.step);
    this.finding = finding;
    this.selected = finding.entity;
  }
}
