// The board on which the user plays, by drag, tap or keys. It offers the library's moves and knows no others.

import { CELL, distance, least, pointIn, shape, svgById } from "page/dom.js";
import { pointOf } from "page/lattice.js";

/** @import { Diagram, Move, Point } from "./types" */

/** In pixels: the smallest cell, below which the board scrolls, and the least that counts as a drag. */
const SMALLEST_CELL = 12;
const LARGEST_CELL = 130;
const SLOP = 6;
/** In milliseconds. The style sheet moves a piece in less. */
const JUMP_TIME = 170;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const svg = svgById("table");
const [ground, pieces, marks] = [shape("g", {}), shape("g", {}), shape("g", {})];
/** The way of the chain that is pointed at, and the rings round the pieces that make a position dead. */
const way = shape("path", { class: "chain-way" });
const culprits = shape("g", {});
svg.append(ground, pieces, culprits, way, marks);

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
  /** Has a piece walk to the cell at a point. @type {(piece: number, point: Point) => void} */
  onWalk: () => {},
};

/**
 * The indices of the piece's moves that get a dot. A chain gets none if a shorter move ends there too, or if it ends
 * where it began, unless it is the hint. It can still be played jump by jump.
 * @param {number | null} piece @returns {number[]}
 */
export function movesOf(piece) {
  const { diagram, hinted } = table;
  if (!diagram || piece === null) return [];
  const { moves } = diagram;
  const all = [...moves.keys()].filter((index) => moves[index].piece === piece);
  const rank = (/** @type {number} */ index) => (index === hinted ? -1 : moves[index].via.length);
  const ends = new Set([String(diagram.pieces[piece].cells[0])]);
  return all.sort((one, other) => rank(one) - rank(other)).filter((index) => {
    const isFirst = !ends.has(String(moves[index].to));
    ends.add(String(moves[index].to));
    return isFirst || rank(index) <= 0;
  }).sort((one, other) => one - other);
}

/** Where pieces push, the only one that can move needs no choosing. @param {Diagram} diagram */
export function soleWalker({ hasPushes, moves }) {
  return hasPushes && moves.length > 0 && moves.every(({ piece }) => piece === moves[0].piece) ? moves[0].piece : null;
}

/** Where a move's dot stands: in the middle of the cells that lead the piece. @param {Diagram} diagram @param {number} index @returns {Point} */
function dotOf(diagram, index) {
  const { piece, to } = diagram.moves[index];
  const { cells } = diagram.pieces[piece];
  const [dx, dy] = [to[0] - cells[0][0], to[1] - cells[0][1]];
  const ahead = cells.map(([x, y]) => x * dx + y * dy);
  const front = cells.filter((_, cell) => ahead[cell] === Math.max(...ahead));
  const middle = (/** @type {number} */ axis) => front.reduce((sum, cell) => sum + cell[axis], 0) / front.length;
  // Moves with effects may end on one cell and differ. Their dots stand side by side.
  const hasEffects = diagram.hasPushes || diagram.hasCaptures || diagram.moves[index].via.length > 0;
  const rivals = hasEffects ? movesOf(piece).filter((other) => String(diagram.moves[other].to) === String(to)) : [index];
  const aside = 40 * (rivals.indexOf(index) - (rivals.length - 1) / 2);
  return [middle(0) + dx + aside, middle(1) + dy];
}

/** @param {number} piece */
const nodeOf = (piece) => /** @type {SVGElement} */ (pieces.children[piece]);

/** @param {number} piece @param {Point} point */
const place = (piece, [x, y]) => (nodeOf(piece).style.transform = `translate(${x}px, ${y}px)`);

/** Shows the landings of a chain, or of none. @param {number | null} index */
function showWay(index) {
  const move = index === null ? undefined : table.diagram?.moves[index];
  const start = move && table.diagram?.pieces[move.piece].cells[0];
  way.setAttribute("d", move?.via.length ? `M${[start, ...move.via, move.to].join("L")}` : "");
}

/** @param {Move} move */
function nameOf({ name, via, pushes, captures }) {
  if (pushes.length > 0) return `Push at ${name}`;
  const verb = via.length > 0 ? `Jump ${via.length + 1} times` : "Move";
  return `${verb} to ${name}${captures.length > 0 ? ` and capture ${captures.length}` : ""}`;
}

