/** @type {State} */
const defaults = {
  at: "", path: "", line: "", colour: "", theme: "", q: "", from: "", to: "", decision: "", route: "", open: "",
};
let state = defaults;

/** @returns {State} */
function readState() {
  return { ...defaults, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
}

/** Following a link ends a search. @param {Partial<State>} changes @returns {string} */
function address(changes) {
  const chosen = Object.entries({ ...state, q: "", ...changes }).filter(([, value]) => value);
  return "#" + `${new URLSearchParams(chosen)}`.replaceAll("%2F", "/");
}

/** Makes a step that Back undoes. @param {Partial<State>} changes */
function go(changes) {
  history.pushState(null, "", address(changes));
  draw();
}

/** Changes the present step. @param {Partial<State>} changes */
function adjust(changes) {
  history.replaceState(null, "", address(changes));
  draw();
}

/** @returns {Record<string, () => Child[]>} what each element holds, by its id */
function views() {
  return {
    sections: sectionLinks, tiles, warnings, crumbs, legend, treemap, detail, "fix-list": fixFirst, diagram,
    "link-detail": linkDetail, faults, "route-list": routes, charts, timeline, tasks,
  };
}

/** Draws the page from the URL, and keeps the focus where it was. */
function draw() {
  const before = state;
  state = readState();
  const changed = /** @type {(keyof State)[]} */ (Object.keys(defaults)).filter((key) => state[key] !== before[key]);
  const restoreFocus = rememberFocus();
  document.documentElement.dataset.theme = state.theme;
  /** @type {HTMLSelectElement} */ (byId("colour")).value = scale().name;
  drawSearch();
  // Links do not hold the search, so typing need not draw the rest.
  const onlyTyped = before !== defaults && changed.join() === "q";
  for (const [id, view] of Object.entries(onlyTyped ? {} : views())) {
    const { scrollTop } = byId(id);
    const children = view();
    byId(id).replaceChildren();
    fill(byId(id), {}, children).scrollTop = id === "detail" && changed.includes("path") ? 0 : scrollTop;
  }
  restoreFocus();
  if (changed.some((key) => !["q", "open", "theme", "colour"].includes(key))) showPlace(changed.includes("at"));
}

/** Focus returns to the link at the same place in the same view. @returns {() => void} */
function rememberFocus() {
  const focused = document.activeElement;
  const view = [...Object.keys(views()), "results"].map(byId).find((element) => element.contains(focused));
  const at = [...(view?.querySelectorAll("a") ?? [])].findIndex((a) => a === focused);
  return () => view?.querySelectorAll("a")[at]?.focus({ preventScroll: true });
}

/** Scrolls to the chosen section, and to what is marked in it. @param {boolean} arriving from another */
function showPlace(arriving) {
  const section = [...document.querySelectorAll("section")].find(({ id }) => id === state.at);
  if (!section) return;
  const panel = section.querySelector("aside:has(.chosen-title)");
  const marked = section.querySelector(".marked");
  // A click on the diagram must not move it away.
  const { top, bottom } = section.getBoundingClientRect();
  if (arriving && (state.at !== "modules" || !panel || top > innerHeight || bottom < 0)) section.scrollIntoView();
  panel?.scrollIntoView({ block: "nearest" });
  marked?.scrollIntoView({ block: "nearest" });
  if (state.at === "code") focusCell();
}

function start() {
  byId("stamp").textContent = [data.date, data.commit.slice(0, 8)].filter(Boolean).join(" · ");
  byId("theme").addEventListener("click", () => {
    const dark = state.theme ? state.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    adjust({ theme: dark ? "light" : "dark" });
  });
  const colour = /** @type {HTMLSelectElement} */ (byId("colour"));
  colour.addEventListener("change", () => adjust({ colour: colour.value }));
  // A link to the place that is already chosen changes no address, and must still scroll there.
  document.addEventListener("click", ({ target }) => {
    const href = /** @type {Element} */ (target).closest("a")?.getAttribute("href");
    if (href === address({ q: state.q })) showPlace(true);
  });
  startTreemap();
  startSearch();
  addEventListener("hashchange", draw);
  addEventListener("resize", draw);
  draw();
}
