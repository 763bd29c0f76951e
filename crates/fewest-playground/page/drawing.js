// The two boards on which a puzzle is drawn, and their tools.

import { byId, CELL, complain, control, element, paint, pointIn, shape, svgById } from "page/dom.js";
import { cellAt, centreOf, hexTowards, isHex } from "page/lattice.js";
import * as tools from "page/sketch.js";
import { redraw, sketch, work } from "page/work.js";

/** @import { Marks, Point, Role, Sketch } from "./types" */

/** @type {Record<string, string>} */
const HELP = {
  piece: "Tap a cell of the start to add a piece, and a cell of the goal to say where it must end. Drag a piece to move it.",
  block: "Drag over cells of the start to make one rigid block. Tap a cell of the goal to say where a block must end.",
  pusher: "Tap a cell of the start to put the pusher there. It walks, and pushes one crate at a time.",
  crate: "Tap or drag over cells of the start to add crates, which move only when they are pushed.",
  target: "Tap a cell to make it a crate's target, or to take its target away. Each target needs a crate, so draw those first.",
  peg: "Drag over cells of the start to add pegs, which jump and capture. Tap the goal's cells for those that stay, or else any one does.",
  solid: "Tap or drag over cells to wall them up, or to open them again.",
  wall: "Tap between two cells to put a thin wall there, or to take it away.",
  erase: "Tap or drag over whatever should go. A piece that is not in the goal may end anywhere.",
};

/** The tools that have no meaning among hexagons, and those that have none among blocks. */
const FOR_SQUARES = ["block", "wall"];
const FOR_SINGLE_CELLS = ["pusher", "crate", "target", "peg"];

/** @param {string} tool @returns {tool is Role} */
const isRole = (tool) => ["pusher", "crate", "peg"].includes(tool);

/** `label` is that of the next piece, or null for a new one each time. */
const hand = { tool: "piece", label: /** @type {string | null} */ (null) };

/** Changes the drawing, and with it the text. @param {(sketch: Sketch) => void} change */
function draw(change) {
  redraw(() => {
    const [before, after] = [sketch(), structuredClone(sketch())];
    if (after) change(after);
    return after && JSON.stringify(after) !== JSON.stringify(before) ? after : null;
  }).catch(complain);
}

/** A square on a cell, or among hexagons a disc. @param {Point} cell @param {string} name */
function patch(cell, name) {
  const indented = sketch()?.indented;
  const [x, y] = centreOf(cell, indented);
  return shape("rect", { class: name, x: x - 47, y: y - 47, width: 94, height: 94, rx: isHex(indented) ? 47 : 10 });
}

/** Bare marks, for a drawing that the library refuses. @param {SVGSVGElement} svg @param {Sketch} drawn @param {Marks} marks */
function paintMarks(svg, drawn, marks) {
  svg.setAttribute("viewBox", `-30 -30 ${(marks[0].length + (isHex(drawn.indented) ? 0.5 : 0)) * CELL + 60} ${marks.length * CELL + 60}`);
  const cells = marks.flatMap((row, y) => row.flatMap((mark, x) => {
    if (!tools.isLabel(mark)) return mark === "#" ? [] : [patch([x, y], "cell")];
    const centre = centreOf([x, y], drawn.indented);
    return [patch([x, y], "mark"), shape("text", { class: "mark-name", x: centre[0], y: centre[1] + 14 }, mark)];
  }));
  const walls = drawn.walls.map(([one, [x, y]]) => `M${x * CELL} ${y * CELL}${one[0] < x ? "v" : "h"}${CELL}`);
  svg.replaceChildren(...cells, shape("path", { class: "thin-wall", d: walls.join("") }));
}

