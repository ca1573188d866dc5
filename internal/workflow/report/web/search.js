/**
 * Something to find. All words must be in its name or its other text.
 * @typedef {{name: string, note: string, text: string, to: Partial<State>}} Findable
 * @type {Findable[] | undefined}
 */
let findables;

/** @returns {Findable[]} */
function allFindables() {
  /** @param {string} name @param {string} note @param {string} text @param {Partial<State>} to @returns {Findable} */
  const item = (name, note, text, to) => ({ name, note, text: `${name} ${text}`.toLowerCase(), to });
  return [
    ...[...entries.values()].filter(({ parent }) => parent).map(({ path, file }) =>
      item(path, file ? "file" : "folder", "", { at: "code", path, line: "" })),
    ...data.files.flatMap(({ path, functions = [], symbols = [] }) => [...functions, ...symbols].map(([name, line]) =>
      item(name, `${path}:${line}`, path, { at: "code", path, line: `${line}` }))),
    ...data.routes.map((r) => item(routeName(r), "route", r.handler.name, { at: "routes", route: routeName(r) })),
    ...data.decisions.map((d) => item(d.title, "decision",
      [d.id, d.text, d.why, d.context, d.alternatives, d.impact].join(" "), { at: "decisions", decision: d.id })),
  ];
}

/**
 * How well a name answers a word; less is better. Its last part, a member's or a file's own name, counts as a name.
 * @param {string} name @param {string} word @returns {number}
 */
function distance(name, word) {
  const [folded, lower] = [name.toLowerCase(), word.toLowerCase()];
  const ends = (/** @type {string} */ a, /** @type {string} */ b) => a.endsWith("." + b) || a.endsWith("/" + b);
  const tests = [name === word, ends(name, word), folded === lower, ends(folded, lower), folded.includes(lower), true];
  return tests.indexOf(true);
}

/** @param {string} query @returns {Findable[]} */
function search(query) {
  const words = query.split(/\s+/).filter(Boolean);
  const folded = words.map((word) => word.toLowerCase());
  findables ??= allFindables();
  return findables
    .filter(({ text }) => folded.every((word) => text.includes(word)))
    .map((found) => ({ found, rank: Math.min(...[query, ...words].map((word) => distance(found.name, word))) }))
    .filter(({ found, rank }) => rank < 5 || found.to.at !== "code") // A file's symbols do not all match its path.
    .sort((a, b) => a.rank - b.rank || a.found.name.length - b.found.name.length)
    .map(({ found }) => found);
}

function drawSearch() {
  const input = /** @type {HTMLInputElement} */ (byId("search"));
  if (input.value !== state.q) input.value = state.q;
  const query = state.q.trim();
  const found = query ? search(query) : [];
  byId("results").hidden = !query;
  byId("results").replaceChildren(found.length === 0
    ? el("p", "quiet", "No file, symbol, route or decision matches.")
    : list("results", found, 12, ({ name, note, to }) => link(to, name, " ", el("span", "quiet", note))));
}

function startSearch() {
  const input = /** @type {HTMLInputElement} */ (byId("search"));
  input.addEventListener("input", () => {
    // A search is one step, so that Back undoes it whole.
    const open = state.open.split(",").filter((name) => name !== "results").join();
    (state.q ? adjust : go)({ q: input.value, open });
  });
  document.addEventListener("click", ({ target }) => {
    if (state.q && !(/** @type {Element} */ (target).closest("a, .search"))) adjust({ q: "" });
  });
  document.addEventListener("keydown", (event) => {
    const stops = [input, ...byId("results").querySelectorAll("a")];
    const at = stops.findIndex((stop) => stop === document.activeElement);
    const step = at < 0 ? 0 : { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "/" && at !== 0) {
      input.focus();
      input.select();
    } else if (step) stops.at((at + step) % stops.length)?.focus();
    else if (event.key === "Enter" && at === 0) stops[1]?.click();
    else if (event.key === "Escape" && at >= 0) {
      input.focus();
      adjust({ q: "" });
    } else return;
    event.preventDefault();
  });
}
