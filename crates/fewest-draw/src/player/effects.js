// @ts-check
// Jumps, and pieces that are captured. Such a piece makes a last hop to a place that is not on the board.

/** How far above its straight way a jumping piece rises, as in `effects.rs`. */
const JUMP_HEIGHT = 38;
const jumpFrames = new Set(scene.jumps);

/** @param {number} place */
const isOffBoard = (place) => place >= placeCount;

/** @param {number} hop @param {number} share How much of it is over. @returns {number} */
function jumpLift(hop, share) {
  return jumpFrames.has(single.frames[hop]) ? 4 * JUMP_HEIGHT * share * (1 - share) : 0;
}

/** A captured piece fades as the mover passes it. @param {number} share @returns {number} Its opacity. */
const fadingOf = (share) => Math.max(0, Math.min(2 - 2.5 * share, 1));

/** @param {number} piece */
function isCaptured(piece) {
  return firstHop[piece + 1] > firstHop[piece] && isOffBoard(scene.targets[ownHops[firstHop[piece + 1] - 1]]);
}

/** @param {number} entry @returns {number} The frame to which a click on its row leads. A chain is then over. */
function clickedFrameOf(entry) {
  if (!scene.hasEffects) return frameOf(entry);
  return entry + 1 < entryCount ? frameOf(entry + 1) - 1 : single.length;
}