export function showDrawing() {
  const [drawn, diagram] = [sketch(), work.reading?.diagram];
  const [start, goal] = [svgById("start-board"), svgById("goal-board")];
  if (diagram) {
    paint(start, diagram.goal ? { ...diagram, rings: "" } : diagram);
    goal.setAttribute("viewBox", (diagram.goal ?? diagram).view.join(" "));
    goal.innerHTML = diagram.goal?.svg ?? diagram.board + diagram.rings;
  } else if (drawn) {
    paintMarks(start, drawn, drawn.start);
    paintMarks(goal, drawn, drawn.goal ?? drawn.start.map((row) => row.map(() => ".")));
  } else if (work.reading) {
    for (const board of [start, goal]) board.replaceChildren();
  }
  byId("boards").classList.toggle("stale", !diagram && !drawn);
  byId("boards").classList.toggle("flat", diagram ? diagram.view[2] > 2 * diagram.view[3] : false);
  // On a phone, two such boards fit side by side.
  if (drawn || diagram) byId("boards").classList.toggle("small", drawn !== null && drawn.start[0].length <= 5 && drawn.start.length > 2);
  start.classList.toggle("drawable", Boolean(drawn));
  goal.classList.toggle("drawable", Boolean(drawn?.goal));
  byId("new-goal").hidden = !drawn || drawn.goal !== null;
  control("tools").disabled = control("columns").disabled = control("rows").disabled = control("lattice").disabled = !drawn;
  control("lattice").value = isHex(drawn?.indented) || diagram?.isHex ? "hex" : "square";
  control("columns").value = String(drawn?.start[0].length ?? "");
  control("rows").value = String(drawn?.start.length ?? "");
  showHand();
}

function showHand() {
  const [drawn, reading] = [sketch(), work.reading];
  const labels = drawn ? tools.labelsOf(drawn.start) : [];
  if (hand.label && !labels.includes(hand.label)) hand.label = null;
  const colours = new Map(reading?.diagram?.pieces.map((piece) => [piece.label, piece.colour]));
  const chip = (/** @type {string | null} */ label) => {
    const dot = element("i", { hidden: label === null });
    dot.style.background = colours.get(label ?? "") ?? "";
    const onclick = () => take(hand.tool === "block" ? "block" : "piece", label);
    return element("button", { onclick, ariaPressed: String(label === hand.label) }, dot, label ?? "Next");
  };
  byId("labels").replaceChildren(...[null, ...labels].map(chip));
  const unfitTools = isHex(drawn?.indented) ? FOR_SQUARES : drawn?.blocks ? FOR_SINGLE_CELLS : [];
  if (unfitTools.includes(hand.tool)) hand.tool = "piece";
  for (const tool of Object.keys(HELP)) {
    Object.assign(byId(`tool-${tool}`), { ariaPressed: String(tool === hand.tool), disabled: unfitTools.includes(tool) });
  }
  const unfit = reading?.undrawn ?? `Only a grid of up to ${tools.LONGEST_SIDE} cells a side can be drawn on. Change this puzzle in its text.`;
  byId("help").textContent = drawn ? HELP[hand.tool] : reading ? unfit : "Mend the text, or undo, to draw again.";
}

/** @param {string} tool @param {string | null} label */
function take(tool, label) {
  Object.assign(hand, { tool, label });
  showHand();
}

/** The two cells beside the edge that is nearest to a point. @param {Point} point @returns {[Point, Point]} */
function wallNear(point) {
  const [x, y] = point.map((part) => part / CELL);
  const [column, row, across, down] = [Math.floor(x), Math.floor(y), Math.round(x), Math.round(y)];
  return Math.abs(x - across) < Math.abs(y - down) ? [[across - 1, row], [across, row]] : [[column, down - 1], [column, down]];
}

/**
 * @typedef {object} Stroke
 * @property {Point} point Where it began.
 * @property {Point[]} cells Those that it has passed, each once.
 * @property {Point} last
 * @property {Point[]} held The cells of the piece that it drags.
 */