/** Rings the pieces on some cells, which the library names. @param {Point[]} cells */
export function showCulprits(cells) {
  culprits.replaceChildren(...cells.map((cell) => {
    const [cx, cy] = pointOf(cell, table.diagram?.isHex ?? false);
    return shape("circle", { class: "marked-piece", cx, cy, r: 48, "stroke-width": 8 });
  }));
}

/** Takes a piece over a chain's landings before the last. Each piece that it captures goes as it is passed. @param {number} index */
export async function showJumps(index) {
  const { diagram } = table;
  if (!diagram || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const { piece, via, captures } = diagram.moves[index];
  let from = diagram.pieces[piece].cells[0];
  if (via.length > 0) marks.replaceChildren();
  for (const landing of via) {
    const over = String([(from[0] + landing[0]) / 2, (from[1] + landing[1]) / 2]);
    const passed = diagram.pieces.findIndex((other) => !other.isGone && String(other.cells[0]) === over);
    if (captures.map(String).includes(over)) nodeOf(passed).classList.add("gone");
    place(piece, landing);
    from = landing;
    await new Promise((resolve) => setTimeout(resolve, JUMP_TIME));
    if (table.diagram !== diagram) return;
  }
}

/** Shows the legal moves of a piece, or of none. @param {number | null} wanted */
export function choose(wanted) {
  const { diagram } = table;
  if (!diagram) return;
  const piece = soleWalker(diagram) ?? wanted;
  table.chosen = piece;
  pieces.querySelector(".chosen")?.classList.remove("chosen");
  if (piece !== null) nodeOf(piece).classList.add("chosen");
  marks.replaceChildren(...movesOf(piece).map((index) => {
    const [cx, cy] = dotOf(diagram, index);
    const move = diagram.moves[index];
    const kind = index === table.hinted ? "dot hinted" : move.via.length > 0 ? "dot far" : "dot";
    const dot = shape("circle", { class: kind, cx, cy, r: 19, role: "button", tabindex: 0, "aria-label": nameOf(move), "data-move": index });
    for (const type of ["pointerenter", "focus"]) dot.addEventListener(type, () => showWay(index));
    for (const type of ["pointerleave", "blur"]) dot.addEventListener(type, () => showWay(table.hinted));
    return dot;
  }));
  showWay(table.hinted);
  marks.classList.toggle("quiet", piece !== null && piece === soleWalker(diagram));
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
function reach() {
  // Where a tap on the floor walks there, a cell's neighbours must not take it.
  return table.diagram?.hasPushes ? 0.56 * CELL : Math.max(0.72 * CELL, 18 / (svg.getScreenCTM()?.a ?? 1));
}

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
/** A press on an empty cell, which is a tap unless it scrolls the page. @type {{ walker: number, client: Point } | null} */
let floorTap = null;

svg.addEventListener("pointerdown", (event) => {
  if (event.button !== 0 || drag) return;
  const from = pointIn(svg, event);
  const { move, piece } = under(from);
  if (move !== undefined) return table.onMove(move);
  const walker = table.diagram?.hasPushes && movesOf(table.chosen).length > 0 ? table.chosen : null;
  if (piece === undefined && walker !== null) {
    floorTap = { walker, client: [event.clientX, event.clientY] };
    return;
  }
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
  const isTap = floorTap && event.type === "pointerup" && distance(floorTap.client, [event.clientX, event.clientY]) < 2 * SLOP;
  if (floorTap && isTap) table.onWalk(floorTap.walker, pointIn(svg, event));
  floorTap = null;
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
  // A pusher that is blocked stays where it is.
  if (diagram.hasPushes && movesOf(table.chosen).length > 0 && own.length === 0) return;
  // Among tiles, an arrow alone says which is meant.
  const moves = own.length > 0 || focused ? own : thatWay([...new Set(diagram.moves.map((move) => move.piece))].flatMap(movesOf));
  // A chain is steered jump by jump.
  const single = moves.filter((move) => diagram.moves[move].via.length === 0);
  const choices = single.length > 0 ? single : moves;
  if (choices.length === 1 && !focused) return table.onMove(choices[0]);
  const next = least(focused ? moves : choices, (move) => distance(origin(move), diagram.moves[move].to));
  if (next === undefined) return;
  if (own.length === 0) choose(diagram.moves[next].piece);
  /** @type {SVGElement | null} */ (marks.querySelector(`[data-move="${next}"]`))?.focus();
}

/** @param {string} key */
export const isArrow = (key) => key in ARROWS;

/** @param {{ key: string }} event @returns {boolean} Whether the key was for the board. */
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
