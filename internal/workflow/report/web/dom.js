/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");

/** @param {string} id @returns {HTMLElement} */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Strings become text nodes, which is what keeps paths and memory from being read as markup.
 * @template {Element} E
 * @param {E} element @param {Record<string, string | number>} attributes @param {Child[]} children @returns {E}
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

/** @param {string} tag @param {string} className @param {...Child} children @returns {HTMLElement} */
function el(tag, className, ...children) {
  return fill(document.createElement(tag), className ? { class: className } : {}, children);
}

/**
 * @param {string} tag @param {Record<string, string | number>} attributes @param {...Child} children
 * @returns {SVGElement}
 */
function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Partial<State>} changes @param {...Child} label @returns {HTMLElement} */
function link(changes, ...label) {
  return fill(el("a", ""), { href: address(changes) }, label);
}

/**
 * A path opens in the treemap if it is there, and is plain text if not.
 * @param {string} path @param {number} [line] @param {string} [label] @returns {HTMLElement}
 */
function pathLink(path, line = 0, label = line ? `${path}:${line}` : path) {
  const parts = label.split(/(?<=\/)/).flatMap((part) => [part, el("wbr", "")]);
  if (!entries.has(path)) return el("span", "", ...parts);
  return link({ at: "code", path, line: line ? `${line}` : "" }, ...parts);
}

/** @param {string} text @param {string} [command] the way to fill it @returns {HTMLElement} */
function empty(text, command) {
  return el("p", "empty", text, command && " ", command && el("code", "", command));
}

/** @param {number} n @param {string} noun @returns {string} */
function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** Never rounds to none or all of what is in between. @param {number} value @returns {string} */
function percent(value) {
  return `${value > 0 && value < 100 ? Math.min(99, Math.max(1, Math.round(value))) : value}%`;
}

/** @param {string[]} heads @param {HTMLElement[]} rows @returns {HTMLElement} */
function table(heads, rows) {
  return fill(el("table", ""), {}, [el("tr", "", ...heads.map((head) => el("th", "", head))), ...rows]);
}

/** @param {boolean} marked @param {...Child} cells @returns {HTMLElement} */
function row(marked, ...cells) {
  return el("tr", marked ? "marked" : "", ...cells.map((cell) => el("td", "", cell)));
}

/**
 * Lists the first items, and ten times as many each time that the list is opened. A marked item is always shown.
 * @template T
 * @param {string} name @param {T[]} items @param {number} limit @param {(item: T) => Child} show
 * @param {(item: T) => boolean} [isMarked] @returns {HTMLElement}
 */
function list(name, items, limit, show, isMarked = () => false) {
  const opened = state.open.split(",").filter(Boolean);
  const length = limit * 10 ** opened.filter((other) => other === name).length;
  const shown = items.filter((item, i) => i < length || isMarked(item));
  const made = fill(el("ul", ""), {}, shown.map((item) => el("li", isMarked(item) ? "marked" : "", show(item))));
  if (items.length > shown.length) {
    const more = link({ open: [...opened, name].join(), q: state.q }, `and ${items.length - shown.length} more`);
    made.append(el("li", "more", more));
  }
  return made;
}

/**
 * A list with a heading, or nothing.
 * @template T
 * @param {string} title @param {T[]} items @param {number} limit @param {(item: T) => Child} show
 * @param {(item: T) => boolean} [isMarked] @returns {Child[]}
 */
function group(title, items, limit, show, isMarked) {
  const name = title.toLowerCase().replaceAll(" ", "-");
  return items.length > 0 ? [el("h3", "", title), list(name, items, limit, show, isMarked)] : [];
}