/** @param {"start" | "goal"} layer @param {Stroke} stroke */
function finish(layer, { point, cells, last, held }) {
  const [{ tool, label }, [x, y]] = [hand, cells[0]];
  if (held.length > 0 && cells.length === 1) return take(tool, sketch()?.[layer]?.[y][x] ?? null);
  draw((drawn) => {
    const marks = drawn[layer];
    if (!marks || cells.some(([x, y]) => marks[y]?.[x] === undefined)) return;
    if (tool === "solid") tools.toggleSolid(drawn, cells);
    else if (tool === "wall") tools.toggleWall(drawn, wallNear(point));
    else if (tool === "erase") tools.erase(drawn, marks, cells);
    else if (tool === "target") tools.toggleTargets(drawn, cells);
    else if (isRole(tool) && layer === "start") tools.addWithRole(drawn, cells, tool);
    else if (isRole(tool)) for (const cell of drawn.roles?.[tool] ? cells : []) tools.addGoal(drawn, marks, cell, drawn.roles?.[tool] ?? null);
    else if (held.length > 0) tools.movePiece(drawn, marks, cells[0], last);
    else if (layer === "goal") for (const cell of drawn.blocks ? [last] : cells) tools.addGoal(drawn, marks, cell, label);
    else if (tool === "block") tools.addBlock(drawn, cells);
    else tools.addPieces(drawn, cells, label);
  });
}

/** @param {"start" | "goal"} layer */
function listen(layer) {
  const [svg, trace] = [svgById(`${layer}-board`), shape("g", {})];
  /** @type {Stroke | null} */
  let stroke = null;
  /** @param {MouseEvent} event @returns {Point | null} */
  const cellUnder = (event) => {
    const [x, y] = cellAt(pointIn(svg, event), sketch()?.indented);
    return sketch()?.[layer]?.[y]?.[x] === undefined ? null : [x, y];
  };
  const show = (/** @type {Point[]} */ cells) => {
    trace.replaceChildren(...cells.map((cell) => patch(cell, "trace")));
    svg.append(trace);
  };
  const follow = (/** @type {PointerEvent} */ event) => {
    const cell = cellUnder(event);
    if (!stroke) return show(cell && hand.tool !== "wall" ? [cell] : []);
    // A quick pointer skips cells.
    for (const [from, to] = [stroke.last, cell ?? stroke.last]; String(stroke.last) !== String(to);) {
      const [x, y] = stroke.last;
      const behind = (/** @type {number} */ axis) => Math.abs(to[axis] - (axis ? y : x)) / (Math.abs(to[axis] - from[axis]) || 1);
      const indented = sketch()?.indented;
      if (isHex(indented)) stroke.last = hexTowards(stroke.last, to, indented);
      else stroke.last = behind(0) >= behind(1) ? [x + Math.sign(to[0] - x), y] : [x, y + Math.sign(to[1] - y)];
      const isOnBoard = sketch()?.start[stroke.last[1]]?.[stroke.last[0]] !== undefined;
      if (isOnBoard && !stroke.cells.map(String).includes(String(stroke.last))) stroke.cells.push(stroke.last);
    }
    if (hand.tool !== "wall") show(stroke.held.length > 0 ? tools.shifted(stroke.held, stroke.cells[0], stroke.last) : stroke.cells);
  };
  svg.addEventListener("pointerdown", (event) => {
    const [cell, drawn] = [cellUnder(event), sketch()];
    if (!cell || !drawn || event.button !== 0) return;
    const held = hand.tool === "piece" || hand.tool === "block" ? tools.pieceAt(drawn, drawn[layer] ?? [], cell) : [];
    stroke = { point: pointIn(svg, event), cells: [cell], last: cell, held };
    svg.setPointerCapture(event.pointerId);
    follow(event);
  });
  svg.addEventListener("pointermove", follow);
  svg.addEventListener("pointerup", () => stroke && finish(layer, stroke));
  for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
    svg.addEventListener(type, () => {
      stroke = null;
      show([]);
    });
  }
}

listen("start");
listen("goal");
for (const tool of Object.keys(HELP)) byId(`tool-${tool}`).addEventListener("click", () => take(tool, hand.label));
byId("new-goal").addEventListener("click", () => draw(tools.clearGoal));
byId("lattice").addEventListener("change", () => {
  const isHexagonal = control("lattice").value === "hex";
  draw((drawn) => tools.setLattice(drawn, isHexagonal));
});
for (const id of ["columns", "rows"]) {
  byId(id).addEventListener("change", () => {
    const side = Math.max(1, Math.min(Math.round(Number(control(id).value)), tools.LONGEST_SIDE));
    if (control(id).value === "") return showDrawing();
    control(id).value = String(side);
    draw((drawn) => tools.resize(drawn, id === "columns" ? side : drawn.start[0].length, id === "rows" ? side : drawn.start.length));
  });
}
