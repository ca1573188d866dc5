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

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...Child} children @returns {SVGElement} */
function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {() => void} action @param {...Child} label @returns {HTMLElement} */
function button(action, ...label) {
  const made = el("button", "link", ...label);
  made.addEventListener("click", action);
  return made;
}

/** @param {string} text @param {string} [command] the way to fill it @returns {HTMLElement} */
function empty(text, command) {
  return el("p", "empty", text, command && " ", command && el("code", "", command));
}

/** @param {number} n @param {string} noun @returns {string} */
function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {string[]} heads @param {Child[][]} rows @returns {HTMLElement} */
function table(heads, rows) {
  const body = rows.map((row) => el("tr", "", ...row.map((cell) => el("td", "", cell))));
  return el("table", "", el("tr", "", ...heads.map((head) => el("th", "", head))), ...body);
}

/**
 * Lists the first items, and the rest on request.
 * @template T
 * @param {T[]} items @param {number} limit @param {(item: T) => Child} show @returns {HTMLElement}
 */
function list(items, limit, show) {
  const made = el("ul", "", ...items.slice(0, limit).map((item) => el("li", "", show(item))));
  if (items.length > limit) {
    made.append(el("li", "", button(() => made.replaceWith(list(items, limit * 10, show)), `and ${items.length - limit} more`)));
  }
  return made;
}
