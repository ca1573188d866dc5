/** @returns {Child[]} */
function sectionLinks() {
  const names = {
    code: "Code", fix: "Fix first", modules: "Modules", routes: "Routes", trends: "Trends", decisions: "Decisions",
    progress: "Progress",
  };
  return Object.entries(names).map(([at, name]) => link({ at, decision: "", route: "" }, name));
}

/** @returns {Child[]} */
function warnings() {
  return data.warnings.map((warning) => el("p", "bad", "▲ " + warning));
}

/** @returns {Child[]} */
function tiles() {
  const s = data.summary;
  const stale = s.stale_coverage_files > 0 ? `; stale for ${count(s.stale_coverage_files, "file")}` : "";
  const absent = data.coverageFault ? "unusable coverage report" : "no coverage data";
  /** @type {[number | string, string][]} */
  const all = [
    [s.files, "source files"], [s.lines, "lines of code"],
    s.coverage === null ? ["–", absent] : [percent(s.coverage), "of lines covered" + stale],
    [s.complex_functions, "complex functions"], [s.hotspots, "hotspots"], [s.duplicates, "duplicates"],
    [s.cycles, "import cycles"], [s.violations, "broken rules"],
  ];
  return all.map(([value, label]) => el("div", "tile", el("span", "figure", value.toLocaleString("en")), label));
}

/** @returns {Child[]} */
function fixFirst() {
  if (data.fixFirst.length === 0) return [empty("No complex function, duplicate, cycle or marker was found.")];
  return [el("ol", "", ...data.fixFirst.map(({ path, line, text, advice }) =>
    el("li", "", el("div", "columns", pathLink(path, line), el("div", "", text, el("p", "quiet", "→ " + advice))))))];
}

/** @param {Route} route @returns {string} */
function routeName({ method, pattern }) {
  return `${method} ${pattern}`;
}

/** @param {Route} route @returns {HTMLElement} */
function routeLink(route) {
  return link({ at: "routes", route: routeName(route) }, el("code", "", routeName(route)));
}

/** Only the chosen route lists its clients. @param {Route} route @returns {HTMLElement} */
function routeItem(route) {
  const { path, line, name } = route.handler.path ? route.handler : { ...route, name: "" };
  const clients = routeName(route) === state.route
    ? route.clients.map((c) => el("p", "quiet", c.possible && "possibly ", "called by ", pathLink(c.path, c.line)))
    : [route.clients.length > 0 && el("span", "badge", "has clients")];
  return el("div", "columns", routeLink(route), el("div", "", name, " ", pathLink(path, line), " ", ...clients));
}

/** @returns {Child[]} */
function routes() {
  if (data.routes.length === 0) return [el("p", "quiet", "No HTTP route of a framework that Cairn knows was found.")];
  return [list("routes", data.routes, 12, routeItem, (route) => routeName(route) === state.route)];
}

/** The height spans at least a tenth of the value, so that a small change looks small. @param {Trend} trend */
function curve({ name, unit, band, dates, values }) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const span = Math.max(high - low, 10 * band, high / 10, 1);
  const points = values.map((v, i) => [4 + (242 * i) / (values.length - 1), 30 - (48 * (v - (low + high) / 2)) / span]);
  const r = values.length > 40 ? 1.5 : 3;
  const label = `${name} went from ${values[0]} to ${values.at(-1)}`;
  return svg("svg", { viewBox: "0 0 250 60", role: "img", "aria-label": label },
    svg("polyline", { class: "curve", points: points.join(" ") }),
    ...points.map(([cx, cy], i) =>
      svg("circle", { class: "point", cx, cy, r }, svg("title", {}, `${dates[i]}: ${values[i]}${unit}`))));
}

/** Compares the last two measurements, as cairn metrics does. @param {Trend} trend @returns {HTMLElement} */
function verdict({ good, band, dates, values }) {
  const change = Math.round((values[values.length - 1] - values[values.length - 2]) * 100) / 100;
  const since = ` since ${dates[dates.length - 2]}`;
  if (Math.abs(change) <= band) return el("p", "quiet", "stable" + since);
  const [tone, word] = good === 0 ? ["quiet", ""] : change * good > 0 ? ["good", ", better"] : ["bad", ", worse"];
  return el("p", tone, `${change > 0 ? "+" : ""}${change.toLocaleString("en")}${since}${word}`);
}

/** @returns {Child[]} */
function charts() {
  if (data.historyFault) return [el("p", "bad", "▲ " + data.historyFault)];
  const drawn = data.trends.map((trend) => el("div", "",
    el("span", "quiet", trend.name), el("span", "figure", `${trend.values.at(-1)?.toLocaleString("en")}${trend.unit}`),
    ...(trend.values.length > 1 ? [curve(trend), verdict(trend)] : []), trend.note && el("p", "quiet", trend.note)));
  const hint = "A trend needs two measurements. To record one, now and after later changes, run";
  const single = data.trends.every(({ values }) => values.length < 2);
  return [el("div", "charts", ...drawn), single && empty(hint, "cairn metrics")];
}
