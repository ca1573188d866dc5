/** @type {Map<string, Entry>} */
const entries = new Map();
const tree = buildTree();
/** The folder that is drawn, and the file or folder that the panel describes. */
let shown = tree;
let chosen = tree;

/** @returns {Entry} */
function buildTree() {
  /** @param {string} path @returns {Entry} */
  const entryAt = (path) => {
    let entry = entries.get(path);
    if (!entry) {
      const cut = path.lastIndexOf("/");
      const parent = path === "." ? null : entryAt(cut < 0 ? "." : path.slice(0, cut));
      entry = { name: parent ? path.slice(cut + 1) : data.name, path, lines: 0, parent, children: [], file: null };
      parent?.children.push(entry);
      entries.set(path, entry);
    }
    return entry;
  };
  for (const file of data.files) {
    entryAt(file.path).file = file;
    for (let /** @type {Entry | null} */ e = entryAt(file.path); e; e = e.parent) e.lines += file.lines;
  }
  for (const entry of entries.values()) entry.children.sort((a, b) => b.lines - a.lines);
  return entryAt(".");
}

/** The ramp darkens steadily, so it reads the same to colour-blind eyes and in grey. */
const ramp = [[238, 240, 226], [253, 219, 140], [244, 152, 88], [200, 72, 98], [84, 26, 112]];
const maxChanges = data.files.reduce((top, file) => Math.max(top, file.changes), 1);

/** @type {Record<string, {low: string, high: string, of: (file: SourceFile) => number | null}>} */
const scales = {
  risk: { low: "0", high: "10", of: (file) => file.risk / 10 },
  coverage: { low: "100%", high: "0%", of: (file) => (file.coverage === null ? null : 1 - file.coverage / 100) },
  changes: { low: "0", high: `${maxChanges} a year`, of: (file) => Math.sqrt(file.changes / maxChanges) },
};

function scale() {
  return scales[/** @type {HTMLSelectElement} */ (byId("colour")).value];
}

/** @param {number} share @returns {string} */
function colourAt(share) {
  const at = Math.min(Math.max(share, 0), 0.999) * (ramp.length - 1);
  const step = Math.floor(at);
  return `rgb(${ramp[step].map((from, i) => Math.round(from + (ramp[step + 1][i] - from) * (at - step)))})`;
}

/** @param {Entry} entry @returns {SourceFile[]} */
function filesOf(entry) {
  return entry.file ? [entry.file] : entry.children.flatMap(filesOf);
}

/** A folder that is too small to open takes its files' mean, by lines. @param {HTMLElement} cell @param {Entry} entry */
function paint(cell, entry) {
  const { of } = scale();
  const known = filesOf(entry).filter((file) => of(file) !== null);
  const lines = known.reduce((sum, file) => sum + file.lines, 0);
  if (lines === 0) return cell.classList.add("unknown");
  const share = known.reduce((sum, file) => sum + (of(file) ?? 0) * file.lines, 0) / lines;
  cell.style.background = colourAt(share);
  cell.style.color = share > 0.68 ? "#fff" : "#111";
}

/**
 * Lays entries out in rows along the shorter side, ending a row when its cells would grow less square.
 * @param {Entry[]} items largest first @param {Box} box @returns {[Entry, Box][]}
 */
function squarify(items, { x, y, w, h }) {
  const unit = (w * h) / items.reduce((sum, item) => sum + item.lines, 0);
  /** @type {[Entry, Box][]} */
  const placed = [];
  for (let start = 0; start < items.length && items[start].lines > 0; ) {
    const side = Math.min(w, h);
    let end = start;
    let area = 0;
    for (let worst = Infinity; end < items.length; end++) {
      const next = area + items[end].lines * unit;
      const depth = (next / side) ** 2;
      const ratio = Math.max((items[start].lines * unit) / depth, depth / (items[end].lines * unit));
      if (ratio > worst) break;
      [area, worst] = [next, ratio];
    }
    const depth = area / side;
    let along = 0;
    for (const item of items.slice(start, end)) {
      const length = (item.lines * unit) / depth;
      placed.push([item, w >= h ? { x, y: y + along, w: depth, h: length } : { x: x + along, y, w: length, h: depth }]);
      along += length;
    }
    if (w >= h) [x, w] = [x + depth, w - depth];
    else [y, h] = [y + depth, h - depth];
    start = end;
  }
  return placed;
}

