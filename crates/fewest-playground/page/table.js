// The board on which the user plays, by drag, tap or keys. It offers the library's moves and knows no others.

import { CELL, distance, least, pointIn, shape, svgById } from "page/dom.js";

/** @import { Diagram, Point } from "./types" */

/** In pixels: the smallest cell, below which the board scrolls, and the least that counts as a drag. */
const SMALLEST_CELL = 12;
const LARGEST_CELL = 130;
const SLOP = 6;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const svg = svgById("table");
const [ground, pieces, marks] = [shape("g", {}), shape("g", {}), shape("g", {})];
svg.append(ground, pieces, marks);

export const table = {
  /** @type {Diagram | null} */
  diagram: null,
  /** The markup of all that stands still. */
  backdrop: "",
  /** @type {number | null} */
  chosen: null,
  /** The index of the move that a hint gives. @type {number | null} */
  hinted: null,
  /** Plays a move. Given a point, the piece goes on towards it. @type {(move: number, towards?: Point) => void} */
  onMove: () => {},
};

/** @param {number | null} piece @returns {number[]} The indices of its moves. */
export const movesOf = (piece) => table.diagram?.moves.flatMap((move, index) => (move.piece === piece ? [index] : [])) ?? [];

/** Where a move's dot stands: in the middle of the cells that lead the piece. @param {Diagram} diagram @param {number} index @returns {Point} */
function dotOf(diagram, index) {
  const { piece, to } = diagram.moves[index];
  const { cells } = diagram.pieces[piece];
  const [dx, dy] = [to[0] - cells[0][0], to[1] - cells[0][1]];
  const ahead = cells.map(([x, y]) => x * dx + y * dy);
  const front = cells.filter((_, cell) => ahead[cell] === Math.max(...ahead));
  const middle = (/** @type {number} */ axis) => front.reduce((sum, cell) => sum + cell[axis], 0) / front.length;
  return [middle(0) + dx, middle(1) + dy];
}

/** @param {number} piece */
const nodeOf = (piece) => /** @type {SVGElement} */ (pieces.children[piece]);

/** @param {number} piece @param {Point} point */
const place = (piece, [x, y]) => (nodeOf(piece).style.transform = `translate(${x}px, ${y}px)`);

/** Shows the legal moves of a piece, or of none. @param {number | null} piece */
export function choose(piece) {
  const { diagram } = table;
  if (!diagram) return;
  table.chosen = piece;
  pieces.querySelector(".chosen")?.classList.remove("chosen");
  if (piece !== null) nodeOf(piece).classList.add("chosen");
  marks.replaceChildren(...movesOf(piece).map((index) => {
    const [cx, cy] = dotOf(diagram, index);
    const kind = index === table.hinted ? "dot hinted" : "dot";
    const name = `Move to ${diagram.moves[index].name}`;
    return shape("circle", { class: kind, cx, cy, r: 19, role: "button", tabindex: 0, "aria-label": name, "data-move": index });
  }));
}

/** @param {Diagram} diagram */
export function showTable(diagram) {
  const hadFocus = svg.contains(document.activeElement);
  const backdrop = diagram.board + diagram.rings + diagram.pieces.map((piece) => piece.svg).join("");
  if (backdrop !== table.backdrop) {
    ground.innerHTML = diagram.board + diagram.rings;
    pieces.innerHTML = diagram.pieces.map((piece) => `<g role="button">${piece.svg}</g>`).join("");
    const [, , width, height] = diagram.view;
    svg.setAttribute("viewBox", diagram.view.join(" "));
    const [minWidth, minHeight] = [width, height].map((side) => `${(side * SMALLEST_CELL) / CELL}px`);
    Object.assign(svg.style, { minWidth, minHeight, maxWidth: `${(width * LARGEST_CELL) / CELL}px` });
    svg.parentElement?.style.setProperty("--aspect", `${width} / ${height}`);
  }
  Object.assign(table, { diagram, backdrop, hinted: null });
  const movers = new Set(diagram.moves.map((move) => move.piece));
  diagram.pieces.forEach((piece, index) => {
    nodeOf(index).setAttribute("class", piece.isGone ? "gone" : movers.has(index) ? "movable" : "");
    nodeOf(index).setAttribute("aria-label", `${piece.label} on ${piece.name}`);
    nodeOf(index).setAttribute("tabindex", movers.has(index) ? "0" : "-1");
    place(index, piece.cells[0]);
  });
  choose(table.chosen !== null && movers.has(table.chosen) ? table.chosen : null);
  if (hadFocus && table.chosen !== null) nodeOf(table.chosen).focus({ preventScroll: true });
}

/** How near a pointer must be, in the board's units. Fingers need room on small cells. */
const reach = () => Math.max(0.72 * CELL, 18 / (svg.getScreenCTM()?.a ?? 1));

/** The dot or the piece that is nearest to a point. @param {Point} point @returns {{ move?: number, piece?: number }} */
function under(point) {
  const { diagram } = table;
  if (!diagram) return {};
  const dots = movesOf(table.chosen).map((move) => ({ move, at: dotOf(diagram, move) }));
  const cells = diagram.pieces.flatMap((own, piece) => (own.isGone ? [] : own.cells.map((at) => ({ piece, at }))));
  const nearest = least([...dots, ...cells], ({ at }) => distance(at, point));
  return nearest && distance(nearest.at, point) < reach() ? nearest : {};
}

