function drawTiles() {
  const s = data.summary;
  /** @type {[number | string, string][]} */
  const tiles = [
    [s.files, "source files"], [s.lines, "lines of code"], [s.coverage === null ? "–" : `${s.coverage.toFixed(1)}%`, s.coverage === null ? "no coverage data" : "of lines covered"],
    [s.complex_functions, "complex functions"], [s.hotspots, "hotspots"], [s.duplicates, "duplicates"], [s.cycles, "import cycles"], [s.violations, "broken rules"],
  ];
  byId("tiles").append(...tiles.map(([value, label]) => el("div", "tile", el("span", "figure", value.toLocaleString("en")), label)));
}

function drawFixFirst() {
  const rows = data.fixFirst.map((f, i) => [`${i + 1}`, pathLink(f.path, `${f.path}:${f.line}`), f.text, f.note]);
  byId("fix").append(rows.length > 0 ? table(["", "Where", "What", "Worth"], rows) : empty("Nothing stands out: no complex function, duplicate, cycle or marker."));
}

/** @param {Trend} trend @returns {HTMLElement} */
function drawTrend({ name, unit, good, dates, values }) {
  const [low, high, last] = [Math.min(...values), Math.max(...values), values[values.length - 1]];
  const change = Math.round((last - values[0]) * 100) / 100;
  const points = values.map((value, i) => [4 + (242 * i) / (values.length - 1), high === low ? 30 : 54 - (48 * (value - low)) / (high - low)]);
  const verdict = change * good > 0 ? ["good", ", better"] : change * good < 0 ? ["bad", ", worse"] : ["quiet", ""];
  return el("div", "", el("span", "quiet", name), el("span", "figure", last.toLocaleString("en") + unit),
    values.length > 1 && svg("svg", { viewBox: "0 0 250 60", role: "img", "aria-label": `${name} went from ${values[0]} to ${last}` },
      svg("polyline", { class: "curve", points: points.join(" ") }),
      ...points.map(([cx, cy], i) => svg("circle", { class: "point", cx, cy, r: values.length > 40 ? 1.5 : 3 }, svg("title", {}, `${dates[i]}: ${values[i]}${unit}`)))),
    values.length > 1 && el("span", verdict[0], change === 0 ? "unchanged" : `${change > 0 ? "+" : ""}${change.toLocaleString("en")}`, ` since ${dates[0]}${verdict[1]}`));
}

function drawTrends() {
  byId("trends").append(el("div", "charts", ...data.trends.map(drawTrend)));
  if (data.trends.every((trend) => trend.values.length < 2)) {
    byId("trends").append(empty("A trend needs two measurements. To record one, now and after later changes, run", "cairn metrics"));
  }
}

/** @param {Decision} decision @returns {HTMLElement} */
function freshnessBadge({ status, freshness }) {
  if (status !== "active") return el("span", "badge", status);
  const [tone, label] = { fresh: ["good", "✓ fresh"], changed: ["bad", "▲ code changed"], missing: ["bad", "✕ code missing"] }[freshness] ?? ["", "cites no code"];
  return el("span", `badge ${tone}`, label);
}

/** @type {Map<Decision, HTMLElement>} */
const timeline = new Map();

function drawDecisions() {
  for (const d of data.decisions) {
    const item = el("li", d.status === "active" ? "" : "retired",
      el("div", "quiet", [d.date, d.agent, d.id].filter(Boolean).join(" · ")), el("strong", "", d.title), " ", freshnessBadge(d),
      d.text !== d.title && d.text && el("p", "", d.text), d.why && el("p", "quiet", "Why: " + d.why),
      ...d.files.map((path) => el("div", "", pathLink(path))));
    item.tabIndex = -1;
    timeline.set(d, item);
  }
  byId("decisions").append(timeline.size > 0 ? el("ul", "timeline", ...timeline.values())
    : empty("No decision is recorded. To tie one to the code, run", 'cairn decide "Title" --cite PATH'));
}

/** @param {Decision} decision */
function revealDecision(decision) {
  timeline.get(decision)?.focus();
}

function drawProgress() {
  const { story, completed, pending, blockers } = data.progress;
  const tasks = completed.length + pending.length;
  /** @param {string} title @param {string} mark @param {string[]} items @returns {Child[]} */
  const group = (title, mark, items) => (items.length > 0 ? [el("h3", "", title), list(items, 6, (text) => `${mark} ${text}`)] : []);
  const phases = ["plan", "execute", "validate", "deliver"];
  const chain = (/** @type {Slice} */ s) => el("span", "", el("strong", "", s.slice), " ", ...phases.map((phase, i) =>
    i < s.gates_passed ? el("span", "badge good", "✓ " + phase) : el("span", "badge", (phase === s.current_phase ? "● " : "") + phase)));
  fill(byId("progress"), {}, [
    story && el("p", "", el("strong", "", story)),
    tasks > 0 && fill(el("progress", ""), { max: tasks, value: completed.length }, []),
    tasks > 0 && el("p", "quiet", `${completed.length} of ${count(tasks, "task")} done`),
    !story && tasks + blockers.length === 0 && empty("No task is tracked. To start, run", 'cairn progress --story "Name" --add "Task"'),
    ...group("Blocked", "▲", blockers), ...group("Pending", "○", pending), ...group("Done", "✓", [...completed].reverse()),
    ...group("Runs of cook", "↻", [...data.runs].reverse()),
    el("h3", "", "Phases"),
    data.slices.length > 0 ? list(data.slices, 8, chain) : el("p", "quiet", "No slice has entered a phase; see ", el("code", "", "cairn phase enter"), "."),
  ]);
}

function start() {
  byId("stamp").textContent = [data.date, data.commit.slice(0, 8)].filter(Boolean).join(" · ");
  byId("theme").addEventListener("click", () => {
    const page = document.documentElement.dataset;
    const dark = page.theme ? page.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    page.theme = dark ? "light" : "dark";
  });
  for (const draw of [drawTiles, drawFixFirst, drawModules, drawTrends, drawDecisions, drawProgress, startTreemap, startSearch]) draw();
  byId("warnings").append(...data.warnings.map((warning) => el("p", "", warning)), el("p", "", "Made by Cairn. Tests, examples, and generated and vendored code are left out."));
}
