const diagram = { width: 1300, margin: 76, row: 36, gap: 34, height: 26, longestLabel: 30 };

/** Drops the folders that all modules share. @returns {(path: string) => string} */
function moduleLabeller() {
  const tops = new Set(data.layers.flat().map((path) => path.split("/")[0]));
  return (path) => {
    const label = path === "." ? data.name : tops.size === 1 ? path.slice(path.indexOf("/") + 1) : path;
    return label.length > diagram.longestLabel ? "…" + label.slice(1 - diagram.longestLabel) : label;
  };
}

/** Gives each layer a band, and wraps its modules into centred rows.
 * @param {(path: string) => string} labelOf @returns {{boxes: Map<string, Box>, bands: Box[]}} */
function placeModules(labelOf) {
  const boxes = new Map();
  const space = diagram.width - diagram.margin - 12;
  let y = 0;
  const bands = data.layers.map((layer) => {
    const top = y;
    /** @type {[string, number][][]} */
    const rows = [[]];
    /** @param {[string, number][]} row */
    const widthOf = (row) => row.reduce((sum, [, w]) => sum + w + 12, 0);
    for (const path of layer) {
      const w = labelOf(path).length * 7 + 18;
      if (widthOf(rows[rows.length - 1]) + w > space) rows.push([]);
      rows[rows.length - 1].push([path, w]);
    }
    for (const row of rows) {
      const spare = Math.min((space - widthOf(row)) / row.length, 90);
      let x = diagram.margin + (space - widthOf(row) - spare * (row.length - 1)) / 2;
      for (const [path, w] of row) {
        boxes.set(path, { x, y: y + 10, w, h: diagram.height });
        x += w + 12 + spare;
      }
      y += diagram.row;
    }
    y += 10 + diagram.gap;
    return { x: 0, y: top, w: diagram.width, h: y - top - diagram.gap };
  });
  return { boxes, bands };
}

/** @param {Link} link @param {Box} from @param {Box} to @param {boolean} minor @returns {SVGElement} */
function drawLink(link, from, to, minor) {
  const down = to.y >= from.y;
  const [x1, y1] = [from.x + from.w / 2 + (down ? 0 : 8), from.y + (down ? from.h : 0)];
  const [x2, y2] = [to.x + to.w / 2 + (down ? 0 : 8), to.y + (to.y > from.y ? 0 : to.h)];
  const bend = to.y === from.y ? y1 + 26 : (y1 + y2) / 2;
  return svg("path", {
    class: `edge${link.cycle ? " cycle" : ""}${link.broken ? " broken" : ""}${minor ? " minor" : ""}`,
    d: `M${x1} ${y1}C${x1} ${bend} ${x2} ${bend} ${x2} ${y2}`,
    "stroke-width": Math.min(0.8 + Math.log10(link.edges), 2.6),
    "marker-end": "url(#arrow)",
  });
}

/** @returns {SVGElement} */
function drawDiagram() {
  const labelOf = moduleLabeller();
  const { boxes, bands } = placeModules(labelOf);
  const last = bands[bands.length - 1];
  const arrow = svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse", orient: "auto" },
    svg("path", { d: "M0 0L8 4L0 8z", fill: "context-stroke" }));
  const picture = svg("svg", { viewBox: `0 0 ${diagram.width} ${last.y + last.h + 12}`, role: "group", "aria-label": "Dependencies between modules" }, arrow);
  bands.forEach(({ y, w, h }, i) => {
    picture.append(svg("rect", { class: "band", y, width: w, height: h, rx: 6 }), svg("text", { class: "quiet", x: 12, y: y + 27 }, `Layer ${i + 1}`));
  });
  /** @type {[Link, SVGElement][]} */
  const edges = [];
  const heaviest = data.links.length > 60 ? 2 : Infinity;
  for (const link of data.links) {
    const [from, to] = [boxes.get(link.from), boxes.get(link.to)];
    const minor = !link.cycle && !link.broken && edges.filter(([other]) => other.from === link.from).length >= heaviest;
    if (from && to) edges.push([link, picture.appendChild(drawLink(link, from, to, minor))]);
  }
  /** @type {Map<string, SVGElement>} */
  const nodes = new Map();
  /** @param {string | null} path */
  const light = (path) => {
    const touching = edges.filter(([link, edge]) => edge.classList.toggle("lit", link.from === path || link.to === path));
    for (const [other, node] of nodes) node.classList.toggle("lit", touching.some(([link]) => link.from === other || link.to === other));
    picture.classList.toggle("focused", path !== null);
  };
  for (const [path, { x, y, w, h }] of boxes) {
    const node = svg("g", { class: "module", tabindex: 0, role: "button" }, svg("title", {}, path),
      svg("rect", { x, y, width: w, height: h, rx: 5 }), svg("text", { x: x + w / 2, y: y + 17, "text-anchor": "middle" }, labelOf(path)));
    for (const name of ["mouseenter", "focusin"]) node.addEventListener(name, () => light(path));
    for (const name of ["mouseleave", "focusout"]) node.addEventListener(name, () => light(null));
    node.addEventListener("click", () => reveal(path));
    node.addEventListener("keyup", (event) => event.key === "Enter" && reveal(path));
    nodes.set(path, picture.appendChild(node));
  }
  return picture;
}

function drawModules() {
  const legend = el("p", "quiet hint", "Each layer mostly uses those below it. Point at a module to see all its links.  ",
    el("span", "in-cycle", "╌╌ in an import cycle"), "  ", el("span", "bad", "━━ breaks a rule"));
  fill(byId("modules"), {}, [
    ...(data.layers.length > 0 ? [drawDiagram(), legend] : [empty("No folder depends on another, so there are no layers to draw.")]),
    el("h3", "", "Import cycles"),
    data.cycles.length > 0
      ? list(data.cycles, 5, (ring) => el("span", "", ...ring.flatMap((path, i) => [i > 0 && " → ", pathLink(path)])))
      : el("p", "quiet", "None."),
    el("h3", "", "Broken rules"),
    data.broken.length > 0
      ? list(data.broken, 5, (f) => el("span", "", pathLink(f.path, `${f.path}:${f.line}`), " " + f.text))
      : el("p", "quiet", "None. Layers and forbidden imports are declared in .cairn.yml."),
  ]);
}
