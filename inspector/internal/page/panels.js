/* exported listFindings, listEntities, listFields */

/** Beyond this, scenery is picked in the viewport. */
const MOST_ROWS = 300;

/**
 * Makes an element. Strings become text, and never markup.
 * @param {string} tag @param {string} classes @param {(string | Node)[]} children
 */
function make(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children);
  return made;
}

/** @param {boolean} isCurrent @param {() => void} chosen @param {Node[]} cells */
function row(isCurrent, chosen, ...cells) {
  const button = make("button", "row", ...cells);
  button.setAttribute("aria-current", String(isCurrent));
  button.onclick = chosen;
  return button;
}

/** Replaces a list's rows, and keeps the keyboard's place among them. @param {string} id @param {HTMLElement[]} rows */
function refill(id, rows) {
  const list = element(id);
  const hadFocus = list.contains(document.activeElement);
  if (list.innerHTML === make("div", "", ...rows).innerHTML) return;
  list.replaceChildren(...rows);
  if (hadFocus) rows.find((r) => r.getAttribute("aria-current") === "true")?.focus();
}

/** @param {Playhead} head @param {() => void} changed */
function listFindings(head, changed) {
  /** @type {HTMLElement[]} */
  const rows = [];
  for (const f of head.doc.findings ?? []) {
    const name = (f.hint ? "hint: " : "") + f.check + (f.count > 1 ? ` ×${f.count}` : "");
    const show = () => {
      head.show(f);
      changed();
    };
    rows.push(row(f === head.finding, show, make("span", f.hint ? "dim" : "bad", name), make("span", "dim", `frame ${head.doc.steps[f.step].frame}`), make("span", "", f.message)));
    if (f === head.finding && f.source) rows.push(make("p", "detail", "Source: ", make("code", "", f.source)));
    if (f === head.finding && f.fix) rows.push(make("p", "detail dim", `The usual fix: ${f.fix}`));
  }
  if (rows.length === 0) rows.push(make("p", "dim", "No findings in these frames."));
  for (const { frame, text } of head.doc.bookmarks ?? []) {
    const go = () => {
      head.seekFrame(frame);
      changed();
    };
    rows.push(row(false, go, make("span", "changed", "bookmark"), make("span", "dim", `frame ${frame}`), make("span", "", text)));
  }
  refill("finding-list", rows);
}

/** Lists what moves, each owner before its parts, and then the scenery. @param {Playhead} head @param {() => void} changed */
function listEntities(head, changed) {
  const all = [...head.bodies];
  const wholes = all.filter(([, body]) => !head.bodies.has(body.owner ?? "-"));
  /** @param {PageBody} body */
  const rank = (body) => (body.style === "body" ? 0 : 1) + (body.style === "solid" ? 1 : 0);
  wholes.sort(([, a], [, b]) => rank(a) - rank(b));
  const listed = wholes.slice(0, MOST_ROWS).flatMap((whole) => [whole, ...all.filter(([, part]) => part.owner === whole[0])]);
  const rows = listed.map(([id, body]) => {
    const select = () => {
      head.selected = id;
      changed();
    };
    const button = row(id === head.selected, select, make("span", "", body.label), make("span", "dim", id && `#${id}`));
    button.classList.toggle("part", Boolean(body.owner));
    return button;
  });
  if (wholes.length > MOST_ROWS) rows.push(make("p", "dim", `… and ${wholes.length - MOST_ROWS} more`));
  refill("entity-list", rows);
}

/** Lists the selection's fields, the game's own variables first, and marks those that this step changed. @param {Playhead} head */
function listFields(head) {
  const { selected, step } = head;
  const body = head.bodies.get(selected);
  element("selected").textContent = body ? body.label + (selected && ` (#${selected})`) : `#${selected} does not exist now`;
  const changes = new Map(Object.entries(step.fields ?? {})).get(selected) ?? {};
  const fields = [...(head.fields.get(selected) ?? [])];
  fields.sort(([a], [b]) => Number(b.startsWith("Vars.")) - Number(a.startsWith("Vars.")) || a.localeCompare(b));
  /** @type {HTMLElement[]} */
  const rows = [];
  let heading = "";
  for (const [path, words] of fields) {
    const [component, ...name] = path.split(".");
    if (component !== heading) rows.push(make("h3", "", component));
    heading = component;
    const tone = head.index > 0 && Object.hasOwn(changes, path) ? "changed" : "";
    if (name.length > 0 || words !== "{}") rows.push(make("div", "field", make("span", "dim", name.join(".")), make("span", tone, words)));
  }
  refill("fields", rows);
}