/** The move that takes a piece nearest to a point, unless it is nearer where it stands. @param {number} piece @param {Point} point */
export function moveTowards(piece, point) {
  const { diagram } = table;
  const move = least(movesOf(piece), (index) => distance(diagram?.moves[index].to ?? point, point));
  if (!diagram || move === undefined) return undefined;
  return distance(diagram.moves[move].to, point) < distance(diagram.pieces[piece].cells[0], point) ? move : undefined;
}

/** A piece that has one move makes it. @param {number} piece @param {boolean} wasChosen */
function tap(piece, wasChosen) {
  const moves = movesOf(piece);
  choose(piece);
  if (moves.length === 1) table.onMove(moves[0]);
  else if (wasChosen) choose(null);
}

/** @type {{ piece: number, from: Point, client: Point, at: Point | null, wasChosen: boolean } | null} */
let drag = null;

svg.addEventListener("pointerdown", (event) => {
  if (event.button !== 0 || drag) return;
  const from = pointIn(svg, event);
  const { move, piece } = under(from);
  if (move !== undefined) return table.onMove(move);
  if (piece !== undefined) {
    drag = { piece, from, client: [event.clientX, event.clientY], at: null, wasChosen: table.chosen === piece };
    svg.setPointerCapture(event.pointerId);
  }
  choose(piece ?? null);
});
// A finger on a piece drags it, and elsewhere scrolls the page.
svg.addEventListener("touchstart", (event) => drag && event.preventDefault(), { passive: false });
svg.addEventListener("pointermove", (event) => {
  if (!drag || !table.diagram || movesOf(drag.piece).length === 0) return;
  if (!drag.at && distance(drag.client, [event.clientX, event.clientY]) < SLOP) return;
  const [[x, y], home] = [pointIn(svg, event), table.diagram.pieces[drag.piece].cells[0]];
  drag.at = [home[0] + x - drag.from[0], home[1] + y - drag.from[1]];
  nodeOf(drag.piece).classList.add("dragged");
  place(drag.piece, drag.at);
});

/** @param {PointerEvent} event */
function drop(event) {
  if (!drag || !table.diagram) return;
  const { piece, at, wasChosen } = drag;
  drag = null;
  nodeOf(piece).classList.remove("dragged");
  const move = at && event.type === "pointerup" ? moveTowards(piece, at) : undefined;
  if (move !== undefined && at) return table.onMove(move, at);
  place(piece, table.diagram.pieces[piece].cells[0]);
  if (!at && event.type === "pointerup") tap(piece, wasChosen);
}

svg.addEventListener("pointerup", drop);
svg.addEventListener("pointercancel", drop);
pieces.addEventListener("focusin", (event) => {
  // A pointer chooses for itself.
  const target = /** @type {Element} */ (event.target);
  if (target.matches(":focus-visible")) choose([...pieces.children].indexOf(target));
});

/** Makes the only move that way, or else goes to the next dot that way. @param {Diagram} diagram @param {Point} way */
function steer(diagram, [dx, dy]) {
  const focused = document.activeElement?.getAttribute("data-move");
  const lies = (/** @type {Point} */ from, /** @type {Point} */ to) => (to[0] - from[0]) * dx + (to[1] - from[1]) * dy > 0;
  const origin = (/** @type {number} */ move) => (focused ? diagram.moves[Number(focused)].to : diagram.pieces[diagram.moves[move].piece].cells[0]);
  const thatWay = (/** @type {number[]} */ moves) => moves.filter((move) => lies(origin(move), diagram.moves[move].to));
  const own = thatWay(movesOf(table.chosen));
  // Among tiles, an arrow alone says which is meant.
  const moves = own.length > 0 || focused ? own : thatWay([...diagram.moves.keys()]);
  if (moves.length === 1 && !focused) return table.onMove(moves[0]);
  const next = least(moves, (move) => distance(origin(move), diagram.moves[move].to));
  if (next === undefined) return;
  if (own.length === 0) choose(diagram.moves[next].piece);
  /** @type {SVGElement | null} */ (marks.querySelector(`[data-move="${next}"]`))?.focus();
}

/** @param {KeyboardEvent} event @returns {boolean} Whether the key was for the board. */
export function press({ key }) {
  const [{ diagram }, focused] = [table, document.activeElement];
  if (!diagram) return false;
  if (key in ARROWS) {
    steer(diagram, ARROWS[key]);
  } else if (key === "n" || key === "p") {
    const movers = [...new Set(diagram.moves.map((move) => move.piece))].sort((a, b) => (key === "n" ? a - b : b - a));
    const next = movers[(movers.indexOf(table.chosen ?? -1) + 1) % movers.length];
    if (next !== undefined) nodeOf(next).focus();
    choose(next ?? null);
  } else if ((key === "Enter" || key === " ") && svg.contains(focused)) {
    const [dot, moves] = [focused?.getAttribute("data-move"), movesOf(table.chosen)];
    if (dot || moves.length === 1) table.onMove(dot ? Number(dot) : moves[0]);
    else /** @type {SVGElement | null} */ (marks.firstElementChild)?.focus();
  } else if (key === "Escape") {
    choose(null);
  } else {
    return false;
  }
  return true;
}
