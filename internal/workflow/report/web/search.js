const maxResults = 10;

/** @param {string} query @returns {HTMLElement[]} */
function search(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  /** @param {string} text */
  const matches = (text) => words.every((word) => text.toLowerCase().includes(word));
  /** @type {[label: string, note: string, open: () => void][][]} */
  const [files, functions, decisions] = [[], [], []];
  for (const { path, functions: own = [] } of data.files) {
    if (matches(path)) files.push([path, "file", () => reveal(path)]);
    for (const [name, line] of own) if (matches(name)) functions.push([name, `${path}:${line}`, () => reveal(path)]);
  }
  for (const d of data.decisions) if (matches(`${d.title} ${d.text} ${d.why}`)) decisions.push([d.title, "decision", () => revealDecision(d)]);
  return [decisions, files, functions].flatMap((found) => [
    ...found.sort((a, b) => a[0].length - b[0].length).slice(0, maxResults).map(([label, note, open]) => button(open, label, el("span", "quiet", "  " + note))),
    ...(found.length > maxResults ? [el("p", "quiet", `and ${found.length - maxResults} more`)] : []),
  ]);
}

function startSearch() {
  const input = /** @type {HTMLInputElement} */ (byId("search"));
  const results = byId("results");
  const show = () => {
    results.hidden = input.value.trim() === "";
    const found = results.hidden ? [] : search(input.value);
    results.replaceChildren(...(found.length > 0 ? found : [el("p", "quiet", "No file, function or decision matches.")]));
  };
  input.addEventListener("input", show);
  input.addEventListener("focus", show);
  document.addEventListener("click", (event) => (results.hidden ||= event.target !== input));
  document.addEventListener("keydown", (event) => {
    const stops = [input, ...results.querySelectorAll("button")];
    const at = stops.findIndex((stop) => stop === document.activeElement);
    const step = at < 0 ? 0 : { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "/" && at !== 0) input.focus();
    else if (step) stops.at((at + step) % stops.length)?.focus();
    else if (event.key === "Enter" && at === 0) stops[1]?.click();
    else if (event.key === "Escape" && at >= 0) results.hidden = true;
    else return;
    event.preventDefault();
  });
}