/** Only the top level is made of buttons; a click on what is inside one goes straight there.
 * @param {HTMLElement} into @param {Entry} folder @param {Box} box @param {number} depth */
function drawCells(into, folder, box, depth) {
  for (let [entry, { x, y, w, h }] of squarify(folder.children, box)) {
    if (depth > 0 && w * h < 6) continue;
    let label = entry.name;
    for (; entry.children.length === 1 && !entry.children[0].file; label += "/" + entry.name) entry = entry.children[0];
    const opens = !entry.file && w > 14 && h > 14;
    const titled = w > 44 && h > (opens ? 44 : 16) && (!opens || depth < 3 || (w > 160 && h > 120));
    const cell = el(depth === 0 ? "button" : "span", `cell ${opens ? "folder" : "leaf"}`, titled && el("span", "name", label));
    Object.assign(cell.style, { left: `${x}px`, top: `${y}px`, width: `${w}px`, height: `${h}px` });
    cell.dataset.path = entry.path;
    cell.title = `${entry.path}: ${count(entry.lines, "line")}${entry.file ? `, risk ${entry.file.risk}` : ""}`;
    if (depth === 0) cell.setAttribute("aria-label", cell.title);
    cell.classList.toggle("chosen", entry === chosen);
    const [top, edge] = titled ? [17, 3] : [1, 1];
    if (opens) drawCells(cell, entry, { x: edge, y: top, w: w - 2 * edge, h: h - top - edge }, depth + 1);
    else paint(cell, entry);
    into.append(cell);
  }
}

function drawTreemap() {
  const map = byId("treemap");
  map.replaceChildren();
  if (tree.lines === 0) map.append(empty("No source in a language that Cairn parses was found. To see what was indexed, run", "cairn init"));
  else drawCells(map, shown, { x: 0, y: 0, w: map.clientWidth, h: map.clientHeight }, 0);
  const crumbs = byId("crumbs");
  crumbs.replaceChildren();
  for (let /** @type {Entry | null} */ e = shown; e; e = e.parent) {
    const { path, name } = e;
    crumbs.prepend(e === shown ? name : button(() => reveal(path), name), " / ");
  }
  const { low, high, of } = scale();
  const bar = el("span", "ramp");
  bar.style.background = `linear-gradient(90deg, ${ramp.map((colour) => `rgb(${colour})`)})`;
  if (data.files.some((file) => of(file) !== null)) byId("legend").replaceChildren(low, bar, high);
  else byId("legend").replaceChildren(data.files.length > 0 ? el("span", "", "No coverage report. Run ", el("code", "", "cairn metrics --run")) : "");
  drawDetail(chosen);
}

/** Opens a folder, or a file among its neighbours, and moves the focus there. @param {string} path */
function reveal(path) {
  const before = shown.path;
  chosen = entries.get(path) ?? tree;
  shown = chosen.file ? chosen.parent ?? tree : chosen;
  drawTreemap();
  const cells = topCells();
  (cells.find((cell) => cell.dataset.path === path || cell.dataset.path === before) ?? cells[0])?.focus({ preventScroll: true });
  byId("code").scrollIntoView({ block: "nearest" });
}

function topCells() {
  return [...byId("treemap").querySelectorAll("button")];
}

/** @param {KeyboardEvent} event */
function moveInTreemap(event) {
  if (event.key === "Escape" || event.key === "Backspace") return reveal((shown.parent ?? tree).path);
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const cells = topCells();
  cells.at((cells.findIndex((cell) => cell === document.activeElement) + step) % cells.length)?.focus();
}

function startTreemap() {
  const map = byId("treemap");
  map.addEventListener("click", (event) => {
    const path = /** @type {HTMLElement} */ (event.target).dataset.path;
    if (path) reveal(path);
  });
  map.addEventListener("keydown", moveInTreemap);
  byId("colour").addEventListener("change", drawTreemap);
  addEventListener("resize", drawTreemap);
  drawTreemap();
}
