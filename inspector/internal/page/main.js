/** Joins the panels to the keys, the buttons and the address. @param {PageDocument} doc */
function run(doc) {
  const head = new Playhead(doc);
  const viewport = new Viewport(head, refresh);
  const scrubber = /** @type {HTMLInputElement} */ (element("scrubber"));
  /** While playing, the time and the frame at which that began. @type {{ time: number, frame: number } | undefined} */
  let playing;

  function refresh() {
    const { step } = head;
    const endsFrame = doc.steps[head.index + 1]?.frame !== step.frame;
    element("moment").textContent = `frame ${step.frame}, ${endsFrame ? "at its end, " : ""}after ${step.system}`;
    element("play").textContent = playing ? "Pause" : "Play";
    scrubber.value = String(step.frame);
    drawMeter(head);
    viewport.reveal();
    viewport.draw();
    listFindings(head, refresh);
    listEntities(head, refresh);
    listFields(head);
    if (!playing) writeAddress();
  }

  function writeAddress() {
    const address = new URLSearchParams({ frame: String(head.step.frame), system: head.step.system, entity: head.selected });
    try {
      history.replaceState(null, "", `#${address}`);
    } catch {
      // A browser refuses in a sandboxed frame, and when it is asked too often.
    }
  }

  /** Takes a frame, a system in it, and an entity's id or label. */
  function readAddress() {
    const address = new URLSearchParams(location.hash.slice(1));
    const frame = Number.parseInt(address.get("frame") ?? "");
    const entity = address.get("entity");
    if (!Number.isNaN(frame)) {
      head.seekFrame(frame);
      const named = doc.steps.findIndex((step) => step.frame === frame && step.system === address.get("system"));
      if (named >= 0) head.seek(named);
    }
    if (entity !== null) {
      const labelled = [...head.bodies].find(([, body]) => body.label.toLowerCase() === entity.toLowerCase());
      head.selected = head.bodies.has(entity) || !labelled ? entity : labelled[0];
    }
  }

  /** @param {number} time */
  function tick(time) {
    if (!playing) return;
    const frame = playing.frame + Math.max(0, Math.floor(((time - playing.time) / 1000) * doc.rate));
    head.seekFrame(frame);
    if (frame >= head.lastFrame) playing = undefined;
    refresh();
    requestAnimationFrame(tick);
  }

  function togglePlay() {
    const frame = head.step.frame < head.lastFrame ? head.step.frame : head.firstFrame;
    playing = playing ? undefined : { time: performance.now(), frame };
    refresh();
    requestAnimationFrame(tick);
  }

  /** Returns an action that stops playing first. @param {() => void} move */
  const paused = (move) => () => {
    playing = undefined;
    move();
    refresh();
  };

  /** Returns an action that changes only the camera. @param {() => void} aim */
  const aimed = (aim) => () => {
    aim();
    viewport.draw();
  };

  function nextFinding() {
    const all = doc.findings ?? [];
    if (all.length > 0) head.show(all[(all.findIndex((f) => f === head.finding) + 1) % all.length]);
  }

  /** Each with its key, and the id of its button if it has one. @type {[string, string, () => void][]} */
  const actions = [
    [" ", "play", togglePlay],
    ["ArrowLeft", "back", paused(() => head.seekFrame(head.step.frame - 1))],
    ["ArrowRight", "on", paused(() => head.nextFrame())],
    ["ArrowUp", "up", paused(() => head.seek(head.index - 1))],
    ["ArrowDown", "down", paused(() => head.seek(head.index + 1))],
    ["Home", "", paused(() => head.seek(0))],
    ["End", "", paused(() => head.seek(Infinity))],
    ["n", "", paused(nextFinding)],
    ["f", "fit", aimed(() => viewport.fit(doc.level))],
    ["+", "", aimed(() => viewport.zoomAt(viewport.middle(), 1.4))],
    ["-", "", aimed(() => viewport.zoomAt(viewport.middle(), 1 / 1.4))],
  ];
  for (const [, id, action] of actions) {
    if (id) element(id).onclick = action;
  }
  onkeydown = (event) => {
    const action = actions.find(([key]) => key === event.key);
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action[2]();
  };
  scrubber.min = String(head.firstFrame);
  scrubber.max = String(head.lastFrame);
  scrubber.oninput = paused(() => head.seekFrame(Number(scrubber.value)));
  element("meter").onpointerdown = element("meter").onpointermove = (event) => {
    if (event.buttons) paused(() => head.seekFrame(frameAt(head, event.offsetX)))();
  };
  onhashchange = paused(readAddress);
  onresize = refresh;

  element("note").textContent = doc.note;
  head.seek(doc.start);
  head.finding = doc.findings?.find((f) => f.step === doc.start);
  readAddress();
  drawMeter(head); // its height decides the viewport's
  viewport.fit(doc.closeUp ?? doc.level);
  refresh();
}

readDocument().then(run, (error) => {
  element("moment").textContent = `This page is damaged, or the browser is too old for it: ${error}`;
});
