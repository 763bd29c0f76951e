// Small helpers for the page. Users' text only ever becomes text nodes; markup comes from the library, which escapes it.

/** @import { Count, Diagram, Point } from "./types" */

export const CELL = 100;

/** @param {string} id @returns {HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** An input, a menu, a button or a text area. @param {string} id */
export const control = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export const svgById = (id) => /** @type {SVGSVGElement} */ (document.querySelector(`svg#${id}`));

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Partial<HTMLElementTagNameMap[T]>} properties @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** The library's words, with what stands in backticks in bold. @param {string} text */
export const emphasised = (text) => text.split("`").map((part, index) => (index % 2 ? element("b", {}, part) : part));

/** The library's messages are clauses. @param {unknown} error */
export function sentence(error) {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()).replace(/[^.?]$/, "$&.");
}

/** @param {string | number} number Of any length. */
export const grouped = (number) => String(number).replace(/^\d{5,}/, (digits) => BigInt(digits).toLocaleString("en"));

/** @param {string} cost @param {Count} count */
export function amount(cost, count) {
  if (count === "length") return `a length of ${grouped(cost)}`;
  return `${grouped(cost)} ${cost === "1" ? { moves: "move", runs: "run", pushes: "push" }[count] : count}`;
}

/** Shows the board with its goals and its pieces. @param {Element} svg @param {Diagram} diagram */
export function paint(svg, { view, board, rings, pieces }) {
  const placed = pieces.filter((piece) => !piece.isGone).map((piece) => `<g transform="translate(${piece.cells[0]})">${piece.svg}</g>`);
  svg.setAttribute("viewBox", view.join(" "));
  svg.innerHTML = board + rings + placed.join("");
}

/** Where the pointer is, in the board's units. @param {SVGSVGElement} svg @param {MouseEvent} event @returns {Point} */
export function pointIn(svg, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM()?.inverse());
  return [x, y];
}

/** @param {Point} one @param {Point} other */
export const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

/** @template T @param {T[]} items @param {(item: T) => number} measure @returns {T | undefined} */
export function least(items, measure) {
  const measures = items.map(measure);
  return items[measures.indexOf(measures.reduce((a, b) => Math.min(a, b), Infinity))];
}

/**
 * Says something at the foot of the page. A fault, and work that goes on, stay there until they are dismissed.
 * @param {string} text @param {{ kind?: "news" | "fault" | "busy", action?: [string, () => void] }} options
 */
export function notify(text, { kind = "news", action } = {}) {
  const notice = byId("notice");
  const message = element("p", {}, ...emphasised(text));
  const dismiss = () => message.isConnected && notice.replaceChildren();
  /** @param {string} name @param {() => void} [act] */
  const button = (name, act) => element("button", { onclick: () => { dismiss(); act?.(); } }, name);
  notice.className = kind;
  notice.replaceChildren(message, ...(action ? [button(...action)] : []), ...(kind === "busy" ? [] : [button("Close")]));
  if (kind === "news") setTimeout(dismiss, 7000);
  return dismiss;
}

/** @param {unknown} error */
export const complain = (error) => void notify(sentence(error), { kind: "fault" });
