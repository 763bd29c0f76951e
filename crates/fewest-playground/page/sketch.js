// What each tool does to a drawing. These only place marks: whether a drawing is a puzzle is for the library to say.

/** @import { Marks, Point, Role, Sketch } from "./types" */

export const LONGEST_SIDE = 40;
const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"];

/** The label that a role gets, unless another piece has it. */
const ROLE_LABELS = { pusher: "P", crate: "B", peg: "o" };

/** @param {string | undefined} mark @returns {mark is string} */
export const isLabel = (mark) => mark !== undefined && mark !== "." && mark !== "#";

/** @param {Marks} marks */
export const labelsOf = (marks) => [...new Set(marks.flat().filter(isLabel))].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));

/** @param {Marks} marks @param {string} label @returns {Point[]} */
const cellsOf = (marks, label) => marks.flatMap((row, y) => row.flatMap((mark, x) => (mark === label ? [/** @type {Point} */ ([x, y])] : [])));

/** The cells of the piece on a cell. @param {Sketch} sketch @param {Marks} marks @param {Point} cell */
export function pieceAt(sketch, marks, [x, y]) {
  if (!isLabel(marks[y][x])) return [];
  return sketch.blocks ? cellsOf(marks, marks[y][x]) : [/** @type {Point} */ ([x, y])];
}

/** @param {Marks} marks @param {Point[]} cells @param {string} mark */
function fill(marks, cells, mark) {
  for (const [x, y] of cells) marks[y][x] = mark;
}

/** The next number where the pieces are numbered, and else the next letter. @param {Sketch} sketch */
function freshLabel(sketch) {
  const used = labelsOf(sketch.start);
  const numbers = Array.from({ length: used.length + 1 }, (_, index) => String(index + 1));
  const isNumbered = used.length > 0 && used.every((label) => /^\d+$/.test(label));
  return [...(isNumbered ? [] : LETTERS), ...numbers].find((label) => !used.includes(label)) ?? "";
}

/** Takes out of the goal what the start no longer has. @param {Sketch} sketch */
function trimGoal({ start, goal, blocks }) {
  if (!goal) return;
  for (const label of labelsOf(goal)) {
    const [has, wanted] = [cellsOf(start, label).length, cellsOf(goal, label)];
    if (has < wanted.length) fill(goal, wanted.slice(blocks ? 0 : has), ".");
  }
}

/** Takes away the pieces that cover these cells. @param {Sketch} sketch @param {Marks} marks @param {Point[]} cells */
function clear(sketch, marks, cells) {
  for (const cell of cells) fill(marks, pieceAt(sketch, marks, cell), ".");
}

/** Lays a piece down, if it lies on the board. @param {Sketch} sketch @param {Marks} marks @param {Point[]} cells @param {string} label */
function lay(sketch, marks, cells, label) {
  if (cells.some(([x, y]) => (marks[y]?.[x] ?? "#") === "#")) return false;
  if (sketch.blocks) fill(marks, cellsOf(marks, label), ".");
  clear(sketch, marks, cells);
  fill(marks, cells, label);
  return true;
}

/** @param {Point[]} cells @param {Point} from @param {Point} to @returns {Point[]} */
export const shifted = (cells, from, to) => cells.map(([x, y]) => [x + to[0] - from[0], y + to[1] - from[1]]);

/** Moves a piece to where nothing else is. @param {Sketch} sketch @param {Marks} marks @param {Point} from @param {Point} to */
export function movePiece(sketch, marks, from, to) {
  const [label, cells] = [marks[from[1]][from[0]], pieceAt(sketch, marks, from)];
  const moved = shifted(cells, from, to);
  fill(marks, cells, ".");
  fill(marks, moved.every(([x, y]) => marks[y]?.[x] === ".") ? moved : cells, label);
}

/** Without a `label`, each piece gets a new one. @param {Sketch} sketch @param {Point[]} cells @param {string | null} label */
export function addPieces(sketch, cells, label) {
  for (const cell of cells.filter(([x, y]) => sketch.start[y][x] === ".")) fill(sketch.start, [cell], label ?? freshLabel(sketch));
  // A block that has grown no longer fits its old goal.
  if (sketch.blocks && label && sketch.goal) fill(sketch.goal, cellsOf(sketch.goal, label), ".");
}

/**
 * Adds crates or pegs on the empty cells, or puts the pusher on the last of them.
 * @param {Sketch} sketch @param {Point[]} cells @param {Role} role
 */
export function addWithRole(sketch, cells, role) {
  const used = labelsOf(sketch.start);
  const empty = cells.filter(([x, y]) => sketch.start[y][x] === ".");
  if (empty.length === 0) return;
  let label = sketch.roles?.[role];
  if (!label || !used.includes(label)) {
    label = used.includes(ROLE_LABELS[role]) ? freshLabel(sketch) : ROLE_LABELS[role];
    sketch.roles = { ...sketch.roles, [role]: label };
    sketch.newRoles = { ...sketch.newRoles, [label]: role };
  }
  if (role === "pusher") fill(sketch.start, cellsOf(sketch.start, label).slice(0, 1), ".");
  fill(sketch.start, role === "pusher" ? empty.slice(-1) : empty, label);
}

