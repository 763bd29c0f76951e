// A game as a list of steps, along which Undo and Redo go. A step is the moves of one turn, or a restart.

/** @import { Game } from "./types" */

/** @type {Game} */
export const NO_GAME = { steps: [], at: 0 };

/** The moves that lead from the start to the game's position. @param {Game} game */
export function movesOf({ steps, at }) {
  const taken = steps.slice(0, at);
  return taken.slice(taken.lastIndexOf("restart") + 1).flat();
}

/** @param {Game} game @param {Game["steps"][number]} step @returns {Game} */
export const withStep = ({ steps, at }, step) => ({ steps: [...steps.slice(0, at), step], at: at + 1 });

/** Undoes, with -1, or redoes. @param {Game} game @param {number} by @returns {Game | null} Null at either end. */
export const wound = ({ steps, at }, by) => (at + by < 0 || at + by > steps.length ? null : { steps, at: at + by });
