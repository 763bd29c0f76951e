// Finds out whether the goal can still be reached, where a push or a capture cannot be taken back.

import { LongJob } from "page/engine.js";

/** @import { DeadEnd } from "./types" */

/** In milliseconds. While moves follow each other faster than this, no search is begun. */
const REST = 200;

export const dead = {
  /** Why the position on show is dead, if that is known. @type {DeadEnd | null} */
  found: null,
};

/** The text and the moves that `dead.found` is about. */
let subject = { text: "", moves: /** @type {string[]} */ ([]) };
/** @type {LongJob<"deadend"> | undefined} */
let job;
let timer = 0;

export function stopLooking() {
  clearTimeout(timer);
  job?.cancel();
}

/** Has a position examined. @param {string} text @param {string[]} moves @param {() => void} onFound */
export function lookForDeadEnd(text, moves, onFound) {
  stopLooking();
  // What follows a dead position is dead too, though the cells that showed it may be others by now.
  const follows = text === subject.text && subject.moves.every((name, index) => name === moves[index]);
  dead.found = dead.found && follows ? { reason: "", cells: [] } : null;
  timer = setTimeout(async () => {
    const started = (job = new LongJob("deadend", { text, moves }));
    // A position that could not be examined is not known to be dead.
    const found = await started.result.catch(() => null);
    if (started.isCancelled || !found) return;
    if (!dead.found) subject = { text, moves };
    dead.found = found;
    onFound();
  }, REST);
}

export function forgetDeadEnd() {
  stopLooking();
  dead.found = null;
}