/** Makes the cells targets, or takes their targets away if the first has one. @param {Sketch} sketch @param {Point[]} cells */
export function toggleTargets(sketch, cells) {
  const label = sketch.roles?.crate;
  const { goal } = sketch;
  if (!label || !goal) return;
  const isTarget = (/** @type {Point} */ [x, y]) => goal[y][x] === label;
  if (isTarget(cells[0])) return fill(goal, cells.filter(isTarget), ".");
  for (const cell of cells.filter((cell) => !isTarget(cell))) addGoal(sketch, goal, cell, label);
}

/** Hexagons have neither blocks nor thin walls. @param {Sketch} sketch @param {boolean} isHex */
export function setLattice(sketch, isHex) {
  Object.assign(sketch, isHex ? { indented: 1, blocks: false, walls: [] } : { indented: null });
}

/** @param {Sketch} sketch @param {Point[]} cells */
export function addBlock(sketch, cells) {
  // Among blocks, cells with one label would be one piece.
  for (const label of sketch.blocks ? [] : labelsOf(sketch.start)) {
    const goals = cellsOf(sketch.goal ?? [], label).slice(1);
    cellsOf(sketch.start, label).slice(1).forEach((cell, index) => {
      const fresh = freshLabel(sketch);
      fill(sketch.start, [cell], fresh);
      fill(sketch.goal ?? [], goals.slice(index, index + 1), fresh);
    });
  }
  sketch.blocks = true;
  lay(sketch, sketch.start, cells.filter(([x, y]) => sketch.start[y][x] !== "#"), freshLabel(sketch));
  trimGoal(sketch);
}

/**
 * Sets a piece's goal, as near to `cell` as it fits. Without a `label`, it is the first piece that has none.
 * @param {Sketch} sketch @param {Marks} goal @param {Point} cell @param {string | null} label
 */
export function addGoal(sketch, goal, cell, label) {
  const lacks = (/** @type {string} */ own) => cellsOf(goal, own).length < cellsOf(sketch.start, own).length;
  const chosen = label ?? labelsOf(sketch.start).find(lacks);
  if (!chosen) return;
  if (sketch.blocks) {
    const body = cellsOf(sketch.start, chosen);
    body.some((held) => lay(sketch, goal, shifted(body, held, cell), chosen));
  } else {
    const surplus = lacks(chosen) ? [] : cellsOf(goal, chosen).slice(0, 1);
    if (lay(sketch, goal, [cell], chosen)) fill(goal, surplus, ".");
  }
}

/** Makes the cells solid, or open if the first is solid. @param {Sketch} sketch @param {Point[]} cells */
export function toggleSolid(sketch, cells) {
  const isSolid = (/** @type {Point} */ [x, y]) => sketch.start[y][x] === "#";
  const [changed, mark] = isSolid(cells[0]) ? [cells.filter(isSolid), "."] : [cells, "#"];
  for (const marks of sketch.goal ? [sketch.start, sketch.goal] : [sketch.start]) {
    clear(sketch, marks, changed);
    fill(marks, changed, mark);
  }
  trimGoal(sketch);
  trimWalls(sketch);
}

/** @param {Sketch} sketch */
function trimWalls(sketch) {
  sketch.walls = sketch.walls.filter((wall) => wall.every(([x, y]) => (sketch.start[y]?.[x] ?? "#") !== "#"));
}

/** @param {Sketch} sketch @param {[Point, Point]} wall The cell to its left or above it comes first. */
export function toggleWall(sketch, wall) {
  const others = sketch.walls.filter((own) => String(own) !== String(wall));
  sketch.walls = others.length < sketch.walls.length ? others : [...others, wall];
  trimWalls(sketch);
}

/** Takes away pieces, or where there is none, what else is on or beside the cell. @param {Sketch} sketch @param {Marks} marks @param {Point[]} cells */
export function erase(sketch, marks, cells) {
  const bare = cells.filter(([x, y]) => !isLabel(marks[y][x]));
  const solid = bare.filter(([x, y]) => marks[y][x] === "#");
  if (solid.length > 0) toggleSolid(sketch, solid);
  sketch.walls = sketch.walls.filter((wall) => !wall.some((side) => bare.some((cell) => String(cell) === String(side))));
  clear(sketch, marks, cells);
  trimGoal(sketch);
}

/** A goal that asks for nothing. @param {Sketch} sketch */
export function clearGoal(sketch) {
  sketch.goal = sketch.start.map((row) => row.map((mark) => (mark === "#" ? mark : ".")));
}

/** @param {Sketch} sketch @param {number} width @param {number} height */
export function resize(sketch, width, height) {
  const resized = (/** @type {Marks} */ marks) => {
    const outside = labelsOf(marks).flatMap((label) => cellsOf(marks, label)).filter(([x, y]) => x >= width || y >= height);
    clear(sketch, marks, outside);
    return Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => marks[y]?.[x] ?? "."));
  };
  sketch.start = resized(sketch.start);
  sketch.goal &&= resized(sketch.goal);
  trimGoal(sketch);
  trimWalls(sketch);
}
