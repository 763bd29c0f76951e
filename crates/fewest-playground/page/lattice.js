// Where the cells of a grid lie in the library's pictures, for squares and for hexagons.

import { CELL, distance, least } from "page/dom.js";

/** @import { Point } from "./types" */

/** From the middle of one row of hexagons to that of the next. */
const HEX_ROW = 87;

/**
 * Null or undefined for squares. For hexagons it is 0 if the even rows begin half a cell late, and 1 if the odd ones do.
 * @typedef {number | null | undefined} Indented
 */

/** @param {Indented} indented @returns {indented is number} */
export const isHex = (indented) => typeof indented === "number";

/** @param {number} y @param {number} indented @returns {number} 1 if the row begins half a cell late, and else 0. */
const lateness = (y, indented) => Number(Math.abs(y) % 2 === indented);

/** The middle of a cell as the library names it. @param {Point} cell @param {boolean} hex @returns {Point} */
export const pointOf = ([x, y], hex) => (hex ? [((x + 1) * CELL) / 2, y * HEX_ROW + CELL / 2] : [(x + 0.5) * CELL, (y + 0.5) * CELL]);

/** The library's name for a cell of a drawing, where x counts half hexagons. @param {Point} cell @param {Indented} indented @returns {Point} */
const named = ([x, y], indented) => (isHex(indented) ? [2 * x + lateness(y, indented), y] : [x, y]);

/** The middle of a cell of a drawing. @param {Point} cell @param {Indented} indented */
export const centreOf = (cell, indented) => pointOf(named(cell, indented), isHex(indented));

/** The cell of a drawing that a point lies in. @param {Point} point @param {Indented} indented @returns {Point} */
export function cellAt([x, y], indented) {
  if (!isHex(indented)) return [Math.floor(x / CELL), Math.floor(y / CELL)];
  const row = Math.round((y - CELL / 2) / HEX_ROW);
  return [Math.floor(x / CELL - lateness(row, indented) / 2), row];
}

/** The library's name for the cell at a point. @param {Point} point @param {boolean} hex @param {Point} middle That of any cell. */
export function namedCellAt(point, hex, middle) {
  const row = Math.round((middle[1] - CELL / 2) / HEX_ROW);
  const isLate = middle[0] % CELL === 0;
  const indented = hex ? (isLate ? row : row + 1) % 2 : null;
  return named(cellAt(point, indented), indented);
}

/** The neighbour of a hexagon that is nearest to another. @param {Point} cell @param {Point} goal @param {number} indented @returns {Point} */
export function hexTowards([x, y], goal, indented) {
  const left = x - 1 + lateness(y, indented);
  /** @type {Point[]} */
  const neighbours = [[x - 1, y], [x + 1, y], [left, y - 1], [left + 1, y - 1], [left, y + 1], [left + 1, y + 1]];
  return least(neighbours, (cell) => distance(centreOf(cell, indented), centreOf(goal, indented))) ?? goal;
}
